import { momentOf } from '../../shared/time.ts';
import type { CronJob, JobTiming } from '../hermes/cron.ts';
import { graceOf, nextRunAfter } from '../hermes/cron-schedule.ts';
import type { Ticker } from '../hermes/cron-ticker.ts';
import { causeLine } from '../outcomes/cause-line.ts';
import type { Stretch } from './stretches.ts';

/** Hermes calls a run on time for this long, since a busy tick starts its jobs late. */
const ON_TIME_MS = 300_000;
/** Hermes's own limit for a heartbeat. */
const STALE_HEARTBEAT_MS = 200_000;
const MISSED_TO_OPEN = 3;

/** What is known of the machine and of Hermes's scheduler. Times are in milliseconds. */
export interface SchedulerFacts {
  now: number;
  zone: string | undefined;
  booted: number;
  /** When the machine last woke from sleep, if the desk saw it. */
  woke: number | null;
  ticker: Ticker;
  /** The latest run of any job. */
  lastRun: number | null;
  /** The first run of any job at or after a time. */
  firstRunFrom(at: number): number | null;
}

const notRunning = (
  job: string,
  from: number,
  opened: number,
  to: number | null,
  cause: string,
): Stretch => ({
  job,
  kind: 'not_running',
  after: null,
  from,
  opened,
  last: from,
  to,
  runs: 0,
  cause,
  first_cause: null,
  model: null,
  episode_id: null,
});

/** When a job that is switched on is next to run. Hermes moves `next_run_at` on before each run, if it can write. */
export function dueAt(job: CronJob, lastRun: number | null, zone: string | undefined): number | null {
  const { timing, next_run_at, last_run_at, created_at } = job;
  if (next_run_at !== null && next_run_at > (lastRun ?? 0)) return next_run_at;
  const ran = Math.max(lastRun ?? 0, last_run_at ?? 0) || null;
  if (timing?.kind === 'once') return ran === null ? timing.run_at : null;
  const since = ran ?? created_at;
  return timing && since !== null ? nextRunAfter(timing, since, zone) : null;
}

/** Why no job runs; null if others do. */
function whyStopped({ now, ticker, lastRun }: SchedulerFacts, due: number): string | null {
  const { heartbeat, last_success, error } = ticker;
  const isFresh = (at: number | null): boolean => at !== null && now - at <= STALE_HEARTBEAT_MS;
  if (heartbeat !== null && !isFresh(heartbeat) && heartbeat >= (lastRun ?? 0) - ON_TIME_MS)
    return `Hermes's scheduler stopped on ${momentOf(heartbeat)}. Jobs run only while its gateway does`;
  if (error && isFresh(heartbeat) && !isFresh(last_success))
    return `Hermes's scheduler fails with “${causeLine(error) ?? error}”`;
  if ((lastRun ?? 0) >= due) return null;
  if (isFresh(heartbeat)) return "Hermes's scheduler is running, but starts no job";
  return `No job has run${lastRun === null ? '' : ` since ${momentOf(lastRun)}`}. Jobs run only while Hermes's gateway does`;
}

/**
 * The stretch of a job that is switched on and overdue now. Its grace counts from waking, unless it is `known` to
 * have been overdue before the sleep.
 */
export function overdue(
  job: CronJob,
  lastRun: number | null,
  world: SchedulerFacts,
  known?: Stretch,
): Stretch | null {
  const { now, zone } = world;
  const due = dueAt(job, lastRun, zone);
  if (due === null) {
    const since = lastRun ?? job.last_run_at ?? job.created_at;
    const recurs = job.timing?.kind !== 'once' && since !== null;
    const cause = `Hermes cannot work out a next run from the schedule “${job.schedule}”`;
    return recurs ? notRunning(job.id, since, since, null, cause) : null;
  }
  if (due >= now) return null;
  const grace = Math.max(ON_TIME_MS, job.timing ? graceOf(job.timing, now, zone) : 0);
  if (known?.from !== due) {
    // Another job's run shows the machine awake then. Without one, it may have slept until it was last seen to wake.
    const witness = world.firstRunFrom(due);
    const awake = witness ?? Math.max(due, world.woke ?? 0);
    const isSettled = now > Math.max(world.booted, world.woke ?? 0) + ON_TIME_MS;
    if (now <= awake + grace || !isSettled) return null;
  }
  const stopped = whyStopped(world, due);
  const cause = stopped ?? 'Hermes has not started it, though other jobs have run since';
  const { opened, first_cause } = known?.from === due ? known : { opened: due + grace, first_cause: stopped };
  return { ...notRunning(job.id, due, opened, null, cause), first_cause };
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
    longest = to - last;
    // A job's first run is often a trial by hand.
    if (n > 1)
      stretches.push(
        notRunning(job, from, opened, to, 'Other jobs ran and this one did not. It may have been paused'),
      );
  }
  return stretches;
}
