import { TZDate, tz } from '@date-fns/tz';
import { format, isValid, parseISO } from 'date-fns';
import { Refusal } from '../../shared/reason.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { cronJobOf, type JobTiming } from './cron.ts';
import { knownZone, nextRunAfter } from './cron-schedule.ts';
import { namedTimeZone } from './time-zone.ts';
import type { Mapping } from './yaml.ts';

/** The time now, and the zone in which Hermes reads schedules and writes times. */
export interface HermesClock {
  now: number;
  zone: string;
}

export const hermesClock = (homePath: string, now: Date): HermesClock => ({
  now: now.getTime(),
  zone: knownZone(namedTimeZone(homePath)) ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
});

/** Hermes takes a next run with another offset than its own for a change of time zone, and moves it. */
export const hermesTime = (at: number, { zone }: HermesClock): string =>
  format(new TZDate(at, zone), "yyyy-MM-dd'T'HH:mm:ssxxx");

const ONE_SHOT_GRACE_MS = 2 * MINUTE_MS;
const MINUTES_IN: Record<string, number> = { m: 1, h: 60, d: 1440 };
const DURATION = /^(?:(every|in) )?(\d{0,6}) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?)$/i;
const NAMES = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)\b/gi;
const FORMS =
  'Give "every 30m", "weekdays at 9am", five cron fields such as "0 7 * * 1-5", "in 2h", or "2030-02-03 14:00".';

const bad = (text: string, why: string): Refusal => new Refusal('bad_schedule', `"${text}" ${why}`);

const once = (run_at: string): Mapping => ({
  kind: 'once',
  run_at,
  display: `once at ${run_at.slice(0, 16).replace('T', ' ')}`,
});

/** A stored schedule as it would be typed. One that Hermes cannot use, such as a bare string, is marked so. */
export function scheduleText(schedule: unknown): unknown {
  const timing = timingOf(schedule);
  if (!timing) return { unusable: schedule ?? null };
  if (timing.kind === 'once') return (schedule as Mapping).run_at;
  return timing.kind === 'cron' ? timing.expr : `every ${timing.minutes}m`;
}

export const timingOf = (schedule: unknown): JobTiming | null =>
  cronJobOf({ id: 'any', schedule })?.timing ?? null;

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const SETS_OF_DAYS = new Map([
  ['day', '*'],
  ['daily', '*'],
  ['weekday', '1-5'],
  ['weekend', '0,6'],
]);
const DAYS_AND_TIME = /^(?:every )?([a-z, ]+?)(?: at)? (\d\d?)(?::([0-5]\d))? ?([ap]m)?$/;

/** The cron expression for "every day at 9am" or "mon, thu 17:30". */
function expressionOf(words: string): string | undefined {
  const [, names, hours, minutes = 0, half] = DAYS_AND_TIME.exec(words.toLowerCase()) ?? [];
  if (!names || (half && !/^(0?[1-9]|1[0-2])$/.test(hours ?? ''))) return undefined;
  const days = (names.match(/\b(?!and\b)\w+/g) ?? [''])
    .map((name) => name.replace(/s$/, ''))
    .map(
      (name) =>
        SETS_OF_DAYS.get(name) ?? WEEKDAYS.findIndex((day) => name.length > 2 && day.startsWith(name)),
    );
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  return days.includes(-1) ? undefined : `${Number(minutes)} ${hour} * * ${days.join()}`;
}

/** A typed schedule in Hermes's own fields. Only its form is checked, since any that Hermes once held may be restored. */
export function storedSchedule(typed: string, clock: HermesClock): Mapping {
  const text = typed.trim();
  const [, word, count, unit] = DURATION.exec(text.replace(/\s+/g, ' ')) ?? [];
  if (unit) {
    const minutes = Number(count || 1) * (MINUTES_IN[unit.charAt(0).toLowerCase()] ?? 1);
    // Hermes 0.19 runs a bare duration once, and later releases repeat it.
    if (!word) throw bad(text, `could mean two things. Say "every ${text}", or "in ${text}" to run it once.`);
    if (minutes === 0) throw bad(text, 'is too short: the least is a minute.');
    return word.toLowerCase() === 'in'
      ? once(hermesTime(clock.now + minutes * MINUTE_MS, clock))
      : { kind: 'interval', minutes, display: `every ${minutes}m` };
  }
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    const at = parseISO(text, { in: tz(clock.zone) });
    if (!isValid(at)) throw bad(text, `is not a date and time. ${FORMS}`);
    return once(/T.*[+-]\d\d:\d\d$/.test(text) ? text : hermesTime(at.getTime(), clock));
  }
  const expr = expressionOf(text.replace(/\s+/g, ' ')) ?? text;
  if (expr.split(/\s+/).length < 5) throw bad(text, `is not a schedule. ${FORMS}`);
  return { kind: 'cron', expr, display: expr };
}

/** Null for a one-shot whose time has passed, and for a schedule that gives no time. */
export function runAfter(timing: JobTiming | null, after: number, zone: string): number | null {
  if (timing?.kind !== 'once') return timing && nextRunAfter(timing, after, zone);
  return timing.run_at >= after - ONE_SHOT_GRACE_MS ? timing.run_at : null;
}

/** The first three runs of a typed schedule. One that would never run is refused. */
export function firstRuns(typed: string, clock: HermesClock): number[] {
  const timing = timingOf(storedSchedule(typed, clock));
  // The two cron libraries differ over a sixth field, and over L, W, # and ?.
  if (timing?.kind === 'cron' && !/^([\d*,/-]+\s+){4}[\d*,/-]+$/.test(timing.expr.replace(NAMES, '1')))
    throw bad(timing.expr, `is not a schedule. ${FORMS}`);
  const first = runAfter(timing, clock.now, clock.zone);
  if (first === null)
    throw bad(
      typed.trim(),
      timing?.kind === 'once'
        ? 'is in the past.'
        : 'would never run. The fields are minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday (0-7).',
    );
  const runs = [first];
  while (timing?.kind !== 'once' && runs.length < 3) {
    const next = runAfter(timing, runs.at(-1) ?? first, clock.zone);
    if (next === null) break;
    runs.push(next);
  }
  return runs;
}
