import { wallClock } from '../../program/clock.ts';
import { hasChanged } from './describe.ts';
import type { Learning } from './observed.ts';
import { gathers } from './statistics.ts';
import { columnsOf, type Row, shapesOf } from './table.ts';

/**
 * Tells whether something that the model did in some of these runs went with what no check holds: the hour, the day,
 * a line that may or may not come, or an id or a time that changed.
 */
export function occasionTest(rows: Row[], { timeZone }: Learning): (did: (row: Row) => boolean) => boolean {
  const clocks = new Map(rows.map((row) => [row, wallClock(row.run.at, timeZone)]));
  const clock = (read: (date: Date) => number) => (row: Row) => read(clocks.get(row) as Date);
  const occasions: ((row: Row) => unknown)[] = [
    clock((date) => date.getUTCHours()),
    clock((date) => Math.floor(date.getUTCHours() / 6)),
    clock((date) => date.getUTCHours() * 12 + Math.floor(date.getUTCMinutes() / 5)),
    clock((date) => Math.floor(date.getUTCMinutes() / 5)),
    clock((date) => date.getUTCDay()),
    ...shapesOf(rows).map((shape) => (row: Row) => row.counts.get(shape)),
    ...columnsOf(rows)
      .filter((column) => column.type.type !== 'number')
      .map((column) => (row: Row) => hasChanged(row, column)),
  ];
  return (did) => occasions.some((occasion) => gathers(rows, did, occasion));
}
