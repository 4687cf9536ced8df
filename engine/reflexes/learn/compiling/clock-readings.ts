import { groupBy } from '../../../../shared/group-by.ts';
import { Memo } from '../../../../shared/memo.ts';
import type { ClockValue } from '../../../../shared/reflex/steps.ts';
import { formatClock } from '../../program/clock.ts';

export const DAY_FORMATS = [
  '%Y-%m-%d',
  '%Y%m%d',
  '%Y/%m/%d',
  '%Y_%m_%d',
  '%Y.%m.%d',
  '%d.%m.%Y',
  '%d/%m/%Y',
  '%m/%d/%Y',
  '%d-%m-%Y',
  '%B %-d, %Y',
  '%-d %B %Y',
  '%d %b %Y',
  '%d-%b-%Y',
];
const MONTH_FORMATS = ['%Y-%m-01', '%Y-%m', '%Y/%m', '%Y_%m', '%Y%m', '%B %Y', '%m/%Y'];
/** So short that a constant may equal one by chance: believed only of a value that changes with the clock. */
const WEAK_FORMATS = ['%A', '%a', '%b %-d', '%b %d', '%m-%d', '%y%m%d'];
const FURTHEST_DAYS = 31;

const nearestFirst = (limit: number) => [
  0,
  ...Array.from({ length: limit }, (_, i) => [-i - 1, i + 1]).flat(),
];

const STRONG: ClockValue[] = [
  ...nearestFirst(1).flatMap((days) => DAY_FORMATS.map((format) => ({ days, format }))),
  ...nearestFirst(1).flatMap((months) =>
    MONTH_FORMATS.map((format) => ({ days: 0, ...(months ? { months } : {}), format })),
  ),
  ...[0, -7, 7].map((days) => ({ days, format: '%G-W%V' })),
  ...nearestFirst(FURTHEST_DAYS)
    .slice(3)
    .concat(-60, -90)
    .flatMap((days) => DAY_FORMATS.map((format) => ({ days, format }))),
];
const WEAK: ClockValue[] = [
  ...nearestFirst(1).flatMap((days) => WEAK_FORMATS.map((format) => ({ days, format }))),
  ...[0, -7].flatMap((days) => ['%V', '%-V'].map((format) => ({ days, format }))),
  ...[0, -1].flatMap((months) =>
    ['%B', '%Y'].map((format) => ({ days: 0, ...(months ? { months } : {}), format })),
  ),
];

export const isWeak = (value: ClockValue): boolean => WEAK.includes(value);

/** No format gives five bare digits, and logs are full of them. */
const MAY_BE_STRONG = /^(?!\d{5}$)(?=.*20\d\d)[\d ,./_-]*(W|[ADFJMNOS][a-z]{2,8})?[\d ,./_-]*$/;
const MAY_BE_WEAK = /^(\d\d?|\d\d-\d\d|\d{6}|[ADFJMNOSTW][a-z]{2,8}( \d\d?)?)$/;

let latest = { at: Number.NaN, timeZone: undefined as string | undefined, day: '' };

/** All the texts of one episode are asked about in a row. */
function dayOf(at: Date, timeZone: string | undefined): string {
  if (latest.at !== at.getTime() || latest.timeZone !== timeZone)
    latest = { at: at.getTime(), timeZone, day: formatClock({ days: 0, format: '%F' }, at, timeZone) };
  return latest.day;
}

const byDay = new Memo<Map<string, ClockValue[]>>(800);

/** The ways in which the clock could have given `text` at a moment, likeliest first. */
export function clockReadings(text: string, at: Date, timeZone?: string): ClockValue[] {
  if (!/^[\dA-Z][\w ,./-]{0,19}$/.test(text)) return [];
  // Nearly all the readings hold a year, so the many texts that have none are held against the few.
  const hasYear = MAY_BE_STRONG.test(text);
  if (!hasYear && !MAY_BE_WEAK.test(text)) return [];
  const day = dayOf(at, timeZone);
  const readings = byDay.get(`${day} ${hasYear}`, () => {
    const localNoon = new Date(`${day}T12:00:00`);
    return groupBy(hasYear ? [...STRONG, ...WEAK] : WEAK, (value) => formatClock(value, localNoon));
  });
  return readings.get(text) ?? [];
}

export function clockName({ days, months, format }: ClockValue): string {
  if (format.includes('V')) return days === 0 ? 'this_week' : days < 0 ? 'last_week' : 'next_week';
  if (format === '%Y') return 'year';
  if (!/%-?[daA]/.test(format)) return !months ? 'this_month' : months < 0 ? 'last_month' : 'next_month';
  return ['yesterday', 'today', 'tomorrow'][days + 1] ?? (days < 0 ? `days_ago_${-days}` : `in_days_${days}`);
}
