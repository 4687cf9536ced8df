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
const MONTH_FORMATS = [
  '%Y-%m-01',
  '%Y-%m',
  '%Y/%m',
  '%Y_%m',
  '%Y%m',
  '%B %Y',
  '%m/%Y',
  '%b %Y',
  '%m-%Y',
  '%m.%Y',
];
/** So short that a constant may equal one by chance: believed only of a value that changes with the clock. */
const WEAK_FORMATS = ['%A', '%a', '%b %-d', '%b %d', '%m-%d', '%y%m%d'];
const FURTHEST_DAYS = 31;

const nearestFirst = (limit: number) => [
  0,
  ...Array.from({ length: limit }, (_, i) => [-i - 1, i + 1]).flat(),
];

const inMonths = (months: number, format: string): ClockValue => ({
  days: 0,
  ...(months ? { months } : {}),
  format,
});

/** The first and last days of this period and the one before, and the first of the next. */
function boundsOf(start_of: NonNullable<ClockValue['start_of']>): ClockValue[] {
  const months = { week: 0, month: 1, quarter: 3, year: 12 }[start_of];
  const shifts =
    start_of === 'week'
      ? [0, -7, -1, 6, 7, 4, -3, -8, -2].map((days) => ({ days }))
      : [{ days: 0 }, { days: 0, months: -months }, { days: -1 }, { days: -1, months }, { days: 0, months }];
  return shifts.flatMap((shift) =>
    DAY_FORMATS.filter((format) => start_of !== 'month' || shift.days !== 0 || format !== '%Y-%m-%d').map(
      (format) => ({ ...shift, start_of, format }),
    ),
  );
}

/** Readings that the first runs may be trusted for, though the value has not changed yet. */
const STRONG: ClockValue[] = [
  ...nearestFirst(1).flatMap((days) => DAY_FORMATS.map((format) => ({ days, format }))),
  ...nearestFirst(1).flatMap((months) => MONTH_FORMATS.map((format) => inMonths(months, format))),
  ...boundsOf('month'),
  ...[0, -7, 7].map((days) => ({ days, format: '%G-W%V' })),
  ...[0, -3].flatMap((months) =>
    ['%Y-Q%q', '%YQ%q', 'Q%q %Y', 'Q%q-%Y'].map((format) => inMonths(months, format)),
  ),
];
const DISTANT: ClockValue[] = [
  ...(['week', 'quarter', 'year'] as const).flatMap(boundsOf),
  ...nearestFirst(FURTHEST_DAYS)
    .slice(3)
    .concat(-60, -90)
    .flatMap((days) => DAY_FORMATS.map((format) => ({ days, format }))),
];
const WEAK: ClockValue[] = [
  ...nearestFirst(1).flatMap((days) => WEAK_FORMATS.map((format) => ({ days, format }))),
  ...[0, -7].flatMap((days) => ['%V', '%-V', 'W%V'].map((format) => ({ days, format }))),
  ...[0, -1].flatMap((months) => ['%B', '%b', '%m', '%-m', '%Y'].map((format) => inMonths(months, format))),
  ...[0, -3].map((months) => inMonths(months, 'Q%q')),
];

export const isStrong = (value: ClockValue): boolean => STRONG.includes(value);

/** No format gives five bare digits, and logs are full of them. */
const MAY_BE_STRONG = /^(?!\d{5}$)(?=.*20\d\d)[\d ,./_-]*([WQ]|[ADFJMNOS][a-z]{2,8})?[\d ,./_-]*$/;
const MAY_BE_WEAK = /^([WQ]?\d\d?|20\d\d|\d\d-\d\d|\d{6}|[ADFJMNOSTW][a-z]{2,8}( \d\d?)?)$/;

const byDay = new Memo<Map<string, ClockValue[]>>(800);

/** The ways in which the clock could have given `text` at a moment, likeliest first. */
export function clockReadings(text: string, at: Date, timeZone?: string): ClockValue[] {
  if (!/^[\dA-Z][\w ,./-]{0,19}$/.test(text)) return [];
  // Nearly all the readings hold a year, so the many texts that have none are held against the few.
  const hasYear = MAY_BE_STRONG.test(text);
  if (!hasYear && !MAY_BE_WEAK.test(text)) return [];
  const day = formatClock({ days: 0, format: '%F' }, at, timeZone);
  const readings = byDay.get(`${day} ${hasYear}`, () => {
    const localNoon = new Date(`${day}T12:00:00`);
    return groupBy(hasYear ? [...STRONG, ...DISTANT, ...WEAK] : WEAK, (value) =>
      formatClock(value, localNoon),
    );
  });
  return readings.get(text) ?? [];
}

export function clockName({ days, months = 0, start_of, format }: ClockValue): string {
  const which = (shift: number): string => (shift === 0 ? 'this' : shift < 0 ? 'last' : 'next');
  if (start_of === 'week') return `${which(Math.floor(days / 7))}_week_${days % 7 === 0 ? 'start' : 'end'}`;
  if (start_of)
    return days < 0 ? `${which(months > 0 ? 0 : -1)}_${start_of}_end` : `${which(months)}_${start_of}_start`;
  if (format.includes('%q')) return `${which(months)}_quarter`;
  if (format.includes('V')) return `${which(days)}_week`;
  if (format === '%Y') return 'year';
  if (!/%-?[daA]/.test(format)) return `${which(months)}_month`;
  return ['yesterday', 'today', 'tomorrow'][days + 1] ?? (days < 0 ? `days_ago_${-days}` : `in_days_${days}`);
}
