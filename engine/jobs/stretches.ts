import { type IncidentKind, isTrouble, type RunStatus, type Trouble } from '../../shared/job.ts';

/** A run as health sees it. Times are in milliseconds. */
export interface JudgedRun {
  at: number;
  status: RunStatus;
  cause: string | null;
  silent: boolean;
  /** The model, or a reflex, gave a reply. */
  answered: boolean;
  /** Hermes was seen to deliver its report. */
  delivered: boolean;
  /** Why its report did not arrive, whatever else went wrong; empty if Hermes does not say. */
  undelivered: string | null;
  model: string | null;
  episode_id: string | null;
}

/** One job's part in an incident. */
export interface Stretch {
  job: string;
  kind: IncidentKind;
  /** The job's last run before it; null if it had none. */
  after: number | null;
  from: number;
  /** When it became an incident. */
  opened: number;
  /** The last bad run. */
  last: number;
  /** Null while it lasts. */
  to: number | null;
  runs: number;
  /** The latest cause; null if no run gave one. */
  cause: string | null;
  /** The cause when it opened, by which other jobs' stretches are known to be the same trouble. */
  first_cause: string | null;
  model: string | null;
  episode_id: string | null;
}

export const BAD_RUNS_TO_OPEN = 3;

type BadRun = JudgedRun & { status: Trouble };

/** Bad runs in a row, and the runs on either side. */
interface Streak {
  after: number | null;
  runs: BadRun[];
  to: number | null;
}

/** A run that the desk cannot call good or bad ends any trouble but an error, which takes a few of them. */
function streaksIn(runs: readonly JudgedRun[]): Streak[] {
  const streaks: Streak[] = [];
  let [streak, after, doubts]: [Streak | undefined, number | null, number] = [undefined, null, 0];
  for (const run of runs) {
    if (isTrouble(run.status)) {
      if (!streak) streaks.push((streak = { after, runs: [], to: null }));
      streak.runs.push(run as BadRun);
      doubts = 0;
      continue;
    }
    if (run.status === 'unknown') {
      if (!run.answered) continue;
      if (streak?.runs.at(-1)?.status === 'error' && ++doubts < BAD_RUNS_TO_OPEN) continue;
    }
    if (streak) streak.to = run.at;
    [streak, after] = [undefined, run.at];
  }
  return streaks;
}

/** The kind that most of a few runs have, or else the latest. */
function commonest(runs: BadRun[]): Trouble {
  const count = (kind: Trouble): number => runs.filter(({ status }) => status === kind).length;
  return runs.map(({ status }) => status).reduce((best, kind) => (count(kind) >= count(best) ? kind : best));
}

function extend(stretch: Stretch, runs: BadRun[]): void {
  for (const { at, status, cause, model, episode_id } of runs) {
    stretch.runs++;
    stretch.last = at;
    if (status !== stretch.kind) continue;
    stretch.cause = cause ?? stretch.cause;
    stretch.model ??= model;
    stretch.episode_id = episode_id ?? stretch.episode_id;
  }
}

function begin(job: string, after: number | null, runs: BadRun[]): Stretch {
  const [from = 0, opened = 0] = [runs[0]?.at, runs.at(-1)?.at];
  const blank = { to: null, runs: 0, cause: null, first_cause: null, model: null, episode_id: null };
  const stretch: Stretch = { job, kind: commonest(runs), after, from, opened, last: opened, ...blank };
  extend(stretch, runs);
  stretch.first_cause = stretch.cause;
  return stretch;
}

/**
 * A streak is one stretch until another kind of trouble lasts long enough to open its own. An outage says nothing
 * about the trouble that came before it, which so goes on through it.
 */
function stretchesOfStreak(job: string, streak: Streak, needed: number): Stretch[] {
  const stretches: Stretch[] = [];
  let work: Stretch | undefined;
  let outage: Stretch | undefined;
  let waiting: BadRun[] = [];
  let { after } = streak;
  const open = (runs: BadRun[]): void => {
    const stretch = begin(job, after, runs);
    stretches.push(stretch);
    if (stretch.kind === 'no_reply') outage = stretch;
    else {
      if (work) work.to = stretch.from;
      work = stretch;
    }
  };
  for (const run of streak.runs) {
    if (outage && run.status !== 'no_reply') {
      [outage.to, after, outage] = [run.at, outage.last, undefined];
      if (!work) {
        open([run]);
        continue;
      }
    }
    waiting.push(run);
    const current = outage ?? work;
    const latest = waiting.slice(-needed);
    const isNew =
      latest.length === needed && (!current || latest.every(({ status }) => status === run.status));
    if (current?.kind === run.status) extend(current, waiting);
    else if (isNew) {
      if (current) {
        extend(current, waiting.slice(0, -needed));
        after = current.last;
      }
      open(latest);
    } else continue;
    waiting = [];
  }
  if (work) extend(work, waiting);
  for (const stretch of [work, outage]) if (stretch) stretch.to = streak.to;
  return stretches;
}

/**
 * The stretches in one job's runs, which are oldest first. `needed` bad runs in a row open one.
 *
 * Delivery is followed apart, over the runs that had a report: silence does not show that it works again. Hermes
 * keeps only the last run's delivery error, so one is enough for a job that has never been seen to deliver.
 */
export function stretchesIn(job: string, runs: readonly JudgedRun[], needed: number): Stretch[] {
  const work = runs.map((run) => (run.status === 'undelivered' ? { ...run, status: 'ok' as const } : run));
  const reports = runs.filter(
    ({ status, silent, delivered, undelivered }) =>
      delivered || undelivered !== null || (status === 'ok' && !silent),
  );
  const firstDelivery = reports.find(({ delivered }) => delivered)?.at ?? Number.POSITIVE_INFINITY;
  const deliveries = reports.map(
    (run): JudgedRun => ({
      ...run,
      status: run.undelivered === null ? 'ok' : 'undelivered',
      cause: run.undelivered || null,
    }),
  );
  return [
    ...streaksIn(work).flatMap((streak) => stretchesOfStreak(job, streak, needed)),
    ...streaksIn(deliveries).flatMap((streak) =>
      stretchesOfStreak(job, streak, firstDelivery < (streak.runs[0]?.at ?? 0) ? needed : 1),
    ),
  ];
}
