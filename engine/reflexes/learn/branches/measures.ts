import { DAY_MS } from '../../../../shared/time.ts';
import { ageReader, hasTimeOfDay } from '../../program/checks/times.ts';
import { difference, numberOf } from '../../program/checks/values.ts';
import type { Learning } from './observed.ts';
import { extent, share } from './statistics.ts';
import { type OutputColumn, columnsOf, hasChanged, type RunRow } from './table.ts';

/** Something about a run's outputs that a range can hold. */
export interface Measure {
  kind: 'value' | 'step' | 'age' | 'change' | 'lines';
  source: string;
  column?: OutputColumn;
  /** Its step is held in place of its value. */
  counter?: boolean;
  of(row: RunRow): number[];
}

export const DAY = DAY_MS / 1000;

function remembered(read: (row: RunRow) => number[]): Measure['of'] {
  const known = new Map<RunRow, number[]>();
  return (row) => known.get(row) ?? known.set(row, read(row)).get(row) ?? [];
}

/** It only ever rises, but for a rare restart. A percentage has an end, so it is no counter. */
function isCounter(column: OutputColumn, steps: number[]): boolean {
  const rises = steps.filter((step) => step > 0).length;
  const falls = steps.filter((step) => step < 0).length;
  return (
    rises >= 3 &&
    steps.length >= 10 &&
    falls <= rises / 20 &&
    !/^ ?%/.test(column.unit) &&
    share(steps, (step) => step < 0) <= 0.05
  );
}

function columnMeasures(column: OutputColumn, rows: RunRow[], { periodic, timeZone }: Learning): Measure[] {
  const { source, type } = column;
  if (column.free) return [];
  const changed = (row: RunRow): number[] => [hasChanged(row, column) ?? []].flat().map(Number);
  const change: Measure[] = periodic ? [{ kind: 'change', source, column, of: remembered(changed) }] : [];
  if (type.type === 'id') return change;
  if (type.type === 'time') {
    const of = remembered((row) => {
      const read = ageReader(row.run.at, timeZone);
      const ages = (row.cells.get(column) ?? []).map((text) => read(text, type.format));
      return ages.length > 0 ? [extent(ages).min] : [];
    });
    const age: Measure = { kind: 'age', source, column, of };
    // Today's date changes by itself, and its age holds it.
    const isToday = !hasTimeOfDay(type.format) && rows.flatMap(of).every((each) => each >= 0 && each <= DAY);
    return isToday ? [age] : [age, ...change];
  }
  const numbers = (texts: string[] = []): number[] => texts.map((text) => numberOf(text, type.decimal_comma));
  const value = remembered((row) => numbers(row.cells.get(column)));
  if (!periodic) return [{ kind: 'value', source, column, of: value }];
  const step = remembered((row) =>
    row.before.has(column)
      ? [difference(extent(value(row)).max, extent(numbers(row.before.get(column))).max)]
      : [],
  );
  const counter = isCounter(column, rows.flatMap(step));
  return [
    { kind: 'value', source, column, counter, of: value },
    { kind: 'step', source, column, counter, of: step },
  ];
}

/** The measures of a group of runs. Whether a number is a counter is judged on all runs. */
export function measuresOf(group: RunRow[], all: RunRow[], learning: Learning): Measure[] {
  return [
    ...columnsOf(group).flatMap((column) => columnMeasures(column, all, learning)),
    ...learning.sources.map(
      (source): Measure => ({ kind: 'lines', source, of: (row) => [row.forms.get(source)?.lines ?? 0] }),
    ),
  ];
}
