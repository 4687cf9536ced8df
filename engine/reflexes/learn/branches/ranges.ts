import type { Range } from '../../../../shared/reflex/checks.ts';
import { hasTimeOfDay } from '../../program/checks/times.ts';
import { difference, within } from '../../program/checks/values.ts';
import { DAY, type Measure } from './measures.ts';
import { type Extent, extent, share } from './statistics.ts';
import type { RunRow } from './table.ts';

export type Ranges = Map<Measure, Range>;

/** A job does not start on the second, and its steps take a while. */
const LEAST_SLACK = 60;
/** A time that has never moved may grow older by this share of its age, or nearer by this share of what is left. */
const AGEING = 0.25;
/** What stands still in this share of the runs seldom moves. */
const STILL = 0.95;

function ageRange({ column }: Measure, rows: RunRow[], { min, max }: Extent, telling: boolean): Range {
  const stands = new Set(rows.flatMap((row) => (column && row.cells.get(column)) ?? [])).size === 1;
  const ageing = stands && !telling ? Math.round(Math.abs(max) * AGEING) : 0;
  // A date is as old as the hour of the run makes it.
  if (column?.type.type === 'time' && !hasTimeOfDay(column.type.format)) {
    const whole = (Math.floor(max / DAY) + 1 + Math.floor(ageing / DAY)) * DAY;
    return { min: Math.floor(min / DAY) * DAY, max: whole + LEAST_SLACK };
  }
  const slack = telling ? 0 : Math.max(LEAST_SLACK, Math.round((max - min) / 10));
  return { min: min - slack, max: max + Math.max(slack, ageing) };
}

/** With fewer values than this, none can be told to lie far from the rest. */
const ENOUGH_VALUES = 20;

/** Without the one or two at an end that lie further from the rest than the rest are wide: the model let them slip. */
function withoutStrays(values: number[]): number[] {
  if (values.length < ENOUGH_VALUES) return values;
  const sorted = values.toSorted((a, b) => a - b);
  const [low = 0, high = 0] = [sorted[2], sorted.at(-3)];
  return values.filter((value) => value >= low - (high - low) && value <= high + (high - low));
}

function rangeOf(measure: Measure, rows: RunRow[], telling: boolean, limits: number[]): Range | null {
  const all = rows.flatMap((row) => measure.of(row));
  // One step of a counter that seldom rises is no stray.
  const isSpread =
    measure.kind === 'step' ? new Set(all).size > 3 : measure.kind === 'value' || measure.kind === 'age';
  const values = isSpread && !(measure.counter && measure.kind === 'value') ? withoutStrays(all) : all;
  if (values.length === 0) return null;
  const { min, max } = extent(values);
  if (measure.kind === 'age') return ageRange(measure, rows, { min, max }, telling);
  if (measure.kind === 'change')
    return share(values, (changed) => changed === 0) >= STILL ? { max: 0 } : null;
  if (measure.kind === 'step') {
    // A rare restart does not make a fall routine. Where all these runs fell, the step is still held.
    if (measure.counter) return { min: max < 0 ? min : extent(values.filter((step) => step >= 0)).min, max };
    const levels = new Set(rows.flatMap((row) => (measure.column && row.cells.get(measure.column)) ?? []));
    // A figure that stands still for long, and now and then moves: the move is what the operator may want to hear of.
    return telling ||
      (levels.size > 1 && min === 0 && max === 0) ||
      (levels.size > 1 && share(values, (step) => step === 0) >= STILL)
      ? { min, max }
      : null;
  }
  if (!measure.counter) return { min, max };
  const ahead = [
    ...limits.filter((limit) => limit > max).map((limit) => difference(limit, 1)),
    // In `410 GB of 520 GB`, the end comes too late to be news.
    ...(measure.column?.beside ?? [])
      .filter((end) => end >= max)
      .map((end) => difference((max + end) / 2, 0)),
  ];
  return ahead.length > 0 ? { max: extent(ahead).min } : telling ? { max } : null;
}

/** The range seen at both ends, for each measure that is held. */
export function rangesOf(
  rows: RunRow[],
  measures: Measure[],
  telling: Set<Measure>,
  limits: number[],
): Ranges {
  return new Map(
    measures.flatMap((measure) => {
      const range = rangeOf(measure, rows, telling.has(measure), limits);
      return range && (range.min ?? -Infinity) <= (range.max ?? Infinity) ? [[measure, range] as const] : [];
    }),
  );
}

export function isInRanges(row: RunRow, ranges: Ranges): boolean {
  return [...ranges].every(([measure, range]) => measure.of(row).every((value) => within(value, range)));
}

/** A figure of the prompt this many spans away, or nearer, may be a limit that no run has yet passed. */
const NEAR_LIMIT = 3;

/**
 * The range for a number that the answer prints. A bare answer leaves it free. One with the model's own words around
 * it ("all fine") holds only near what the model said them of.
 */
export function widened({ min, max }: Extent, bare: boolean, limits: number[]): Range {
  const span = difference(max, min);
  if (span === 0) return { min, max };
  const limited = (from: number, sign: number): boolean =>
    limits.some((limit) => (limit - from) * sign >= 0 && (limit - from) * sign <= span * NEAR_LIMIT);
  const lowest = bare ? undefined : difference(min, span);
  return {
    min: limited(min, -1) ? min : min >= 0 ? Math.max(0, lowest ?? 0) : lowest,
    max: limited(max, 1) ? max : bare ? undefined : difference(max, -span),
  };
}
