import type { PromptInput, ToolResult } from '../../../../shared/episode.ts';
import { valueOf } from '../../../../shared/reflex/template.ts';

/** Outputs that the operator typed in place of a run's own, by step id or input name. They are never cut or masked. */
export type Typed = Record<string, string>;

export function typedResult(output: string, recorded?: ToolResult | null): ToolResult {
  return { fields: { output, exit_code: recorded?.fields?.exit_code ?? 0 }, text: '', exact: true };
}

export function typedInputs(inputs: PromptInput[], typed: Typed): PromptInput[] {
  return inputs.map((input) => {
    const output = valueOf(typed, input.name);
    return output === undefined ? input : { name: input.name, output, failed: false, exact: true };
  });
}
