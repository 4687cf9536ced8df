import { commonest, MOST } from '../compiling/counting.ts';
import { silentShare } from './groups.ts';
import type { Measure } from './measures.ts';
import { ENOUGH_REPLIES, wordCounts } from './replies.ts';
import { extent, surprise, UNLIKELY } from './statistics.ts';
import type { RunRow } from './table.ts';

/** Something that the model did in some runs, and how surprising it must be to count as following from a measure. */
interface Trait {
  rows: RunRow[];
  bar: number;
}

const MOST_WORDS = 200;
const MOST_CUTS = 4;
/** A figure in the prompt with no more than this share of the runs beyond it may be a limit. */
const BEYOND_LIMIT = 0.15;

function traitsOf(rows: RunRow[]): Trait[] {
  const traits = [
    (row: RunRow) => row.silent,
    (row: RunRow) => !row.silent,
    (row: RunRow) => row.run.acted,
    (row: RunRow) => !row.run.acted,
  ].map((has) => ({ rows: rows.filter(has), bar: UNLIKELY }));
  if (silentShare(rows) >= 0.5) return traits;
  const words = [...wordCounts(rows)]
    .filter(([, count]) => count >= 2 && count <= rows.length * 0.95)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_WORDS);
  const bar = UNLIKELY + Math.log(words.length);
  return [...traits, ...words.map(([word]) => ({ rows: rows.filter((row) => row.words.has(word)), bar }))];
}

/** The runs at one end of a measure in which the model did otherwise, or all the others if those are fewer. */
function oddEnd(rows: RunRow[], measure: Measure, traits: Trait[]): RunRow[] {
  let best = { margin: 0, rows: [] as RunRow[] };
  for (const sign of [1, -1]) {
    const height = (row: RunRow): number => extent(measure.of(row).map((value) => value * sign)).max;
    const ranked = rows
      .filter((row) => measure.of(row).length > 0)
      .map((row) => ({ row, height: height(row) }))
      .sort((a, b) => b.height - a.height);
    const lastAt = new Map(ranked.map((each, index) => [each.height, index + 1]));
    if (lastAt.size < 2) return [];
    // How many runs reach at least as far as this one.
    const reach = new Map(ranked.map((each) => [each.row, lastAt.get(each.height) ?? 0]));
    for (const trait of traits) {
      const sizes = trait.rows.flatMap((row) => reach.get(row) ?? []).sort((a, b) => a - b);
      for (const [index, size] of sizes.entries()) {
        if (sizes[index + 1] === size || index + 1 < size / 2) continue;
        const margin = surprise(index + 1, size, sizes.length, ranked.length) - trait.bar;
        if (margin <= best.margin) continue;
        const side = size <= ranked.length / 2 ? ranked.slice(0, size) : ranked.slice(size);
        best = { margin, rows: side.map((each) => each.row) };
      }
    }
  }
  return best.rows;
}

/** The few runs past a figure of the prompt, unless the model was mostly silent on them. */
function pastLimits(rows: RunRow[], measure: Measure, limits: number[]): RunRow[] {
  if (measure.kind !== 'value') return [];
  return limits
    .flatMap((limit) =>
      [1, -1].map((sign) =>
        rows.filter((row) => measure.of(row).some((value) => (value - limit) * sign > 0)),
      ),
    )
    .filter((beyond) => beyond.length <= rows.length * BEYOND_LIMIT && silentShare(beyond) <= 0.5)
    .flat();
}

/** Where the model speaks, a count that is nearly always the same, or mostly 0, is news when it is not. */
function offTheUsual(rows: RunRow[], measure: Measure): RunRow[] {
  if (measure.kind !== 'value' || measure.counter || silentShare(rows) >= 0.5) return [];
  const values = rows.flatMap((row) => measure.of(row));
  const { item: usual, count = 0 } = commonest(values) ?? {};
  const enough = usual === 0 ? 0.5 : values.length < ENOUGH_REPLIES ? 0.66 : MOST;
  return count >= values.length * enough
    ? rows.filter((row) => measure.of(row).some((value) => value !== usual))
    : [];
}

/** Takes out the runs whose figures made a difference to the model. `telling` holds the measures that did. */
export function trim(
  group: RunRow[],
  measures: Measure[],
  limits: number[],
): { rows: RunRow[]; telling: Set<Measure> } {
  const telling = new Set<Measure>();
  let rows = group;
  let traits = traitsOf(rows);
  const cut = (measure: Measure, odd: RunRow[]): boolean => {
    if (odd.length === 0) return false;
    const gone = new Set(odd);
    rows = rows.filter((row) => !gone.has(row));
    traits = traitsOf(rows);
    telling.add(measure);
    return true;
  };
  for (const measure of measures) cut(measure, offTheUsual(rows, measure));
  // Values go first: a high one also makes a long step, and that step alone would be no news.
  for (const kind of ['value', 'lines', 'change', 'age', 'step']) {
    for (const measure of measures.filter((each) => each.kind === kind)) {
      // A counter's value only tells the time, and the model's wording drifts with time.
      const open = !(measure.counter && kind === 'value');
      for (let cuts = 0; open && cuts < MOST_CUTS && cut(measure, oddEnd(rows, measure, traits)); ) cuts++;
    }
  }
  for (const measure of measures) cut(measure, pastLimits(rows, measure, limits));
  return { rows, telling };
}
