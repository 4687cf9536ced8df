import { addDays } from 'date-fns/addDays';
import { format } from 'date-fns/format';
import { parseISO } from 'date-fns/parseISO';
import { startOfDay } from 'date-fns/startOfDay';
import { z } from 'zod';
import { dayOf, momentOf, type Time, Window, windowStart } from './time.ts';
import { plural } from './words.ts';

/** A day alone starts at midnight UTC. */
export const Moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'Give a date, such as 2026-03-14',
});

/** The last `days` days, or from `since` up to but not including `until`. Empty is all history. */
export const DateRange = Window.extend({ since: Moment.optional(), until: Moment.optional() });
export type DateRange = z.infer<typeof DateRange>;

/** For `since <= at AND at < until`. An open end sorts before or after every time. */
export function boundsOf(range: DateRange, now: Date): { since: Time; until: Time } {
  const [given, window] = [range.since ? new Date(range.since).toISOString() : '', windowStart(range, now)];
  return {
    since: given > window ? given : window,
    until: range.until ? new Date(range.until).toISOString() : '~',
  };
}

/** The range that a link's query names. What is not a date or a number of days is left out. */
export function rangeIn(params: { get(name: string): string | null }): DateRange {
  const given = { days: Number(params.get('days')), since: params.get('since'), until: params.get('until') };
  return Object.fromEntries(
    Object.entries(given).filter(([name, value]) => DateRange.safeParse({ [name]: value }).success),
  );
}

/** Whole local days, both included, as a date field holds them. Empty is an open end. */
export interface Days {
  first: string;
  last: string;
}

export function rangeOfDays({ first, last }: Days): DateRange {
  return {
    ...(first && { since: parseISO(first).toISOString() }),
    ...(last && { until: addDays(parseISO(last), 1).toISOString() }),
  };
}

/** The days that a range touches. */
export function daysOf(range: DateRange, now: Date): Days {
  const { since } = boundsOf(range, now);
  return {
    first: since && format(new Date(since), 'yyyy-MM-dd'),
    last: range.until ? format(Date.parse(range.until) - 1, 'yyyy-MM-dd') : '',
  };
}

/** An end that is not midnight, as in a link from a chart or an incident, shows its time. */
function endInWords(moment: string, exclusive: boolean): string {
  const at = Date.parse(moment);
  if (startOfDay(at).getTime() !== at) return momentOf(at);
  return dayOf(exclusive ? at - 1 : at);
}

/** "Last 7 days", "3 Dec 2026 – 9 Dec 2026". */
export function datesInWords({ days, since, until }: DateRange): string {
  const [from, to] = [since && endInWords(since, false), until && endInWords(until, true)];
  if (from && to) return from === to ? from : `${from} – ${to}`;
  if (from || to) return from ? `From ${from}` : `Up to ${to}`;
  if (days === undefined) return 'All time';
  return days === 1 ? 'Last 24 hours' : `Last ${plural(days, 'day')}`;
}
