import { isDeepStrictEqual } from 'node:util';
import type { Checks, Range, Shape, ValueCheck } from '../../../../shared/reflex/checks.ts';
import { masksOf } from './masks.ts';
import type { Measure } from './measures.ts';
import { shapesInOrder } from './places.ts';
import type { Ranges } from './ranges.ts';
import { extent } from './statistics.ts';
import {
  type OutputColumn,
  columnsOf,
  hasChanged,
  isSingle,
  type LineShape,
  type RunRow,
  shapesOf,
} from './table.ts';

/** Fewer runs than this may agree by chance. */
const FEWEST_FOR_A_RULE = 5;

function alwaysChanged(rows: RunRow[], column: OutputColumn): true | undefined {
  const changes = rows.map((row) => hasChanged(row, column)).filter((each) => each !== undefined);
  return (changes.length >= FEWEST_FOR_A_RULE && changes.every(Boolean)) || undefined;
}

export const placeholderOf = ({ source, name }: OutputColumn): string => `${source}.${name}`;

/** An earlier column that held the same as this one in every run, however both varied. */
export function twinOf(rows: RunRow[], column: OutputColumn): OutputColumn | undefined {
  const text = (row: RunRow, each: OutputColumn): string | undefined => row.cells.get(each)?.[0];
  if (column.type.type === 'time' || !isSingle(rows, column)) return undefined;
  if (new Set(rows.map((row) => text(row, column))).size < 3) return undefined;
  const columns = columnsOf(rows.slice(0, 1));
  return columns
    .slice(0, columns.indexOf(column))
    .find((other) => rows.every((row) => text(row, other) === text(row, column)) && isSingle(rows, other));
}

/** The nearest number of the same output that this one never exceeded, where their ranges alone would let it. */
function ceilingOf(rows: RunRow[], column: OutputColumn, ranges: Ranges): OutputColumn | undefined {
  const held = [...ranges].filter(
    ([{ kind, source, column: each }]) =>
      kind === 'value' && source === column.source && each && isDeepStrictEqual(each.type, column.type),
  );
  const [own, { max } = {}] = held.find(([measure]) => measure.column === column) ?? [];
  if (!own || max === undefined) return undefined;
  const gaps = held
    .filter(([other, { min = -Infinity }]) => other !== own && min < max)
    .map(([other]) => {
      const gap = (row: RunRow): number =>
        other.of(row).length === 1 ? (other.of(row)[0] ?? 0) - extent(own.of(row)).max : -1;
      return { other, ...(rows.every((row) => gap(row) >= 0) ? extent(rows.map(gap)) : { max: 0 }) };
    });
  return gaps.filter((gap) => gap.max > 0).sort((a, b) => a.max - b.max)[0]?.other.column;
}

/** A number that a later step takes may be an id or an amount, so it is held only to as many digits as were seen. */
function magnitudeOf(rows: RunRow[], column: OutputColumn): Range {
  const texts = rows.flatMap((row) => row.cells.get(column) ?? []);
  if (!texts.every((text) => /^\d+$/.test(text))) return {};
  const { min, max } = extent(texts.map(Number));
  return { min: min === 0 ? 0 : 10 ** (String(min).length - 1), max: 10 ** String(max).length - 1 };
}

function valueCheck(
  rows: RunRow[],
  column: OutputColumn,
  rangeOf: (kind: Measure['kind']) => Range | undefined,
  at_most: string | undefined,
): ValueCheck {
  const { type } = column;
  const since = { changes: alwaysChanged(rows, column), stays: rangeOf('change') && true };
  if (type.type === 'time') return { ...type, age: rangeOf('age'), ...since };
  const twin = twinOf(rows, column);
  const equals = twin && (twin.source === column.source ? twin.name : placeholderOf(twin));
  if (type.type === 'number' && column.free) return { ...type, ...magnitudeOf(rows, column), equals };
  if (type.type === 'number') return { ...type, ...rangeOf('value'), step: rangeOf('step'), equals, at_most };
  const like = masksOf(rows.flatMap((row) => row.cells.get(column) ?? []));
  return { ...type, like, ...since, equals };
}

function counted(rows: RunRow[], shape: LineShape): Shape {
  const { min, max } = extent(rows.map((row) => row.counts.get(shape) ?? 0));
  return min === 1 && max === 1 ? shape.line : { line: shape.line, min, max };
}

/** The checks that one source's outputs in these rows pass. The rows share an exit code and a form. */
export function checksFor(rows: RunRow[], source: string, ranges: Ranges): Checks {
  const { exit, kind } = rows[0]?.forms.get(source) ?? {};
  const exit_code = exit || undefined;
  const rangeOf = (wanted: Measure['kind'], column?: OutputColumn): Range | undefined =>
    [...ranges].find(
      ([each]) => each.kind === wanted && each.source === source && each.column === column,
    )?.[1];
  const lines = shapesOf(rows).filter((shape) => shape.source === source);
  const inOrder = shapesInOrder(rows, source);
  const shapes = inOrder ?? lines.map((shape) => counted(rows, shape));
  const values = lines
    .flatMap((shape) => shape.columns)
    .map((column) => [
      column.name,
      valueCheck(rows, column, (wanted) => rangeOf(wanted, column), ceilingOf(rows, column, ranges)?.name),
    ]);
  const count = shapes.every((shape) => typeof shape === 'string') ? undefined : rangeOf('lines');
  const checks: Checks =
    kind === 'empty'
      ? { exit_code, empty: true }
      : {
          exit_code,
          json: kind === 'json' || undefined,
          lines: count?.min === count?.max ? count?.min : count,
          ordered: inOrder ? true : undefined,
          shapes,
          values: values.length > 0 ? Object.fromEntries(values) : undefined,
        };
  // Drops what is undefined, so that the checks equal those read back from their file.
  return JSON.parse(JSON.stringify(checks)) as Checks;
}
