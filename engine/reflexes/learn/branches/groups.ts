import { groupBy } from '../../../../shared/group-by.ts';
import { MOST } from '../compiling/counting.ts';
import { ENOUGH_REPLIES, wordedApart } from './replies.ts';
import { share } from './statistics.ts';
import { isReadable, type LineShape, type RunRow, shapesOf } from './table.ts';

/** The fewest runs that a branch, or one of its shapes, may rest on. */
export const FEWEST_RUNS = 3;
/** The share of runs in which the model may have done otherwise, for no reason that the outputs show. */
export const STRAY = 0.02;

export const silentShare = (rows: RunRow[]): number => share(rows, (row) => row.silent);
export const isQuiet = (rows: RunRow[]): boolean => rows.length >= FEWEST_RUNS && silentShare(rows) >= MOST;

export const formKey = (row: RunRow): string =>
  [...row.forms.values()].map(({ exit, kind }) => `${exit} ${kind}`).join();

/** Rows with the same exit codes and the same shapes, commonest first. */
export function kindsOf(rows: RunRow[]): RunRow[][] {
  const numbers = new Map(shapesOf(rows).map((shape, index) => [shape, index]));
  const keyOf = (row: RunRow): string =>
    [
      formKey(row),
      ...[...row.counts.keys()].map((shape) => numbers.get(shape) ?? 0).sort((a, b) => a - b),
    ].join();
  const readable = rows.filter(isReadable);
  return [...groupBy(readable, keyOf).values()].sort((a, b) => b.length - a.length);
}

/** Whether the model took `some` as it took `usual`: what sets them apart made no difference to it. */
function handledAlike(some: RunRow[], usual: RunRow[], fewest = ENOUGH_REPLIES): boolean {
  const acting = (rows: RunRow[]): number => share(rows, (row) => row.run.acted);
  if (acting(some) > STRAY || acting(usual) > 0.5) return false;
  if (isQuiet(usual)) return isQuiet(some);
  const sameManner = Math.abs(silentShare(some) - silentShare(usual)) <= 0.3;
  return some.length >= fewest && sameManner && !wordedApart(some, usual);
}

/** The commonest kind of output, with the kinds that differ from it only in lines that the model passed over. */
export function usualGroup(rows: RunRow[], merge: boolean): RunRow[] {
  const [base = [], ...others] = kindsOf(rows);
  const [model] = base;
  if (!model || !merge) return base;
  const near = others.flat().filter((row) => formKey(row) === formKey(model));
  const differences = (row: RunRow): LineShape[] => [
    ...[...row.counts.keys()].filter((shape) => !model.counts.has(shape)),
    ...[...model.counts.keys()].filter((shape) => !row.counts.has(shape)),
  ];
  const differing = groupBy(
    near.flatMap((row) => differences(row).map((shape) => ({ row, shape }))),
    ({ shape }) => shape,
  );
  // A line of a list that comes any number of times may as well come none.
  const isListed = (shape: LineShape): boolean => new Set(base.map((row) => row.counts.get(shape))).size > 2;
  const harmless = new Set(
    [...differing]
      .filter(([shape, each]) =>
        handledAlike(
          each.map(({ row }) => row),
          base,
          isListed(shape) ? 1 : undefined,
        ),
      )
      .map(([shape]) => shape),
  );
  const merged = near.filter((row) => differences(row).every((shape) => harmless.has(shape)));
  return [...base, ...merged].sort((a, b) => a.index - b.index);
}

/** Whether the model is silent on each of several kinds of output, but speaks when one gives way to another. */
export function speaksOnChange(rows: RunRow[]): boolean {
  const kindOf = new Map(
    kindsOf(rows)
      .filter((kind) => kind.filter((row) => row.silent).length >= FEWEST_RUNS)
      .flatMap((kind) => kind.map((row) => [row, kind] as const)),
  );
  const later = rows.filter((row) => kindOf.has(row) && row.index > 0);
  const changed = (row: RunRow): boolean => kindOf.get(rows[row.index - 1] as RunRow) !== kindOf.get(row);
  const { true: changes = [], false: repeats = [] } = Object.fromEntries(
    groupBy(later, (row) => String(changed(row))),
  );
  const betweenUsual = changes.filter((row) => kindOf.has(rows[row.index - 1] as RunRow));
  return (
    isQuiet(repeats) && [changes, betweenUsual].some((each) => each.length > 0 && silentShare(each) <= 0.5)
  );
}

const FEWEST_EXITS = 5;
const SETTLED_RUNS = 20;

/**
 * Whether a job's group of runs is routine. What the model seldom saw, and spoke up about, is news however alike its
 * replies were, until an approved reflex has handed it over several times.
 */
export function isRoutine(
  group: RunRow[],
  all: RunRow[],
  served: number,
  usual: RunRow[] | undefined,
): boolean {
  if (isQuiet(group)) return true;
  if (share(group, (row) => row.run.failed === true) > 0.5) return false;
  const members = new Set(group);
  const stretches = group.filter((row) => !members.has(all[row.index - 1] as RunRow)).length;
  const part = group.length / (all.length + (usual ? served : 0));
  return (
    part >= 0.5 ||
    (part >= 0.2 && stretches >= 3) ||
    (served === 0 &&
      all.length >= SETTLED_RUNS &&
      all.slice(-SETTLED_RUNS).every((row) => members.has(row))) ||
    group.filter((row) => row.run.handedOver).length >= FEWEST_EXITS ||
    (usual !== undefined && handledAlike(group, usual))
  );
}
