import { DAY_MS } from '../../../../shared/time.ts';
import { ageReader, hasDate, timePattern } from '../../program/checks/times.ts';
import { numberOf } from '../../program/checks/values.ts';
import { isMost } from '../compiling/counting.ts';
import { datedNameFormat, isNumber, timeFormatsOf } from './pieces.ts';
import { extent } from './statistics.ts';

export type ColumnType =
  { type: 'number'; decimal_comma?: boolean } | { type: 'id' } | { type: 'time'; format: string };

/** What stood in one place of a line, in one run. */
export interface ColumnValue {
  at: Date;
  texts: string[];
}

/** The share of later runs that must bring a new value, for a place to hold ids and not a few names. */
const NEW_VALUES = 0.25;
/** Seconds since 1970 and their fractions, which without a point are milliseconds or finer. */
const EPOCHS = { '%s': /^[12]\d{9}$/, '%s%f': /^[12]\d{9}(\d{3}){1,3}$/, '%s.%f': /^[12]\d{9}\.\d{1,9}$/ };
/** A number further than this from the time of its run is an id or an amount. */
const EPOCH_DAYS = 400;
/** More digits than a measure has. */
const LONG_NUMBER = /^\d{12,}$/;

function keepsBringingNew(runs: ColumnValue[]): boolean {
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
function numbersItsLines(runs: ColumnValue[], distinct: number): boolean {
  const listing = runs.filter(({ texts }) => texts.length === distinct && new Set(texts).size === distinct);
  return isMost(listing.length, runs.length);
}

/** Where day and month could be either way round, the reading that keeps step with the runs is right. */
function timeFormat(runs: ColumnValue[], timeZone?: string): string | undefined {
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

function epochFormat(runs: ColumnValue[]): string | undefined {
  const [format] =
    Object.entries(EPOCHS).find(([, pattern]) =>
      runs.every(({ texts }) => texts.every((text) => pattern.test(text))),
    ) ?? [];
  const isNear = ({ at, texts }: ColumnValue): boolean =>
    texts.some((text) => Math.abs(at.getTime() - Number(text.slice(0, 10)) * 1000) < EPOCH_DAYS * DAY_MS);
  return format && runs.some(isNear) ? format : undefined;
}

/** A time that has stood for longer than a week, and the model did not mind, is a fact such as when a service began. */
const SETTLED_DAYS = 8;

/** The format of a time that seldom or never moves, but whose age may yet matter: a backup, a deadline. */
function ageingFormat(
  runs: ColumnValue[],
  format: string | undefined,
  timeZone?: string,
): string | undefined {
  const last = runs.at(-1);
  if (!last || !format || !hasDate(format) || runs.some(({ texts }) => texts.length > 1)) return undefined;
  const [text = ''] = last.texts;
  const isSettled = ageReader(last.at, timeZone)(text, format) * 1000 > SETTLED_DAYS * DAY_MS;
  return isSettled && runs.every(({ texts }) => texts[0] === text) ? undefined : format;
}

/** The latest commit or release: one value for a spell, then the next, and never an old one again. */
function succeedOneAnother(runs: ColumnValue[], distinct: number): boolean {
  const spells = runs.filter(({ texts }, index) => texts[0] !== runs[index - 1]?.texts[0]).length;
  return distinct >= 3 && spells === distinct && runs.every(({ texts }) => texts.length === 1);
}

const MOST_CODES = 6;
const SIGHTINGS = 10;

/** 200, 304, 404: a few whole numbers, far apart, that come again and again. What lies between them is no nearer. */
function areCodes(texts: string[]): boolean {
  const codes = [...new Set(texts)];
  const { min, max } = extent(codes.map(Number));
  const spells = texts.filter((text, index) => text !== texts[index - 1]).length;
  return (
    codes.length <= MOST_CODES &&
    codes.every((code) => /^[1-9]\d+$/.test(code)) &&
    max - min > codes.length * 20 &&
    texts.length >= codes.length * SIGHTINGS &&
    spells > codes.length * 2
  );
}

/** Null where each value is to be kept as it is, like a word. */
export function columnType(
  kind: 'time' | 'figure',
  runs: ColumnValue[],
  { free, periodic, timeZone }: { free: boolean; periodic: boolean; timeZone?: string },
): ColumnType | null {
  const texts = runs.flatMap((run) => run.texts);
  const distinct = new Set(texts).size;
  const days = ((runs.at(-1)?.at.getTime() ?? 0) - (runs[0]?.at.getTime() ?? 0)) / DAY_MS;
  // Runs of one day cannot show that the date in them moves.
  const mayBeToday = kind === 'time' && runs.length > 1 && !texts[0]?.includes(':') && distinct >= days;
  const epoch = free ? undefined : epochFormat(runs);
  // A person may ask about things of any date, so only a time that never moved is taken to age.
  if (!free && (periodic || distinct === 1)) {
    const named = kind === 'figure' ? (epoch ?? datedNameFormat(texts)) : undefined;
    const format = ageingFormat(runs, kind === 'time' ? timeFormat(runs, timeZone) : named, timeZone);
    if (format) return { type: 'time', format };
  }
  if (distinct === 1 && !free && !mayBeToday) return null;
  if (kind === 'time') {
    const format =
      distinct > 3 || mayBeToday || free || keepsBringingNew(runs) ? timeFormat(runs, timeZone) : undefined;
    return format ? { type: 'time', format } : null;
  }
  if (epoch) return { type: 'time', format: epoch };
  const numbers = texts.filter((text) => isNumber(text) && !LONG_NUMBER.test(text));
  // A person asks about the same things again and again, so their ids come back.
  const areIds =
    free ||
    keepsBringingNew(runs) ||
    (periodic ? succeedOneAnother(runs, distinct) : distinct >= 3 && !numbersItsLines(runs, distinct));
  if (!isMost(numbers.length, texts.length)) return areIds ? { type: 'id' } : null;
  if (!free && (numbersItsLines(runs, distinct) || (periodic && areCodes(texts)))) return null;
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
