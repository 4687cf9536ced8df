import type { CronJob } from '../../../hermes/cron.ts';
import type { Desk } from '../../../store/desk.ts';
import type { JobHistory } from '../jobs/mine-job.ts';
import { patternDigest } from './identity.ts';
import { bucketName, enqueue } from './partitions.ts';

/** A job with fewer runs than this is quick to mine, and still learning. */
const MANY_RUNS = 100;
/** Ten minutes for the longest history. */
const REST_MS_PER_RUN = 200;

/** What mining takes from jobs.json. Hermes writes the rest anew after every run. */
function definitionOf(job: CronJob | undefined): string {
  if (!job) return '';
  const { id, name, prompt, skills, script, no_agent, schedule, enabled, workdir } = job;
  return patternDigest({ id, name, prompt, skills, script, no_agent, schedule, enabled, workdir });
}

export function noteMinedJob(desk: Desk, id: string, job: CronJob | undefined, history?: JobHistory): void {
  const runs = history?.runs.length ?? 0;
  desk.store
    .sql('INSERT OR REPLACE INTO mined_jobs VALUES (?, ?, ?, ?)')
    .run(id, definitionOf(job), desk.now().getTime(), runs < MANY_RUNS ? 0 : runs * REST_MS_PER_RUN);
}

/** Whether a window may leave the job's newest runs for later. A command never does. */
export function isThrottled(desk: Desk, job: string): boolean {
  const resting = desk.store.sql('SELECT 1 FROM mined_jobs WHERE job = ? AND abs(? - at) < rest_ms');
  return resting.get(job, desk.now().getTime()) !== undefined;
}

/** Has the job mined again at once: more has changed than that it ran. */
export function wakeJob(desk: Desk, job: string): void {
  desk.store.sql('UPDATE mined_jobs SET rest_ms = 0 WHERE job = ?').run(job);
  enqueue(desk, { bucket: bucketName({ job }), lead: '' });
}

/** Wakes the jobs that were edited, removed or brought back since they were mined. */
export function wakeChangedJobs(desk: Desk, find: (id: string) => CronJob | undefined): void {
  const mined = desk.store.sql<{ job: string; definition: string }>('SELECT job, definition FROM mined_jobs');
  for (const { job, definition } of mined.all())
    if (definitionOf(find(job)) !== definition) wakeJob(desk, job);
}

/** Has everything that gave a candidate or a reason mined again at once. */
export function wakeAll({ store }: Desk): void {
  store.db.exec(
    `INSERT OR IGNORE INTO mining_queue
       SELECT bucket, lead FROM candidates UNION SELECT bucket, lead FROM partitions WHERE not_offered <> '[]';
     UPDATE mined_jobs SET rest_ms = 0`,
  );
}
