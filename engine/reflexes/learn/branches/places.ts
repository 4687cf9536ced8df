import { groupBy } from '../../../../shared/group-by.ts';
import type { Shape } from '../../../../shared/reflex/checks.ts';
import { ageReader } from '../../program/checks/times.ts';
import { numberOf } from '../../program/checks/values.ts';
import { commonest, isMost } from '../compiling/counting.ts';
import type { Learning } from './observed.ts';
import { extent, quantile } from './statistics.ts';
import type { OutputLine, LineShape, RunRow } from './table.ts';

const FEWEST_RUNS = 5;
const MOST_PLACES = 24;
const MOST_ORDERED = 200;
const RUNS_READ = 40;
/** The share of the runs, at each end, that may be news and so says nothing of where a number usually lies. */
const UNUSUAL = 0.05;

const textAt = ({ pieces }: OutputLine, at: number): string =>
  pieces.filter(({ type }) => type)[at]?.text ?? '';

function liesApart(places: OutputLine[][], at: number, comma?: boolean): boolean {
  const numbers = places.map((lines) => lines.map((line) => numberOf(textAt(line, at), comma)));
  const ends = (q: number): number[] => numbers.map((each) => quantile(each, q));
  return extent(ends(1 - UNUSUAL)).min < extent(ends(UNUSUAL)).max;
}

/** A log's times are in order, and only its latest matters. Those of a list of workers are not, and each does. */
function isLog(runs: OutputLine[][], at: number, format: string, timeZone?: string): boolean {
  const ages = runs.slice(-RUNS_READ).map((lines) => {
    const read = ageReader(lines[0]?.row.run.at as Date, timeZone);
    return lines.map((line) => read(textAt(line, at), format));
  });
  const isSorted = (each: number[], sign: number): boolean =>
    each.every((age, index) => (age - (each[index - 1] ?? age)) * sign >= 0);
  return [1, -1].some((sign) => isMost(ages.filter((each) => isSorted(each, sign)).length, ages.length));
}

/**
 * Lines of one shape, divided by their place in the output where each place has figures of its own, as `used: 20%` has
 * under one heading and `used: 90%` under the next. One range for both would let the first rise to the second's.
 */
export function byPlace(alike: OutputLine[], { timeZone }: Learning): OutputLine[][] {
  const runs = [...groupBy(alike, ({ row }) => row).values()];
  const { item: size = 0, count = 0 } = commonest(runs.map((lines) => lines.length)) ?? {};
  if (size < 2 || size > MOST_PLACES || count < FEWEST_RUNS || !isMost(count, runs.length)) return [alike];
  const placed = runs.flatMap((lines) =>
    lines.map((line, place) => ({ line, place: Math.min(place, size) })),
  );
  const places = [...groupBy(placed, ({ place }) => place).values()].map((each) =>
    each.map(({ line }) => line),
  );
  const types = alike[0]?.pieces.flatMap(({ type }) => type ?? []) ?? [];
  const differ = types.some((type, at) =>
    type.type === 'time'
      ? !isLog(runs, at, type.format, timeZone)
      : type.type === 'number' && liesApart(places.slice(0, size), at, type.decimal_comma),
  );
  return differ ? places : [alike];
}

const labelOf = ({ line }: LineShape): string => line.split(/[\s:=：]/, 1)[0] ?? '';

/**
 * The shapes in their order, where that never varied and tells what a line is about: `state: up` under one heading and
 * `state: spare` under the next could otherwise trade places. Null where any order will do.
 */
export function shapesInOrder(rows: RunRow[], source: string): Shape[] | null {
  const [order = [], ...others] = rows.map((row) => row.order.get(source) ?? []);
  const isSame = (other: LineShape[]): boolean =>
    other.length === order.length && other.every((shape, at) => shape === order[at]);
  if (order.length > MOST_ORDERED || !others.every(isSame)) return null;
  const labels = order.map(labelOf);
  const returns = labels.filter((label, at) => label !== labels[at - 1] && labels.indexOf(label) < at);
  const unlike = (label: string): boolean => new Set(order.filter((_, at) => labels[at] === label)).size > 1;
  return returns.some(unlike) ? order.map(({ line }) => line) : null;
}
