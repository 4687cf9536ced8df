import { formatClock } from '../program/clock.ts';
import { foldText } from './tokens.ts';

const LOCALES = ['en', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'ru', 'pl', 'sv', 'ja', 'zh'];

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

function namesIn(locale: string, options: Intl.DateTimeFormatOptions, dates: Date[]): string[] {
  const format = new Intl.DateTimeFormat(locale, options);
  return dates.map((date) => format.format(date));
}

const MONTHS = Array.from({ length: 12 }, (_, month) => new Date(2024, month, 15));
const WEEK = Array.from({ length: 7 }, (_, day) => new Date(2024, 0, 1 + day));

const monthNames = lazily(() => LOCALES.map((locale) => namesIn(locale, { month: 'long' }, MONTHS)));

/** The months, and the days of the week, in each language: sets that are closed by nature. */
export const calendarSets = lazily(() => [
  ...monthNames(),
  ...LOCALES.map((locale) => namesIn(locale, { weekday: 'long' }, WEEK)),
]);

const NEAR_DAYS = new Map(
  [
    'yesterday gestern hier ayer ontem ieri gisteren вчера wczoraj igår 昨日 昨天',
    "today heute aujourd'hui hoy hoje oggi vandaag сегодня dzisiaj idag 今日 今天",
    'tomorrow morgen demain mañana amanhã domani завтра jutro imorgon 明日 明天',
  ].flatMap((words, i) => words.split(' ').map((word) => [word, i - 1] as const)),
);

function monthNumber(name: string): number | undefined {
  for (const [language, names] of monthNames().entries()) {
    const index = names.findIndex(
      (full) => foldText(full) === name || (language === 0 && foldText(full.slice(0, 3)) === name),
    );
    if (index >= 0) return index + 1;
  }
  return undefined;
}

function realDate(year: number, month: number | undefined, day: number): Date | null {
  if (month === undefined) return null;
  const date = new Date(year, month - 1, day, 12);
  return date.getFullYear() === year && date.getMonth() === month - 1 && date.getDate() === day ? date : null;
}

/**
 * The local day that `text` names beyond doubt. "3/4", "Friday" and "3 March" name none:
 * the order, the week or the year would be a guess.
 */
export function parseDate(text: string, now: Date, timeZone?: string): Date | null {
  const folded = foldText(text);
  const offset = NEAR_DAYS.get(folded);
  if (offset !== undefined) return new Date(formatClock({ days: offset, format: '%FT12:00' }, now, timeZone));
  const iso = /^(\d{4})[-/](\d\d)[-/](\d\d)$/.exec(folded);
  if (iso) return realDate(Number(iso[1]), Number(iso[2]), Number(iso[3]));
  const dotted = /^(\d\d?)\.(\d\d?)\.(\d{4})$/.exec(folded);
  if (dotted) return realDate(Number(dotted[3]), Number(dotted[2]), Number(dotted[1]));
  const named =
    /^(?<day>\d\d?)(?:st|nd|rd|th|\.)? (?:of |de )?(?<month>\p{L}+),? (?:de )?(?<year>\d{4})$/u.exec(
      folded,
    ) ?? /^(?<month>\p{L}+) (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/u.exec(folded);
  const { year, month, day } = named?.groups ?? {};
  return month ? realDate(Number(year), monthNumber(month), Number(day)) : null;
}

const YEAR_FIRST = /(?<![\d.-])([12]\d{3})([-/])(\d\d?)\2(\d\d?)(?!\d)/g;
const YEAR_LAST = /(?<![\d.-])(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?!\d)/g;
const AFTER_A_NAME = /(?<=\p{L}[-.])([12]\d{3})(-)(\d\d)-(\d\d)(?!\d)/gu;

/** Each stretch of digits that is laid out as a day, and whether any order of day and month makes it one. */
function writtenDates(text: string): { written: string; isReal: boolean }[] {
  const yearFirst = [...text.matchAll(YEAR_FIRST), ...text.matchAll(AFTER_A_NAME)];
  const is = (year?: string, month?: string, day?: string) =>
    realDate(Number(year), Number(month), Number(day)) !== null;
  return [
    ...yearFirst.map(([written, year, , month, day]) => ({ written, isReal: is(year, month, day) })),
    ...[...text.matchAll(YEAR_LAST)].map(([written, a, , b, year]) => ({
      written,
      isReal: is(year, a, b) || is(year, b, a),
    })),
  ];
}

/** "2027-13-45", alone or inside a longer value. */
export const impossibleDateIn = (text: string): string | undefined =>
  writtenDates(text).find(({ isReal }) => !isReal)?.written;

/** A real day, month or week in digits, such as "20270309", "3/9/2027", "2027-03-09T08:00", "2027-03" or "2027-W10". */
export function isWrittenDate(text: string): boolean {
  if (/^[12]\d{3}-(0[1-9]|1[0-2]|W(0[1-9]|[1-4]\d|5[0-3])|Q[1-4])$/.test(text)) return true;
  const day = text
    .replace(/[T ]([01]\d|2[0-3])(:[0-5]\d){1,2}Z?$/, '')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  return writtenDates(day).some(({ written, isReal }) => isReal && written === day);
}

const MAYBE_DATE = new RegExp(
  [
    String.raw`\d{4}[-/]\d\d[-/]\d\d|\d\d?\.\d\d?\.\d{4}`,
    String.raw`\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?\p{L}+,? (?:de )?\d{4}|\p{L}{3,12} \d\d?(?:st|nd|rd|th)?,? \d{4}`,
    ...NEAR_DAYS.keys(),
  ].join('|'),
  'giu',
);

/** The days that a text names, and where. */
export function datesIn(
  text: string,
  now: Date,
  timeZone?: string,
): { start: number; end: number; date: Date }[] {
  return [...text.matchAll(MAYBE_DATE)].flatMap(({ 0: found, index: start }) => {
    const date = parseDate(found, now, timeZone);
    return date ? [{ start, end: start + found.length, date }] : [];
  });
}
