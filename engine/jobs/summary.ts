import type { Job, RunStatus } from '../../shared/job.ts';
import { HOUR_MS } from '../../shared/time.ts';
import { median } from '../confidence/statistics.ts';
import type { CronJob } from '../hermes/cron.ts';
import { runsAfter } from '../hermes/cron-schedule.ts';
import type { Desk } from '../store/desk.ts';
import { type Effort, idleRuns } from './idle.ts';
import { missedStretches } from './missed.ts';
import { wasScheduledThrough } from './pauses.ts';
import { BAD_RUNS_TO_OPEN, type JudgedRun, type Stretch, stretchesIn } from './stretches.ts';
import { borneOut } from './suspicions.ts';

/** A day, less the hour that the clocks may take from it. */
const DAILY_MS = 23 * HOUR_MS;
const SAMPLED_RUNS = 8;

export const BAD_RUN = "status NOT IN ('ok', 'unknown')";

export type JobTotals = Pick<
  Job,
  | 'runs'
  | 'bad_runs'
  | 'unanswered_runs'
  | 'silent_runs'
  | 'total_calls'
  | 'total_tokens'
  | 'total_cost_usd'
  | 'silent_tokens'
  | 'silent_cost_usd'
>;

const TOTALS = `SELECT count(*) AS runs, count(*) FILTER (WHERE ${BAD_RUN}) AS bad_runs,
    count(*) FILTER (WHERE status = 'no_reply') AS unanswered_runs, count(*) FILTER (WHERE silent) AS silent_runs,
    total(calls) AS total_calls, total(tokens) AS total_tokens, sum(cost_usd) AS total_cost_usd,
    total(tokens) FILTER (WHERE silent) AS silent_tokens, sum(cost_usd) FILTER (WHERE silent) AS silent_cost_usd
  FROM judged_runs WHERE job = ?`;

/** Rows are read as arrays, which is quicker for a job with ten thousand runs. */
type Row = [
  at: number,
  id: string,
  episode_id: string | null,
  status: RunStatus,
  status_alone: RunStatus,
  cause: string | null,
  silent: number,
  answered: number,
  delivered: number,
  worked: number | null,
  prompt: number | null,
  model: string | null,
  undelivered: string | null,
];

/** A job's runs, oldest first. Those that prove idle or failed, or no longer do, are marked so. */
function settledRuns({ store }: Desk, job: string): JudgedRun[] {
  const runs = store
    .sql<Row>(
      `SELECT at, id, episode_id, status, status_alone, cause, silent, answered, delivered, worked, prompt, model, undelivered
       FROM judged_runs WHERE job = ? ORDER BY at, id`,
    )
    .raw()
    .all(job)
    .map((row): JudgedRun & Effort & { id: string; alone: RunStatus } => ({
      at: row[0],
      id: row[1],
      episode_id: row[2],
      status: row[3],
      alone: row[4],
      cause: row[5],
      silent: row[6] === 1,
      answered: row[7] === 1,
      delivered: row[8] === 1,
      worked: row[9] === null ? null : row[9] === 1,
      prompt: row[10],
      model: row[11],
      undelivered: row[12],
    }));
  const idle = idleRuns(runs);
  const failed = borneOut(runs);
  for (const run of runs) {
    const status = failed.has(run) ? 'error' : idle.has(run) ? 'idle' : run.alone;
    if (status === run.status) continue;
    run.status = status;
    store
      .sql('UPDATE judged_runs SET status = ? WHERE job = ? AND at = ? AND id = ?')
      .run(status, job, run.at, run.id);
  }
  return runs;
}

const usualGap = (times: number[]): number => median(times.slice(1).map((at, n) => at - (times[n] ?? at)));

export function firstRunFrom({ store }: Desk, at: number): number | null {
  return store.sql<number | null>('SELECT min(at) FROM judged_runs WHERE at >= ?').pluck().get(at) ?? null;
}

/** What a summary takes from the job's definition, so that it is made again when that changes. */
export const basisOf = (job: CronJob | undefined, zone: string | undefined): string =>
  JSON.stringify([job?.timing, Boolean(job?.script), zone]);

/** Whether the runs from a time on, and the one before, all went well and on time: they then change no stretch. */
function isUneventful({ store }: Desk, job: string, from: number, period: number): boolean {
  const runs = store
    .sql<{ at: number; plain: number; running: number }>(
      `SELECT at, status = 'ok' AND worked IS NOT 0 AS plain, status = 'unknown' AND NOT answered AS running
       FROM judged_runs WHERE job = @job AND at >= (SELECT max(at) FROM judged_runs WHERE job = @job AND at < @from)
       ORDER BY at`,
    )
    .all({ job, from });
  const reaches = store.sql(
    `SELECT 1 FROM job_summaries, json_each(stretches) WHERE job = ? AND coalesce(value ->> 'to' >= ?, 1)`,
  );
  return (
    runs[0]?.plain === 1 &&
    runs.every(
      ({ at, plain, running }, n) => (plain || running) && at - (runs[n - 1]?.at ?? at) <= 2 * period,
    ) &&
    !reaches.get(job, from)
  );
}

function findStretches(
  desk: Desk,
  id: string,
  job: CronJob | undefined,
  zone: string | undefined,
  scheduled: number,
): void {
  const runs = settledRuns(desk, id);
  const times = runs.map(({ at }) => at);
  const period = job?.timing ? scheduled : usualGap(times);
  const stretches: Stretch[] = stretchesIn(id, runs, period >= DAILY_MS ? 1 : BAD_RUNS_TO_OPEN);
  // A run that a script spared the model has no session, and Hermes soon deletes its other traces.
  if (job?.timing && period > 0 && !job.script)
    stretches.push(
      ...missedStretches(id, job.timing, period, times, {
        zone,
        firstRunFrom: (at) => firstRunFrom(desk, at),
      }).filter((gap) => wasScheduledThrough(desk, gap)),
    );
  const wellSince = stretches.reduce((latest, { to }) => Math.max(latest, to ?? 0), times[0] ?? 0);
  desk.store
    .sql('UPDATE job_summaries SET basis = ?, well_since = ?, stretches = ? WHERE job = ?')
    .run(basisOf(job, zone), wellSince, JSON.stringify(stretches), id);
}

/** Takes a job's judged runs from a time on into its totals and stretches. Call it in a transaction. */
export function summariseJob(
  desk: Desk,
  id: string,
  from: number,
  job: CronJob | undefined,
  zone: string | undefined,
): void {
  const { store } = desk;
  const period = job?.timing ? usualGap(runsAfter(job.timing, desk.now().getTime(), zone, SAMPLED_RUNS)) : 0;
  if (!isUneventful(desk, id, from, period)) findStretches(desk, id, job, zone, period);
  const totals = store.sql<JobTotals>(TOTALS).get(id);
  if (totals?.runs)
    store
      .sql('UPDATE job_summaries SET unsummarised_from = NULL, totals = ? WHERE job = ?')
      .run(JSON.stringify(totals), id);
  else store.sql('DELETE FROM job_summaries WHERE job = ?').run(id);
}
