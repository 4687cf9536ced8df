import type { ClockValue } from '../../../shared/reflex/steps.ts';
import type { Values } from '../../../shared/reflex/template.ts';
import { DAY_MS } from '../../../shared/time.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const two = (n: number): string => String(n).padStart(2, '0');

/** ISO weeks belong to the year of their Thursday. */
const thursday = (d: Date): Date => new Date(d.getTime() + (4 - (d.getUTCDay() || 7)) * DAY_MS);
const dayOfYear = (d: Date): number =>
  Math.floor((d.getTime() - Date.UTC(d.getUTCFullYear(), 0, 0)) / DAY_MS);

/** Each reads a date whose UTC fields hold the wall clock. */
const FIELDS: Record<string, (d: Date) => string> = {
  Y: (d) => String(d.getUTCFullYear()),
  y: (d) => two(d.getUTCFullYear() % 100),
  m: (d) => two(d.getUTCMonth() + 1),
  q: (d) => String(Math.floor(d.getUTCMonth() / 3) + 1),
  d: (d) => two(d.getUTCDate()),
  H: (d) => two(d.getUTCHours()),
  M: (d) => two(d.getUTCMinutes()),
  S: (d) => two(d.getUTCSeconds()),
  F: (d) => d.toISOString().slice(0, 10),
  B: (d) => MONTHS[d.getUTCMonth()] ?? '',
  b: (d) => MONTHS[d.getUTCMonth()]?.slice(0, 3) ?? '',
  A: (d) => DAYS[d.getUTCDay()] ?? '',
  a: (d) => DAYS[d.getUTCDay()]?.slice(0, 3) ?? '',
  j: (d) => String(dayOfYear(d)).padStart(3, '0'),
  G: (d) => String(thursday(d).getUTCFullYear()),
  V: (d) => two(Math.ceil(dayOfYear(thursday(d)) / 7)),
  '%': () => '%',
};

const FIELD = /%(-?)(.?)/gs;

export function unknownClockFields(format: string): string[] {
  return [...format.matchAll(FIELD)].filter(([, , letter = '']) => !FIELDS[letter]).map(([whole]) => whole);
}

const zones = new Map<string, Intl.DateTimeFormat | null>();

/** Making one costs far more than using it. Swedish dates are written as ISO's are. */
function formatterFor(timeZone: string): Intl.DateTimeFormat | null {
  if (!zones.has(timeZone)) {
    try {
      zones.set(
        timeZone,
        new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' }),
      );
    } catch {
      zones.set(timeZone, null);
    }
  }
  return zones.get(timeZone) ?? null;
}

export const isTimeZone = (name: string): boolean => formatterFor(name) !== null;

/** A date whose UTC fields hold what a clock on the wall shows. */
export function wallClock(now: Date, timeZone?: string): Date {
  const formatter = timeZone && formatterFor(timeZone);
  if (!formatter) return new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return new Date(`${formatter.format(now).replace(' ', 'T')}Z`);
}

const TO_START: Record<NonNullable<ClockValue['start_of']>, (d: Date) => number> = {
  week: (d) => d.setUTCDate(d.getUTCDate() - ((d.getUTCDay() + 6) % 7)),
  month: (d) => d.setUTCDate(1),
  quarter: (d) => d.setUTCMonth(d.getUTCMonth() - (d.getUTCMonth() % 3), 1),
  year: (d) => d.setUTCMonth(0, 1),
};

export function formatClock(
  { days, months = 0, start_of, format }: ClockValue,
  now: Date,
  timeZone?: string,
): string {
  const date = wallClock(now, timeZone);
  const lastDay = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months + 1, 0)).getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months, Math.min(date.getUTCDate(), lastDay));
  if (start_of) TO_START[start_of](date);
  date.setUTCDate(date.getUTCDate() + days);
  return format.replace(FIELD, (whole, unpadded: string, letter: string) => {
    const text = FIELDS[letter]?.(date) ?? whole;
    return unpadded ? text.replace(/^0+(?=\d)/, '') : text;
  });
}

export function clockValues(clock: Record<string, ClockValue>, now: Date, timeZone?: string): Values {
  return Object.fromEntries(
    Object.entries(clock).map(([name, each]) => [name, formatClock(each, now, timeZone)]),
  );
}
