import { wallClock } from '../../program/clock.ts';
import { numberOf } from '../../program/checks/values.ts';
import type { Learning } from './observed.ts';
import { gathers } from './statistics.ts';
import { columnsOf, hasChanged, isSingle, type RunRow, shapesOf } from './table.ts';

const MOST_COMPARED = 16;

/** For each pair of numbers, which is the greater. Ranges hold each by itself, so they cannot hold that. */
function comparisons(rows: RunRow[]): ((row: RunRow) => boolean)[] {
  const numbers = columnsOf(rows)
    .filter((column) => column.type.type === 'number' && isSingle(rows, column))
    .slice(0, MOST_COMPARED)
    .map((column) => {
      const comma = column.type.type === 'number' && column.type.decimal_comma;
      return new Map(rows.map((row) => [row, numberOf(row.cells.get(column)?.[0] ?? '', comma)]));
    });
  return numbers
    .flatMap((a) => numbers.map((b) => (row: RunRow) => (a.get(row) ?? 0) > (b.get(row) ?? 0)))
    .filter((isGreater) => rows.some(isGreater) && !rows.every(isGreater));
}

/**
 * Tells whether something that the model did in some of these runs went with what no check holds: the hour, the day,
 * a line that may or may not come, an id or a time that changed, one id among others, or the greater of two numbers.
 */
export function occasionTest(
  rows: RunRow[],
  { timeZone }: Learning,
): (did: (row: RunRow) => boolean) => boolean {
  const clocks = new Map(rows.map((row) => [row, wallClock(row.run.at, timeZone)]));
  const clock = (read: (date: Date) => number) => (row: RunRow) => read(clocks.get(row) as Date);
  const occasions: ((row: RunRow) => unknown)[] = [
    clock((date) => date.getUTCHours()),
    clock((date) => Math.floor(date.getUTCHours() / 6)),
    clock((date) => date.getUTCHours() * 12 + Math.floor(date.getUTCMinutes() / 5)),
    clock((date) => Math.floor(date.getUTCMinutes() / 5)),
    clock((date) => date.getUTCDay()),
    ...shapesOf(rows).map((shape) => (row: RunRow) => row.counts.get(shape)),
    ...columnsOf(rows)
      .filter((column) => column.type.type !== 'number')
      .map((column) => (row: RunRow) => hasChanged(row, column)),
    ...columnsOf(rows)
      .filter((column) => column.type.type === 'id')
      .map((column) => (row: RunRow) => row.cells.get(column)?.join()),
  ];
  const compared = comparisons(rows);
  return (did) =>
    [...occasions, ...compared].some((occasion) => gathers(rows, did, occasion)) ||
    compared.some((occasion) => gathers(rows, (row) => !did(row), occasion));
}
