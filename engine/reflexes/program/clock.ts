import { tzOffset } from '@date-fns/tz';
import { UTCDate } from '@date-fns/utc';
import { addDays } from 'date-fns/addDays';
import { addMonths } from 'date-fns/addMonths';
import { format as formatDate } from 'date-fns/format';
import { getQuarter } from 'date-fns/getQuarter';
import { set } from 'date-fns/set';
import { setISODay } from 'date-fns/setISODay';
import type { ClockValue } from '../../../shared/reflex/steps.ts';
import type { Values } from '../../../shared/reflex/template.ts';

/** The fields of `strftime` that a reflex may use, as date-fns spells them. */
const FIELDS: Record<string, string> = {
  Y: 'y',
  y: 'yy',
  m: 'MM',
  q: 'Q',
  d: 'dd',
  H: 'HH',
  M: 'mm',
  S: 'ss',
  F: 'yyyy-MM-dd',
  B: 'MMMM',
  b: 'MMM',
  A: 'EEEE',
  a: 'EEE',
  j: 'DDD',
  G: 'R',
  V: 'II',
  '%': '%',
};

const FIELD = /%(-?)(.?)/gs;

export function unknownClockFields(format: string): string[] {
  return [...format.matchAll(FIELD)].filter(([, , letter = '']) => !FIELDS[letter]).map(([whole]) => whole);
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return !!new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    return false;
  }
}

/** A date whose UTC fields hold what a clock on the wall shows. */
export function wallClock(now: Date, timeZone?: string): Date {
  const minutes = timeZone ? tzOffset(timeZone, now) : -now.getTimezoneOffset();
  return new UTCDate(now.getTime() + minutes * 60_000);
}

/** The time of day stays, which date-fns's own `startOf` functions would set to midnight. */
const START_OF: Record<NonNullable<ClockValue['start_of']>, (date: Date) => Date> = {
  week: (date) => setISODay(date, 1),
  month: (date) => set(date, { date: 1 }),
  quarter: (date) => set(date, { month: (getQuarter(date) - 1) * 3, date: 1 }),
  year: (date) => set(date, { month: 0, date: 1 }),
};

export function formatClock(
  { days, months = 0, start_of, format }: ClockValue,
  now: Date,
  timeZone?: string,
): string {
  const shifted = addMonths(wallClock(now, timeZone), months);
  const date = addDays(start_of ? START_OF[start_of](shifted) : shifted, days);
  return format.replace(FIELD, (whole, unpadded: string, letter: string) => {
    const field = FIELDS[letter];
    const text = field ? formatDate(date, field, { useAdditionalDayOfYearTokens: true }) : whole;
    return unpadded ? text.replace(/^0+(?=\d)/, '') : text;
  });
}

export function clockValues(clock: Record<string, ClockValue>, now: Date, timeZone?: string): Values {
  return Object.fromEntries(
    Object.entries(clock).map(([name, each]) => [name, formatClock(each, now, timeZone)]),
  );
}
