import type { Capture, ClockValue, ReflexStep } from '../../../../shared/reflex/steps.ts';
import { SKILL_DIR } from '../../../../shared/reflex/template.ts';
import { captureName } from './captures.ts';
import { clockName } from './clock-readings.ts';
import { freshName } from './counting.ts';
import type { ValueSource } from './explain.ts';

/** The clock values and captures that a reflex has been given so far. */
export interface Bindings {
  clock: Record<string, ClockValue>;
  steps: ReflexStep[];
  slots: string[];
}

const equal = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function nameIn<T>(named: Record<string, T>, value: T, wanted: string, taken: string[]): string {
  const name =
    Object.keys(named).find((key) => equal(named[key], value)) ??
    freshName(wanted, (each) => each in named || taken.includes(each));
  named[name] = value;
  return name;
}

/** The placeholder for a value from the clock or a step, which is added to the reflex if it is new. */
export function bind(bindings: Bindings, source: Extract<ValueSource, { from: 'clock' | 'step' }>): string {
  if (source.from === 'clock')
    return nameIn(bindings.clock, source.clock, clockName(source.clock), [...bindings.slots, SKILL_DIR]);
  const step = bindings.steps[source.step] as ReflexStep;
  if (source.capture === 'output') return `${step.id}.output`;
  step.capture ??= {};
  return `${step.id}.${nameIn<Capture>(step.capture, source.capture, captureName(source.capture), [])}`;
}
