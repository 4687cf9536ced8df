import { distance } from 'fastest-levenshtein';
import type { DryRun, DryRunStep } from '../../../../shared/contract/reflexes.ts';
import type { Step, ToolResult } from '../../../../shared/episode.ts';
import type { Reason } from '../../../../shared/reason.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep, ToolCall } from '../../../../shared/reflex/steps.ts';
import type { Values } from '../../../../shared/reflex/template.ts';
import { outputOf } from '../../../hermes/tool-output.ts';
import { effectsOf } from '../../../steps/effects.ts';
import { planStep, renderAnswer, renderStep } from '../../program/render.ts';
import { readResult } from '../../program/result.ts';
import { whyNotSandboxed } from './tools.ts';

export interface Stage {
  /** Null for a call that cannot be sandboxed. */
  run(call: ToolCall): Promise<ToolResult | null>;
  /** Steps from the reflex's episodes. */
  recorded: Step[];
}

type Played = { shown: DryRunStep; values?: Values; reason?: Reason };

export function notRun(step: ReflexStep, values: Values, note: string | null = null): DryRunStep {
  const planned = planStep(step, values);
  const { tool, args } = planned.ok ? planned.call : step;
  return {
    id: step.id,
    tool,
    args,
    ran: false,
    output: '',
    checks: [],
    effects: effectsOf({ tool, args }),
    note,
  };
}

function nearestResult(call: ToolCall, recorded: Step[]): ToolResult | null {
  const brief = ({ args }: ToolCall): string => JSON.stringify(args).slice(0, 500);
  const alike = recorded.filter(({ tool, result }) => tool === call.tool && result);
  return (
    alike.toSorted((a, b) => distance(brief(a), brief(call)) - distance(brief(b), brief(call)))[0]?.result ??
    null
  );
}

function fromHistory(step: ReflexStep, call: ToolCall, values: Values, recorded: Step[]): Played {
  const result = nearestResult(call, recorded);
  const note = `${whyNotSandboxed(call)}, ${result ? 'so this is a result from history' : 'and history has no result for it'}.`;
  const shown = { ...notRun(step, values, note), output: result ? outputOf(step.tool, result) : '' };
  // That result answered another request, so checks on it would say nothing about this one.
  const reading = readResult({ ...step, expect: { exit_code: step.expect?.exit_code } }, result);
  return { shown, values: reading.ok ? reading.values : {} };
}

async function playStep(step: ReflexStep, values: Values, stage: Stage): Promise<Played> {
  const rendered = renderStep(step, values);
  if (!rendered.ok) return { shown: notRun(step, values, rendered.reason.detail), reason: rendered.reason };
  const result = await stage.run(rendered.call);
  if (!result) return fromHistory(step, rendered.call, values, stage.recorded);
  const reading = readResult(step, result, values);
  const error = result.fields?.error;
  const note = typeof error === 'string' ? `Stopped: ${error}.` : null;
  const shown = {
    ...notRun(step, values, note),
    ran: true,
    output: note && !result.fields?.output ? '' : reading.output,
    checks: reading.checks,
  };
  return reading.ok ? { shown, values: reading.values } : { shown, reason: reading.reason };
}

/** Steps through a reflex as a live run does, stopping where that would hand over to the model. */
export async function play(
  file: ReflexFile,
  start: Values,
  stage: Stage,
): Promise<Pick<DryRun, 'steps' | 'answer' | 'reason'>> {
  const values = { ...start };
  const steps: DryRunStep[] = [];
  let reason: Reason | null = null;
  for (const step of file.steps) {
    const played: Played = reason
      ? { shown: notRun(step, values, 'Not reached.') }
      : await playStep(step, values, stage);
    steps.push(played.shown);
    Object.assign(values, played.values);
    reason ??= played.reason ?? null;
  }
  if (reason) return { steps, answer: null, reason };
  const answer = renderAnswer(file, values);
  return answer.ok ? { steps, answer: answer.text, reason } : { steps, answer: null, reason: answer.reason };
}
