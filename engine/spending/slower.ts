import { plural } from '../../shared/words.ts';
import type { JobTiming } from '../hermes/cron.ts';

/** In minutes. Each divides an hour or a day. */
const PERIODS = [2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720];
/** News should still be met within a small part of the time between two pieces of it. */
const RUNS_PER_CHANGE = 4;
const MOST_SLOWING = 6;
const LEEWAY = 1.5;
/** An interval counts from the end of a run, and to the next tick. */
const RUN_MINUTES = 3;

const inWords = (minutes: number): string =>
  minutes < 60
    ? `every ${minutes} minutes`
    : `every ${minutes === 60 ? 'hour' : plural(minutes / 60, 'hour')}`;

/** The period of an expression that repeats within the hour, or by the hour all day. */
function periodOf([minute = '', hour = '']: string[]): number | null {
  const step = (field: string): number | null => {
    const [all, every = 1] = /^\*(?:\/(\d+))?$/.exec(field) ?? [];
    return all ? Number(every) : null;
  };
  const hours = /^\d+$/.test(minute) ? step(hour) : null;
  return hours ? hours * 60 : step(minute);
}

/** A slower schedule that keeps to the same hours and days; null where there is no plain one, or where runs `gap`
 * minutes apart say nothing of this schedule, because it has been changed or a script skips most of them. */
export function slowerSchedule(
  timing: JobTiming,
  runsPerChange: number,
  gap: number,
): { schedule: string; words: string } | null {
  if (timing.kind === 'once') return null;
  const fields = timing.kind === 'cron' ? timing.expr.trim().split(/\s+/) : null;
  const now = timing.kind === 'interval' ? timing.minutes : fields?.length === 5 && periodOf(fields);
  if (!now || now > gap * LEEWAY || gap > now * LEEWAY + RUN_MINUTES) return null;
  const [minute = '', hour = '', ...days] = fields ?? [];
  const longest = Math.min(
    now * Math.min(MOST_SLOWING, runsPerChange / RUNS_PER_CHANGE),
    fields && hour !== '*' && now < 60 ? 60 : Number.POSITIVE_INFINITY,
  );
  const next = PERIODS.findLast((period) => period >= 2 * now && period <= longest);
  if (!next) return null;
  const words = inWords(next);
  if (!fields) return { schedule: `every ${next}m`, words };
  const at = /^\d+$/.test(minute) ? minute : '0';
  const start = next < 60 ? [`*/${next}`, hour] : [at, next === 60 ? hour : `*/${next / 60}`];
  return { schedule: [...start, ...days].join(' '), words };
}
