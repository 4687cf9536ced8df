import { addDays } from 'date-fns/addDays';
import { lightFormat } from 'date-fns/lightFormat';
import { startOfDay } from 'date-fns/startOfDay';
import type { JobDetail, RunsPage, RunsQuery } from '../../shared/contract/jobs.ts';
import { groupBy } from '../../shared/group-by.ts';
import {
  type Health,
  type Incident,
  isTrouble,
  type Job,
  type JobDay,
  type JobRun,
} from '../../shared/job.ts';
import { Refusal } from '../../shared/reason.ts';
import { DAY_MS, dayOf } from '../../shared/time.ts';
import { timeOf } from '../confidence/use.ts';
import { jobNames } from '../episodes/job-names.ts';
import type { CronJob } from '../hermes/cron.ts';
import { nextRunAfter, runsAfter } from '../hermes/cron-schedule.ts';
import { namedTimeZone } from '../hermes/time-zone.ts';
import { excerpt } from '../outcomes/command.ts';
import type { Desk } from '../store/desk.ts';
import { maskSecrets } from '../text/secrets.ts';
import { incidentCause } from './incidents.ts';
import { dueAt } from './overdue.ts';
import { type RunRecord, runReport } from './records/runs.ts';
import { isActive, isFinished, knownJobs } from './standing.ts';
import type { Stretch } from './stretches.ts';
import { BAD_RUN, type JobTotals } from './summary.ts';

const RECENT_RUNS = 30;
const FLAPPING_SHARE = 0.2;
const REPORT_LENGTH = 300;

const NO_RUNS: JobTotals = {
  runs: 0,
  bad_runs: 0,
  unanswered_runs: 0,
  silent_runs: 0,
  total_calls: 0,
  total_tokens: 0,
  total_cost_usd: null,
  silent_tokens: 0,
  silent_cost_usd: null,
};

/** The open ones first, then newest first. */
export function listIncidents(
  { store }: Desk,
  { open, job }: { open?: boolean; job?: string } = {},
): Incident[] {
  return store
    .sql<string>(
      `SELECT incident FROM incidents
       WHERE (NOT @open OR ended IS NULL) AND (@job IS NULL OR @job IN (SELECT value FROM json_each(incident, '$.jobs')))
       ORDER BY ended IS NOT NULL, began DESC, id`,
    )
    .pluck()
    .all({ open: Number(open ?? false), job: job ?? null })
    .map((text) => JSON.parse(text) as Incident);
}

export type OpenStretch = Stretch & { incident: string };

/** What is wrong with each job now. That it does not run comes first, and then the latest trouble. */
export function openStretches({ store }: Desk): Map<string, OpenStretch[]> {
  const rank = ({ kind }: Stretch): number => Number(kind === 'undelivered') - Number(kind === 'not_running');
  const stretches = store
    .sql<{ id: string; open: string }>('SELECT id, open FROM incidents WHERE ended IS NULL')
    .all()
    .flatMap(({ id, open }) =>
      (JSON.parse(open) as Stretch[]).map((stretch) => ({ ...stretch, incident: id })),
    )
    .sort((a, b) => rank(a) - rank(b) || b.last - a.last);
  return groupBy(stretches, ({ job }) => job);
}

type RunRow = Omit<JobRun, 'at' | 'silent' | 'by_reflex'> & { at: number; silent: number; by_reflex: number };
type RecentRow = Pick<RunRow, 'id' | 'at' | 'status' | 'silent' | 'episode_id'> & { worked: number | null };

function warningOf(recent: RecentRow[]): string | null {
  const bad = recent.filter(({ status }) => isTrouble(status)).length;
  if (bad > 1 && bad >= FLAPPING_SHARE * recent.length)
    return `${bad} of its last ${recent.length} runs went wrong`;
  if (recent.slice(-1).some(({ status }) => isTrouble(status))) return 'Its last run went wrong';
  const isEmpty = recent.length >= 5 && recent.every(({ silent, worked }) => silent && worked === 0);
  return isEmpty ? `In its last ${recent.length} runs the model called no tool and said nothing` : null;
}

/** Hermes can be set to drop a run that falls in a sleep. A job may then never be overdue, and never run. */
function skippedRuns(desk: Desk, job: CronJob, last: number | null, zone: string | undefined): string | null {
  const [now, since] = [desk.now().getTime(), last ?? job.created_at];
  if (desk.home.sample || !job.timing || since === null || now - since < DAY_MS) return null;
  const third = runsAfter(job.timing, since, zone, 3)[2];
  if (third === undefined || third >= now) return null;
  return last === null ? 'It has never run' : `It has not run since ${dayOf(last)}`;
}

function standingOf(job: CronJob | undefined, troubles: OpenStretch[], wellSince: number | null) {
  const of = (health: Health, since: number | null, cause: string | null = null) => ({
    health,
    since: since === null ? null : timeOf(since),
    cause,
    incident: null,
  });
  const [trouble] = troubles;
  if (trouble && (!job || isActive(job))) {
    const { incident: id, kind, from } = trouble;
    const causes = troubles.map((each) => incidentCause(each));
    const cause = causes.reduce((all, next) => `${all.replace(/\.$/, '')}. Also: ${next}`);
    return { ...of(kind === 'not_running' ? kind : 'failing', from, cause), incident: { id, kind } };
  }
  if (!job) return of('removed', null);
  if (isFinished(job)) return of('paused', job.last_run_at, 'It has run for the last time');
  if (!isActive(job)) return of('paused', job.paused_at, job.paused_reason && maskSecrets(job.paused_reason));
  return of('healthy', wellSince ?? job.created_at);
}

const ORDER: Health[] = ['failing', 'not_running', 'healthy', 'paused', 'removed'];

/** Every job, and every removed one that left runs behind. */
export function listJobs(desk: Desk): Job[] {
  const { store, home } = desk;
  const [jobs, names, zone] = [knownJobs(desk), jobNames(desk), namedTimeZone(home.path)];
  const nextRun = (job: CronJob, last: number | null): number | null =>
    home.sample && job.timing ? nextRunAfter(job.timing, desk.now().getTime(), zone) : dueAt(job, last, zone);
  return store.reading(() => {
    const open = openStretches(desk);
    const summaries = new Map(
      store
        .sql<{ job: string; totals: string; well_since: number | null }>(
          'SELECT job, totals, well_since FROM job_summaries WHERE totals IS NOT NULL',
        )
        .all()
        .map((row) => [row.job, row]),
    );
    const latest = store.sql<RecentRow>(
      `SELECT id, at, status, silent, episode_id, worked FROM judged_runs WHERE job = ? ORDER BY at DESC LIMIT ${RECENT_RUNS}`,
    );
    const ranAgain = store.sql<number | null>("SELECT max(stretch ->> 'to') FROM overdue_jobs WHERE job = ?");
    const rowOf = (id: string): Job => {
      const [job, summary, recent] = [jobs.get(id), summaries.get(id), latest.all(id).reverse()];
      const last = recent.at(-1)?.at ?? job?.last_run_at ?? null;
      const next = job && isActive(job) ? nextRun(job, last) : null;
      const wellSince = Math.max(summary?.well_since ?? 0, ranAgain.pluck().get(id) ?? 0) || null;
      const standing = standingOf(job, open.get(id) ?? [], wellSince);
      return {
        id,
        name: names.get(id) ?? id,
        ...standing,
        warning:
          job && standing.health === 'healthy'
            ? (skippedRuns(desk, job, last, zone) ?? warningOf(recent))
            : null,
        schedule: job?.schedule || null,
        script_only: job?.no_agent ?? false,
        last_run_at: last === null ? null : timeOf(last),
        next_run_at: next === null ? null : timeOf(next),
        recent: recent.map((run) => ({
          id: run.id,
          status: run.status,
          episode_id: run.episode_id,
          at: timeOf(run.at),
          silent: run.silent === 1,
        })),
        ...(summary ? (JSON.parse(summary.totals) as JobTotals) : NO_RUNS),
      };
    };
    return [...new Set([...jobs.keys(), ...summaries.keys()])]
      .map(rowOf)
      .sort((a, b) => ORDER.indexOf(a.health) - ORDER.indexOf(b.health) || b.total_tokens - a.total_tokens);
  });
}

/** A query a day, since SQLite is slow to put every run's time into the local zone. */
function daysOf({ store }: Desk, job: string): JobDay[] {
  const first = store.sql<number | null>('SELECT min(at) FROM judged_runs WHERE job = ? AND at >= ?').pluck();
  const totals = store.sql<JobDay>(
    `SELECT ? AS day, count(*) AS runs, total(${BAD_RUN}) AS bad_runs, total(status = 'ok' AND silent) AS silent_runs,
       total(status = 'unknown') AS unknown_runs, total(tokens) AS tokens
     FROM judged_runs WHERE job = ? AND at >= ? AND at < ?`,
  );
  const days: JobDay[] = [];
  for (let at = first.get(job, 1); at; ) {
    const end = startOfDay(addDays(at, 1)).getTime();
    days.push(...totals.all(lightFormat(at, 'yyyy-MM-dd'), job, at, end));
    at = first.get(job, end);
  }
  return days;
}

export function jobDetail(desk: Desk, id: string): JobDetail {
  const job = listJobs(desk).find((each) => each.id === id);
  if (!job)
    throw new Refusal('no_cron_job', `No cron job has the id "${id}", in the home or in its history.`);
  return {
    job,
    incidents: listIncidents(desk, { job: id }),
    days: desk.store.reading(() => daysOf(desk, id)),
  };
}

const SHOWN: Record<RunsQuery['show'], string> = {
  all: '1',
  bad: BAD_RUN,
  reported: 'answered AND NOT silent',
  silent: 'silent',
};

export function runsPage(desk: Desk, { id: job, show, since, until, offset, limit }: RunsQuery): RunsPage {
  const { store } = desk;
  const where = `job = @job AND at >= @from AND at < @to AND ${SHOWN[show]}`;
  const within = {
    job,
    from: since ? Date.parse(since) : -Infinity,
    to: until ? Date.parse(until) : Infinity,
  };
  const page = store.sql<RunRow & Pick<RunRecord, 'ending' | 'output'>>(
    `SELECT id, at, status, cause, silent, j.episode_id, j.by_reflex, j.duration_ms, calls, j.tokens, j.cost_usd, ending, output
     FROM judged_runs j CROSS JOIN run_records USING (job, at, id)
     WHERE ${where} ORDER BY at DESC, id DESC LIMIT @limit OFFSET @offset`,
  );
  return store.reading(() => ({
    total: store.sql<number>(`SELECT count(*) FROM judged_runs WHERE ${where}`).pluck().get(within) ?? 0,
    runs: page.all({ ...within, limit, offset }).map(({ ending, output, ...run }) => {
      const report =
        run.status === 'no_reply'
          ? null
          : runReport(desk, { job, ending, output, episode_id: run.episode_id });
      return {
        ...run,
        at: timeOf(run.at),
        cause: isTrouble(run.status) ? incidentCause({ kind: run.status, cause: run.cause }) : null,
        silent: run.silent === 1,
        by_reflex: run.by_reflex === 1,
        report: report && excerpt(report, REPORT_LENGTH),
      };
    }),
  }));
}
