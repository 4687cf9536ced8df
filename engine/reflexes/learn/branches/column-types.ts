import { DAY_MS } from '../../../../shared/time.ts';
import { ageReader, timePattern } from '../../program/checks/times.ts';
import { numberOf } from '../../program/checks/values.ts';
import { isMost } from '../compiling/counting.ts';
import { isNumber, timeFormatsOf } from './pieces.ts';
import { extent } from './statistics.ts';

export type ColumnType =
  { type: 'number'; decimal_comma?: boolean } | { type: 'id' } | { type: 'time'; format: string };

/** What stood in one place of a line, in one run. */
export interface Standing {
  at: Date;
  texts: string[];
}

/** The share of later runs that must bring a new value, for a place to hold ids and not a few names. */
const NEW_VALUES = 0.25;
const EPOCH = /^[12]\d{9}$/;
/** More digits than a measure has. */
const LONG_NUMBER = /^\d{12,}$/;

function keepsBringingNew(runs: Standing[]): boolean {
  const seen = new Set<string>();
  const brought = runs.map(({ texts }) => {
    const size = seen.size;
    for (const text of texts) seen.add(text);
    return seen.size > size;
  });
  const later = brought.slice(Math.floor(runs.length / 2));
  return seen.size >= 3 && later.filter(Boolean).length >= later.length * NEW_VALUES;
}

/** `tank 1`, `tank 2`: every run lists the same numbers, once each. */
function numbersItsLines(runs: Standing[], distinct: number): boolean {
  const listing = runs.filter(({ texts }) => texts.length === distinct && new Set(texts).size === distinct);
  return isMost(listing.length, runs.length);
}

/** Where day and month could be either way round, the reading that keeps step with the runs is right. */
function timeFormat(runs: Standing[], timeZone?: string): string | undefined {
  const sample = runs.filter((_, index) => index % Math.ceil(runs.length / 60) === 0);
  const formats = new Set([sample[0], sample.at(-1)].flatMap((run) => timeFormatsOf(run?.texts[0] ?? '')));
  const scored = [...formats].map((format) => {
    const pattern = new RegExp(`^${timePattern(format)}$`);
    const ages = sample
      .filter(({ texts }) => pattern.test(texts[0] ?? ''))
      .map(({ at, texts }) => ageReader(at, timeZone)(texts[0] ?? '', format));
    const { min, max } = extent(ages);
    return { format, fits: ages.length, spread: max - min };
  });
  return scored.sort((a, b) => b.fits - a.fits || a.spread - b.spread)[0]?.format;
}

/** Null where each value is to be kept as it is, like a word. */
export function columnType(
  kind: 'time' | 'figure',
  runs: Standing[],
  { free, periodic, timeZone }: { free: boolean; periodic: boolean; timeZone?: string },
): ColumnType | null {
  const texts = runs.flatMap((run) => run.texts);
  const distinct = new Set(texts).size;
  const days = ((runs.at(-1)?.at.getTime() ?? 0) - (runs[0]?.at.getTime() ?? 0)) / DAY_MS;
  // Runs of one day cannot show that the date in them moves.
  const mayBeToday = kind === 'time' && runs.length > 1 && !texts[0]?.includes(':') && distinct >= days;
  if (distinct === 1 && !free && !mayBeToday) return null;
  if (kind === 'time') {
    const format =
      distinct > 3 || mayBeToday || free || keepsBringingNew(runs) ? timeFormat(runs, timeZone) : undefined;
    return format ? { type: 'time', format } : null;
  }
  if (texts.every((text) => EPOCH.test(text)) && !free) return { type: 'time', format: '%s' };
  const numbers = texts.filter((text) => isNumber(text) && !LONG_NUMBER.test(text));
  // A person asks about the same things again and again, so their ids come back.
  const areIds =
    free || keepsBringingNew(runs) || (!periodic && distinct >= 3 && !numbersItsLines(runs, distinct));
  if (!isMost(numbers.length, texts.length)) return areIds ? { type: 'id' } : null;
  if (!free && numbersItsLines(runs, distinct)) return null;
  const readable = (comma: boolean): number =>
    numbers.filter((text) => !Number.isNaN(numberOf(text, comma))).length;
  return readable(true) > readable(false) ? { type: 'number', decimal_comma: true } : { type: 'number' };
}

/** A value that its column's type cannot read stays in its line as a word would. */
export function fitsType(text: string, type: ColumnType): boolean {
  if (type.type === 'id') return true;
  if (type.type === 'number') return isNumber(text) && !Number.isNaN(numberOf(text, type.decimal_comma));
  return new RegExp(`^${timePattern(type.format)}$`).test(text);
}
