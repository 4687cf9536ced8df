import { type CronJob, hasJobsFile, readCronJobs, unlistedJob } from '../hermes/cron.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { listSubjects } from '../versions/subjects.ts';

const CURSOR = 'jobs:definitions';

/** Why `jobs.json` gives no job at all, in which case Hermes runs none. */
export function whyNoJobs(desk: Desk): string | undefined {
  const { jobs, problems } = readCronJobs(desk.home.path);
  return jobs.length === 0 ? problems[0]?.message : undefined;
}

/** Hermes keeps `jobs.json` when its last job goes. A home that was never seen with one is a copy, and says nothing of removals. */
export const lacksJobList = (desk: Desk): boolean =>
  !hasJobsFile(desk.home.path) && listSubjects(desk, 'job').length === 0;

/** The jobs by id. While `jobs.json` cannot be read they are as they last were: neither removed, nor well again. */
export function knownJobs(desk: Desk): Map<string, CronJob> {
  const { jobs, problems } = readCronJobs(desk.home.path);
  const kept = jobs.length === 0 && problems.length > 0 ? (readCursor(desk, CURSOR) ?? '[]') : '[]';
  const earlier = (JSON.parse(kept) as CronJob[]).map((job) => ({ ...unlistedJob(job.id), ...job }));
  return new Map([...jobs, ...earlier].map((job) => [job.id, job]));
}

/** Keeps when and whether each job runs, and none of its text. */
export function keepJobs(desk: Desk, jobs: Iterable<CronJob>): void {
  const kept = [...jobs].map((job) => {
    const { id, timing, schedule, no_agent, enabled, state, repeat, paused_at, next_run_at, last_run_at } =
      job;
    const script = job.script && 'script';
    const deliver = job.deliver.replace(/:.*/, '');
    return {
      id,
      timing,
      schedule,
      no_agent,
      enabled,
      state,
      repeat,
      paused_at,
      next_run_at,
      last_run_at,
      script,
      deliver,
    };
  });
  writeCursor(desk, CURSOR, JSON.stringify(kept));
}

/** Whether Hermes has run it for the last time. */
export function isFinished({ state, repeat, timing, next_run_at, last_run_at }: CronJob): boolean {
  if (state === 'completed' || (repeat.times && repeat.completed >= repeat.times)) return true;
  return timing?.kind === 'once' && last_run_at !== null && (next_run_at ?? 0) <= last_run_at;
}

export const isActive = (job: CronJob): boolean => job.enabled && job.state !== 'paused' && !isFinished(job);
