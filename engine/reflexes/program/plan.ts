import { MODEL } from '../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../shared/reflex/slots.ts';
import type { ToolCall } from '../../../shared/reflex/steps.ts';
import type { Attempt } from './attempt.ts';
import { play } from './interpreter.ts';
import { startingValues, type Surroundings } from './render.ts';

/**
 * Every step that any branch may run, before any has: what only a run can supply stays as `{{step.name}}`.
 * It fails if a value is unfit for any of them, so none runs in vain.
 */
export function planSteps(
  file: ReflexFile,
  slots: SlotValues,
  now: Date,
  surroundings: Surroundings = {},
): Attempt<{ steps: ToolCall[] }> {
  const start = { values: startingValues(file, slots, now, surroundings), partial: true };
  const { reason, played } = play({ ...file, branches: undefined, answer: MODEL }, start, () => 'assume');
  return reason ? { ok: false, reason } : { ok: true, steps: played.map(({ call }) => call) };
}
