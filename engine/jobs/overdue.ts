import { HOUR_MS, momentOf } from '../../shared/time.ts';
import type { CronJob } from '../hermes/cron.ts';
import { graceOf, nextRunAfter } from '../hermes/cron-schedule.ts';
import { isFresh, type Ticker } from '../hermes/cron-ticker.ts';
import { causeLine } from '../outcomes/cause-line.ts';
import type { Stretch } from './stretches.ts';

/** Hermes calls a run on time for this long, since a busy tick starts its jobs late. */
export const ON_TIME_MS = 300_000;
/** A script may take an hour, and the model has no limit while it is busy. */
const STUCK_MS = 2 * HOUR_MS;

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
  /** When a job was last resumed; 0 if never. */
  resumed(job: string): number;
}

export interface LastRun {
  at: number;
  running: boolean;
}

export const notRunning = (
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
  if (heartbeat !== null && !isFresh(heartbeat, now) && heartbeat >= (lastRun ?? 0) - ON_TIME_MS)
    return `Hermes's scheduler stopped on ${momentOf(heartbeat)}. Jobs run only while its gateway does`;
  if (error && isFresh(heartbeat, now) && !isFresh(last_success, now))
    return `Hermes's scheduler fails with “${causeLine(error) ?? error}”`;
  if ((lastRun ?? 0) >= due) return null;
  if (isFresh(heartbeat, now)) return "Hermes's scheduler is running, but starts no job";
  return `No job has run${lastRun === null ? '' : ` since ${momentOf(lastRun)}`}. Jobs run only while Hermes's gateway does`;
}

/** While a run lasts, Hermes skips the job and moves `next_run_at` on. This is when one that never ends holds it up. */
function heldUpAt({ id, timing }: CronJob, last: LastRun | undefined, world: SchedulerFacts): number | null {
  if (!last?.running || !timing) return null;
  const since = Math.max(last.at, world.resumed(id));
  return Math.max(since + STUCK_MS, nextRunAfter(timing, since, world.zone) ?? 0);
}

/**
 * The stretch of a job that is switched on and overdue now. Its grace counts from waking, unless it is `known` to
 * have been overdue before the sleep.
 */
export function overdue(
  job: CronJob,
  last: LastRun | undefined,
  world: SchedulerFacts,
  known?: Stretch,
): Stretch | null {
  const { now, zone } = world;
  const next = dueAt(job, last?.at ?? null, zone);
  if (next === null) {
    // Hermes gives a job that was written by hand its first time at the next tick.
    if (job.timing && (job.timing.kind === 'once' || nextRunAfter(job.timing, now, zone) !== null))
      return null;
    const since = last?.at ?? job.last_run_at ?? job.created_at ?? known?.from ?? now;
    const cause = job.schedule
      ? `Hermes cannot work out a next run from the schedule “${job.schedule}”`
      : 'It has no schedule that Hermes can read';
    return notRunning(job.id, since, since, null, cause);
  }
  const due = Math.min(next, heldUpAt(job, last, world) ?? next);
  if (due >= now) return null;
  const grace = Math.max(ON_TIME_MS, job.timing ? graceOf(job.timing, now, zone) : 0);
  if (known?.from !== due) {
    // Another job's run shows the machine awake then. Without one, it may have slept until it was last seen to wake.
    const witness = world.firstRunFrom(due);
    const awake = witness ?? Math.max(due, world.woke ?? 0);
    const isSettled = now > Math.max(world.booted, world.woke ?? 0) + ON_TIME_MS;
    if (now <= awake + grace || !isSettled) return null;
    // From 0.21, a run that fell due during a pause is still due after it, and starts at the next tick.
    if (isFresh(world.ticker.heartbeat, now) && now <= world.resumed(job.id) + ON_TIME_MS) return null;
  }
  const isStuck = last !== undefined && due < next && next + ON_TIME_MS > now;
  const stopped = isStuck ? null : whyStopped(world, due);
  const cause = isStuck
    ? `Its run of ${momentOf(last.at)} has not ended, and Hermes starts no other until it does. Restart the gateway`
    : (stopped ?? 'Hermes has not started it, though other jobs have run since');
  const { opened, first_cause } = known?.from === due ? known : { opened: due + grace, first_cause: stopped };
  return { ...notRunning(job.id, due, opened, null, cause), first_cause };
}
