import { DAY_MS, HOUR_MS } from '../../shared/time.ts';
import type { JobTiming } from '../hermes/cron.ts';
import { nextRunAfter } from '../hermes/cron-schedule.ts';
import { notRunning, ON_TIME_MS, type SchedulerFacts } from './overdue.ts';
import type { Stretch } from './stretches.ts';

const MISSED_TO_OPEN = 3;
/** An hour for the clocks changing, and a little for a late start. */
const SAME_TIME_MS = HOUR_MS + ON_TIME_MS;
/** A job that runs less often has all its runs at much the same times of day. */
const OFTEN_MS = DAY_MS / 4;

function isSameTimeOfDay(a: number, b: number): boolean {
  const apart = Math.abs(a - b) % DAY_MS;
  return Math.min(apart, DAY_MS - apart) <= SAME_TIME_MS;
}

/** Whether the job has another gap between the same times of day: it kept hours, under another schedule or time zone. */
function recurs(times: readonly number[], last: number, to: number, period: number): boolean {
  if (period > OFTEN_MS) return false;
  return times.some((end, n) => {
    const start = times[n - 1] ?? end;
    const isAnother = end !== to && end - start > MISSED_TO_OPEN * period;
    return isAnother && isSameTimeOfDay(start, last) && isSameTimeOfDay(end, to);
  });
}

/**
 * The past gaps in a job's runs through which other jobs ran. `times` are its runs, oldest first. A gap like an
 * earlier one is taken for a schedule that the job had then.
 */
export function missedStretches(
  job: string,
  timing: JobTiming,
  period: number,
  times: readonly number[],
  { zone, firstRunFrom }: Pick<SchedulerFacts, 'zone' | 'firstRunFrom'>,
): Stretch[] {
  const stretches: Stretch[] = [];
  let longest = 0;
  // Gaps that the schedule itself has, in periods. Asking it about every night would be slow.
  const scheduled = new Set<number>();
  for (const [n, to] of times.entries()) {
    const last = times[n - 1] ?? to;
    if (to - last <= Math.max(MISSED_TO_OPEN * period, 1.5 * longest)) continue;
    const periods = Math.round((to - last) / period);
    if (scheduled.has(periods) || (firstRunFrom(last + period) ?? to) >= to - period) continue;
    const from = nextRunAfter(timing, last, zone) ?? to;
    if (from >= to - period) scheduled.add(periods);
    let [due, opened, missed] = [from, from, 0];
    for (; missed < MISSED_TO_OPEN; missed++) {
      opened = firstRunFrom(due) ?? to;
      if (opened >= to - ON_TIME_MS) break;
      due = nextRunAfter(timing, opened + ON_TIME_MS, zone) ?? to;
    }
    if (missed < MISSED_TO_OPEN) continue;
    if (recurs(times, last, to, period)) {
      scheduled.add(periods);
      continue;
    }
    longest = to - last;
    // A job's first run is often a trial by hand.
    if (n > 1)
      stretches.push(
        notRunning(job, from, opened, to, 'Other jobs ran and this one did not. It may have been paused'),
      );
  }
  return stretches;
}
