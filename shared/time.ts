import { format } from 'date-fns/format';
import { z } from 'zod';

/** ISO 8601 in UTC, as `Date.toISOString` writes it, so times sort as text. */
export const Time = z.string();
export type Time = string;

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

/** A report's window: the last `days` days, or all history. */
export const Window = z.object({ days: z.number().positive().max(100_000).optional() });
export type Window = z.infer<typeof Window>;

/** The earliest time inside a window; the empty string sorts before every time. */
export function windowStart({ days }: Window, now: Date): Time {
  return days === undefined ? '' : new Date(now.getTime() - days * DAY_MS).toISOString();
}

/** "3 Dec 2026", in the local zone: the one way that a day is written for people. */
export function dayOf(at: number | string): string {
  return format(new Date(at), 'd MMM y');
}

/** "3 Dec 2026, 07:05", in the local zone. */
export function momentOf(at: number | string): string {
  return `${dayOf(at)}, ${format(new Date(at), 'HH:mm')}`;
}
