import { groupBy } from '../../../../shared/group-by.ts';
import { Memo } from '../../../../shared/memo.ts';
import type { ClockValue } from '../../../../shared/reflex/steps.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import { foldText, UNSPACED_LETTER } from '../../match/tokens.ts';
import { formatClock } from '../../program/clock.ts';
import type { TextSpan } from './mentions.ts';

const LOCALES = 'en de fr es pt it nl sv da nb fi pl cs hu ro ru uk el tr id vi ar he hi th ja zh ko'.split(
  ' ',
);

/** Each name with its month (from 1) or its day of the week (from Monday, 1). */
interface Names {
  months: [string, number][];
  weekdays: [string, number][];
}

let names: Names | undefined;

function calendarNames(): Names {
  const months = Array.from({ length: 12 }, (_, month) => new Date(2024, month, 15));
  const week = Array.from({ length: 7 }, (_, day) => new Date(2024, 0, 1 + day));
  const named = (locales: string[], options: Intl.DateTimeFormatOptions, dates: Date[]): [string, number][] =>
    locales.flatMap((locale) => {
      const format = new Intl.DateTimeFormat(locale, options);
      return dates.map((date, i): [string, number] => [foldText(format.format(date)), i + 1]);
    });
  if (names) return names;
  const long = named(LOCALES, { month: 'long' }, months);
  // "out" and "set" are months in Portuguese, so other languages' short names count only with a capital.
  const short = long.flatMap(([name, month], i): [string, number][] =>
    /^\p{Ll}{4,}$/u.test(name)
      ? [[i < 12 ? name.slice(0, 3) : name.charAt(0).toUpperCase() + name.slice(1, 3), month]]
      : [],
  );
  names = {
    months: [...long, ...short, ['sept', 9]],
    weekdays: [...named(LOCALES, { weekday: 'long' }, week), ...named(['en'], { weekday: 'short' }, week)],
  };
  return names;
}

const shiftsOf = (unit: 'days' | 'months', by: number): Omit<ClockValue, 'format'>[] =>
  [-by, 0, by].map((shift) => ({ days: 0, [unit]: shift }));

/** The periods that a value may stand for, each with its neighbours, and how they are written without a date. */
const PERIODS: [period: string, shifts: Omit<ClockValue, 'format'>[], formats: string[]][] = [
  ['day', shiftsOf('days', 1), ['%d', '%-d', '%j', '%m%d', '%d%m', '%d.%m', '%-d.%-m']],
  [
    'week',
    shiftsOf('days', 7),
    ['%V', '%-V', '%G%V', 'w%V', 'w%-V', 'kw%V', 'kw%-V', 'cw%V', 'wk%V', 'week%V', 'week%-V'],
  ],
  ['month', shiftsOf('months', 1), ['%m', '%-m', '%Y%m', '%y%m', '%m%Y', '%m%y', 'm%m', '%Y.%m', '%m.%Y']],
  ['quarter', shiftsOf('months', 3), ['q%q', '%qq', 't%q', '%qt', 'quarter%q']],
  ['year', shiftsOf('months', 12), ['%Y', 'fy%y']],
  // Bare, these are such common numbers that each is taken by itself.
  ['this quarter', [{ days: 0 }], ['%q']],
  ['last quarter', [{ days: 0, months: -3 }], ['%q']],
  ['this year', [{ days: 0 }], ['%y']],
];

/** The first and last days of these stay the same for more than a month. */
const BOUNDS = (['quarter', 'year'] as const).flatMap((start_of) =>
  [-1, 0, 1, 2].flatMap((shift) =>
    [0, -1].map(
      (days): ClockValue => ({
        days,
        months: shift * (start_of === 'year' ? 12 : 3),
        start_of,
        format: '%F',
      }),
    ),
  ),
);

const spellings = new Memo<Map<string, [spelling: string, period: string][]>>(400);

function spellingsOn(day: string): Map<string, [string, string][]> {
  return spellings.get(day, () => {
    const noon = new Date(`${day}T12:00:00`);
    const { months, weekdays } = calendarNames();
    const near = (all: [string, number][], numbers: number[], period: string): [string, string][] =>
      all.filter(([, number]) => numbers.includes(number)).map(([name]) => [name, period]);
    const around = (number: number, of: number): number[] =>
      [-1, 0, 1].map((by) => ((number + by + of - 1) % of) + 1);
    const all: [string, string][] = [
      ...PERIODS.flatMap(([period, shifts, formats]) =>
        shifts.flatMap((shift) =>
          formats.map((format): [string, string] => [formatClock({ ...shift, format }, noon), period]),
        ),
      ),
      ...BOUNDS.map((bound): [string, string] => [formatClock(bound, noon), 'bound']),
      ...near(months, around(noon.getMonth() + 1, 12), 'month'),
      ...near(weekdays, around(noon.getDay() || 7, 7), 'weekday'),
    ];
    return groupBy(all, ([spelling]) => spelling);
  });
}

/** Whether one period gives this text on every one of the days. */
function fitsEvery(texts: string[], days: string[]): boolean {
  const periodsOn = (day: string): string[] =>
    texts.flatMap((text) => spellingsOn(day).get(text) ?? []).map(([, period]) => period);
  return periodsOn(days[0] ?? '').some((period) => days.every((day) => periodsOn(day).includes(period)));
}

const DATE =
  /(?<!\d\.?)(?:(\d{4})[-/_.年](\d\d?)[-/_.月](\d\d?)|(\d\d?)[-/_.](\d\d?)[-/_.](\d{4})|(\d\d)[-/_.](\d\d)[-/_.](\d\d)|(\d\d?)\/(\d\d?)\/(\d\d)|(\d{8}|\d{6})(?:\d{4}|\d{6})?|\d{10}|\d{13})(?!\.?\d)/g;

/** The days that a match of `DATE` may name: the order of its fields is a guess. */
function daysIn([whole = '', ...groups]: RegExpMatchArray): string[] {
  const [first = '', second = '', third = ''] = groups.filter(Boolean);
  const cuts = second
    ? [[first, second, third]]
    : [/^(\d{4})(\d\d)(\d\d)$/, /^(\d\d)(\d\d)(\d{4}|\d\d)$/].map((cut) => cut.exec(first)?.slice(1) ?? []);
  const written = cuts
    .flatMap(([a = '', b = '', c = '']) => [
      [a, b, c],
      [c, b, a],
      [c, a, b],
    ])
    .map(
      ([y = '', m = '', d = '']) =>
        `${y.length === 2 ? '20' : ''}${y}-${m.padStart(2, '0')}-${d.padStart(2, '0')}`,
    )
    .filter((day) => /^20\d\d-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.test(day));
  // Noon of whichever day it was where the command ran.
  const epoch = /^(\d{10}|\d{13})$/.test(whole) ? Number(whole.padEnd(13, '0')) : null;
  return epoch === null ? written : [...written, new Date(epoch + DAY_MS / 2).toISOString().slice(0, 10)];
}

/** Further off than this, a date is no bound of any period that a request would mean. */
const NEAR_DAYS = 400;
/** A billing period may begin on any day, and lasts a month. */
const LASTING_DAYS = 31;

const daysApart = (a: string, b: string): number => Math.abs(Date.parse(a) - Date.parse(b)) / DAY_MS;

function isPassingDate(named: string[], days: string[]): boolean {
  const [first = '', last = ''] = [days[0], days.at(-1)];
  const isYoung = daysApart(first, last) <= LASTING_DAYS;
  return fitsEvery(named, days) || (isYoung && named.some((day) => daysApart(day, last) <= NEAR_DAYS));
}

/** A short word with its number (`Q4`), a number that is no part of a name, a time or an amount, a year, the month of `31.07.`, or a word. */
const TOKENS = [
  /(?<![A-Za-z])[A-Za-z]{1,7}\d\d?(?!\.?\d)|(?<!\d\.?)\d[A-Za-z](?![A-Za-z])/g,
  /(?<![A-Za-z\d$~^\\<>[{+]|\d[.:])\d{1,6}(?:\.\d{1,4})?(?![A-Za-z\d%]|[.:]\d| (?:min|hour|day|week|month|year))/g,
  /(?<!\d)20\d\d(?:\d\d)?(?!\d)/g,
  /(?<=(?<![\d.])\d\d?\.)\d\d?(?=\.(?!\d))/g,
  /[\p{L}\p{M}]{2,}/gu,
];

const spanOf = ({ 0: text, index }: RegExpExecArray): TextSpan => ({
  start: index,
  end: index + text.length,
});

function namesInUnspaced(text: string, days: string[]): TextSpan[] {
  if (!UNSPACED_LETTER.test(text)) return [];
  return [...spellingsOn(days[0] ?? '').keys()]
    .filter((name) => UNSPACED_LETTER.test(name) && text.includes(name) && fitsEvery([name], days))
    .map((name) => ({ start: text.indexOf(name), end: text.indexOf(name) + name.length }));
}

/**
 * The stretches of a text that the calendar could have given at every one of these times, oldest first: a date, or
 * a day, week, month, quarter or year by number or name. One that outlasted its period is none.
 */
export function calendarValuesIn(text: string, times: Date[], timeZone?: string): TextSpan[] {
  const days = [...new Set(times.map((at) => formatClock({ days: 0, format: '%F' }, at, timeZone)))];
  if (days.length === 0) return [];
  const dates = [...text.matchAll(DATE)]
    .map((match) => ({ ...spanOf(match), named: daysIn(match) }))
    .filter(({ named }) => named.some((day) => day <= `${Number(days.at(-1)?.slice(0, 4)) + 2}`));
  const isOutsideDates = ({ start, end }: TextSpan): boolean =>
    dates.every((date) => end <= date.start || date.end <= start);
  const tokens = TOKENS.flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(({ 0: token }) => fitsEvery([foldText(token), token.charAt(0) + foldText(token.slice(1))], days))
    .map(spanOf);
  return [
    ...dates.filter(({ named }) => isPassingDate(named, days)).map(({ start, end }) => ({ start, end })),
    ...[...tokens, ...namesInUnspaced(text, days)].filter(isOutsideDates),
  ].sort((a, b) => a.start - b.start);
}

/** Whether a text names the month of this time, or one next to it, in words. */
export function namesNearMonth(text: string, at: Date, timeZone?: string): boolean {
  const day = formatClock({ days: 0, format: '%F' }, at, timeZone);
  const isMonth = (word: string): boolean => spellingsOn(day).get(foldText(word))?.[0]?.[1] === 'month';
  return (text.match(/[\p{L}\p{M}]{3,}/gu) ?? []).some(isMonth);
}
