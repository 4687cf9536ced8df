import { printReflex } from '../../engine/reflexes/program/file/print.ts';
import type { ReflexFile, Scope } from '../../shared/reflex/file.ts';
import type { ReflexStep } from '../../shared/reflex/steps.ts';

/** A reflex called `task`, for "log time for {{client}}" with any client. A string is a terminal command; steps are s1, s2… */
export function reflexYaml(
  steps: (string | Partial<ReflexStep>)[],
  scope: Partial<Scope> = {},
  rest: Partial<ReflexFile> = {},
): string {
  return printReflex({
    format: 1,
    name: 'task',
    when: { requests: ['log time for {{client}}'], scope: { person: 'owner', ...scope } },
    slots: { client: { type: 'text', max_words: 4, new_values: 'take' } },
    clock: {},
    steps: steps.map((step, index) => ({
      id: `s${index + 1}`,
      tool: 'terminal',
      args: {},
      ...(typeof step === 'string' ? { args: { command: step } } : step),
    })),
    answer: 'model',
    ...rest,
  });
}
