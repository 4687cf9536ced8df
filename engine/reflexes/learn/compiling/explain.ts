import type { Step } from '../../../../shared/episode.ts';
import type { Capture, ClockValue } from '../../../../shared/reflex/steps.ts';
import { namesNearMonth } from './calendar-values.ts';
import { learnCapture, type CaptureSample, takes } from './captures.ts';
import { clockReadings, isStrong } from './clock-readings.ts';
import { commonest, isMost } from './counting.ts';
import type { Example } from './example.ts';
import { saidIn } from './mentions.ts';
import { isDistinctive } from './printed-values.ts';

export type ValueSource =
  | { from: 'constant' }
  | { from: 'request' }
  | { from: 'clock'; clock: ClockValue }
  | { from: 'step'; step: number; capture: Capture | 'output' };

export interface ValueExplanation {
  source: ValueSource;
  /** For each example, whether the source gives its value. */
  holds: boolean[];
}

/** One hole of one step, across a pattern's examples. */
export interface ArgumentColumn {
  examples: Example[];
  values: string[];
  /** Which step of the core it is in; only earlier ones can supply it. */
  step: number;
  timeZone: string | undefined;
}

function ifMost(source: ValueSource, holds: boolean[]): ValueExplanation | null {
  return isMost(holds.filter(Boolean).length, holds.length) ? { source, holds } : null;
}

/**
 * A value that never changed is the clock's only if it can be read in one way. On a Tuesday "this week" began
 * yesterday, and runs of one day cannot show which was meant. Nor does "for March" mean this month.
 */
function soleReading(
  ways: ClockValue[][],
  { examples, timeZone }: Omit<ArgumentColumn, 'step'>,
): ClockValue | undefined {
  const [reading, ...others] = (ways[0] ?? []).filter((way) => ways.every((each) => each.includes(way)));
  if (!reading || !isStrong(reading)) return undefined;
  const isNamed = examples.some(({ trace: { episode } }) =>
    namesNearMonth(episode.request, new Date(episode.at), timeZone),
  );
  // One who makes a reflex by hand sees the reading, and can change it.
  const isClear = examples.length === 1 || others.length === 0;
  return isClear && !isNamed ? reading : undefined;
}

export function fromClock(column: Omit<ArgumentColumn, 'step'>): ValueExplanation | null {
  const { examples, values, timeZone } = column;
  const ways = examples.map(({ trace }, i) =>
    clockReadings(values[i] ?? '', new Date(trace.episode.at), timeZone),
  );
  const clock = new Set(values).size > 1 ? commonest(ways.flat())?.item : soleReading(ways, column);
  return clock
    ? ifMost(
        { from: 'clock', clock },
        ways.map((each) => each.includes(clock)),
      )
    : null;
}

function fromRequest({ examples, values }: ArgumentColumn): ValueExplanation | null {
  return ifMost(
    { from: 'request' },
    examples.map(({ trace }, i) => saidIn(trace.episode, values[i] ?? '').length > 0),
  );
}

const learned = new WeakMap<Step, Map<string, ReturnType<typeof learnCapture>>>();

/** A pattern that is cut short is compiled again, and asks the same of the same outputs. */
function captureFor(
  examples: Example[],
  step: number,
  samples: CaptureSample[],
): ReturnType<typeof learnCapture> {
  const first = examples[0]?.core[step]?.step;
  if (!first) return null;
  const known = learned.get(first) ?? new Map<string, ReturnType<typeof learnCapture>>();
  const key = JSON.stringify(
    examples.map(({ core, trace }, i) => [trace.episode.id, core[step]?.step.call_id, samples[i]?.value]),
  );
  if (!known.has(key)) learned.set(first, known.set(key, learnCapture(samples)));
  return known.get(key) ?? null;
}

export function fromStep({
  examples,
  values,
  step: before,
}: Omit<ArgumentColumn, 'timeZone'>): ValueExplanation | null {
  for (let step = 0; step < before; step++) {
    const samples = examples.map(({ core }, i) => ({
      output: core[step]?.output ?? null,
      value: values[i] ?? '',
    }));
    const capture = captureFor(examples, step, samples);
    if (capture)
      return {
        source: { from: 'step', step, capture },
        holds: samples.map((sample) => takes(capture, sample)),
      };
  }
  return null;
}

/** Where a value comes from, or null when the model made it up. `suggests`: take it for a slot though it never varied. */
export function explainValue(
  column: ArgumentColumn,
  suggests: (value: string) => boolean,
): ValueExplanation | null {
  const { examples, values } = column;
  const [first = ''] = values;
  const spelledOut = examples.every(({ trace }, i) => trace.episode.request.includes(values[i] ?? ''));
  const clock = spelledOut ? null : fromClock(column);
  if (values.some((value) => value !== first)) {
    const found = [clock, fromRequest(column), fromStep(column)].filter((each) => each !== null);
    return found.find(({ holds }) => !holds.includes(false)) ?? found[0] ?? null;
  }
  const said = fromRequest(column);
  const constant: ValueExplanation = { source: { from: 'constant' }, holds: values.map(() => true) };
  if (clock) return clock;
  if (said) return suggests(first) ? said : constant;
  // The newest file may have been the same one every time, and still be another tomorrow.
  const looked = fromStep(column);
  const isWhole = looked?.source.from === 'step' && looked.source.capture === 'output';
  return looked && (isDistinctive(first) || (isWhole && first.length > 2)) ? looked : constant;
}
