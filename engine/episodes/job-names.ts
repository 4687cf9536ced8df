import { Refusal } from '../../shared/reason.ts';
import { readCronJobs } from '../hermes/cron.ts';
import { maskedJobName } from '../hermes/cron-name.ts';
import { readStateDb } from '../hermes/state-db.ts';
import type { Desk } from '../store/desk.ts';

export function saveJobName({ store }: Desk, job: string, name: string, when?: 'if unnamed'): void {
  store
    .sql(`INSERT OR ${when ? 'IGNORE' : 'REPLACE'} INTO job_names VALUES (?, ?)`)
    .run(job, maskedJobName(name));
}

/** A job that was removed before the desk first looked has its name only in its sessions. */
export function nameFromSession(desk: Desk, job: string, session: string): void {
  if (desk.store.sql('SELECT 1 FROM job_names WHERE job = ?').get(job)) return;
  try {
    const name = readStateDb(desk.home.path, (state) => state.jobNameIn(session));
    if (name) saveJobName(desk, job, name);
  } catch (error) {
    // Reading history reports what is wrong with the database.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Every job's name by its id, masked. A removed job keeps the last name that it had. */
export function jobNames(desk: Desk): Map<string, string> {
  return new Map([
    ...desk.store.sql<[string, string]>('SELECT job, name FROM job_names').raw().all(),
    ...readCronJobs(desk.home.path).jobs.map(({ id, name }) => [id, name] as const),
  ]);
}

/** A removed job's name goes with the last of its runs. */
export function dropNameIfUnused({ store, home }: Desk, job: string): void {
  if (readCronJobs(home.path, job).jobs.length > 0) return;
  store
    .sql(
      `DELETE FROM job_names WHERE job = @job AND NOT EXISTS (SELECT 1 FROM episode_rows WHERE cron_job = @job)
       AND NOT EXISTS (SELECT 1 FROM cron_entries WHERE job = @job AND NOT forgotten)`,
    )
    .run({ job });
}
