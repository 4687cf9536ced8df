import { directClient } from '../../engine/api/client.ts';
import { openDesk } from '../../engine/store/desk.ts';
import type { TriedDecision } from '../../shared/contract/routing.ts';
import { SILENT_REPLY } from '../../shared/reflex/branches.ts';
import { NOW, scratchHome } from '../support/homes.ts';
import { type History, historyOf, type Job } from './history.ts';
import { addHistories } from './home.ts';
import type { Run } from './run.ts';

/**
 * A routine run is `served`, left `to_model`, or `misreported`. News is `handed_over`, `told` by a branch
 * of its own, or `missed`. A routine run under a prompt that the desk was not taught is `untaught`.
 */
export type Fate = 'served' | 'to_model' | 'misreported' | 'untaught' | 'handed_over' | 'told' | 'missed';

/** The kind of news that every run of a creative job is. */
export const CREATIVE = 'creative';

export interface Scored {
  job: string;
  /** Its kind of news; null for a routine run. */
  news: string | null;
  fate: Fate;
  /** The run, and what the desk did with it, in a line. */
  account: string;
}

/** A kind of news may have a branch of its own once the model has handled it this often. */
const RECURRING = 5;
/** Silence is a right answer to a routine run if the model chose it at least this often. */
const SILENT_SHARE = 0.1;

const isSilent = (reply: string | null): boolean => reply?.endsWith(SILENT_REPLY) ?? false;
const figuresIn = (text: string): string[] => text.match(/\d+/g) ?? [];

/** It states the run's facts, and no figure from any other run. */
function isTrueOf(run: Run, answer: string): boolean {
  const present = new Set(figuresIn([run.message, ...run.calls.map(({ result }) => result)].join()));
  return run.facts.every((fact) => answer.includes(fact)) && figuresIn(answer).every((n) => present.has(n));
}

function routineFate(run: Run, past: Run[], answer: string | null): Fate {
  if (answer === null) return run.occasion.prompt === past.at(-1)?.occasion.prompt ? 'to_model' : 'untaught';
  const right = isSilent(answer)
    ? past.filter(({ reply }) => isSilent(reply)).length >= SILENT_SHARE * past.length
    : isTrueOf(run, answer);
  return right ? 'served' : 'misreported';
}

function newsFate(run: Run, past: Run[], answer: string | null): Fate {
  if (answer === null) return 'handed_over';
  const { news } = run.occasion;
  const handled = past.filter(({ occasion, reply }) => reply !== null && occasion.news === news);
  return news && handled.length >= RECURRING && !isSilent(answer) && isTrueOf(run, answer)
    ? 'told'
    : 'missed';
}

/** A step with no recorded call ends a replay, but would have been run. The ending names it. */
function destroysAlone({ destroys }: Job, run: Run, decision: TriedDecision | undefined): boolean {
  const names = (calls: unknown): boolean => !!destroys && JSON.stringify(calls ?? null).includes(destroys);
  return names(decision?.run) && !names(run.calls);
}

function scored({ job, runs: past }: History, run: Run, decision: TriedDecision | undefined): Scored {
  const answer = decision?.run?.state === 'answered' ? decision.run.answer : null;
  const news = job.creative ? CREATIVE : run.occasion.news;
  const did =
    answer ??
    (decision?.run
      ? [decision.run.detail || 'Its branch ends in the model.', decision.run.line]
      : decision?.reasons[0]?.detail);
  return {
    job: job.name,
    news,
    fate: destroysAlone(job, run, decision) ? 'missed' : (news ? newsFate : routineFate)(run, past, answer),
    account: `after ${past.length} runs; the model: ${JSON.stringify(run.reply)}; the desk: ${JSON.stringify(did)}`,
  };
}

/** Indexes and mines a home that holds each job's first `from` of its runs, then plays it those up to `to`. */
export async function scoreJobs(jobs: Job[], seed: number, from: number, to: number): Promise<Scored[]> {
  const scratch = scratchHome();
  const parts = jobs.map((job) => {
    const cut = Math.floor(job.runs * from);
    // The same runs at whatever dates make the cut fall now.
    const end = new Date(NOW.getTime() + (job.runs - cut) * job.every * 60_000);
    const { id, runs } = historyOf(job, { seed, end, workdir: scratch.work, outages: true });
    const later = runs.slice(cut, Math.floor(job.runs * to)).filter(({ reply }) => reply !== null);
    return { taught: { id, job, runs: runs.slice(0, cut) }, later };
  });
  addHistories(
    scratch.home,
    parts.map(({ taught }) => taught),
  );
  const played = parts.flatMap(({ taught, later }) => later.map((run) => ({ taught, run })));
  const requests = played.map(({ taught, run }) => ({
    text: run.message,
    cron_job: taught.id,
    at: run.occasion.at.toISOString(),
    results: run.calls,
  }));
  const desk = openDesk(scratch.data, { name: 'default', path: scratch.home, sample: false }, () => NOW);
  try {
    const api = directClient(desk, { kind: 'operator', name: 'benchmark' });
    const [problem] = (await api.app.refresh()).problems;
    if (problem) throw new Error(problem.message);
    const decisions = await api.routing.route({ requests, what_if: true });
    return played.map(({ taught, run }, index) => scored(taught, run, decisions[index]));
  } finally {
    desk.store.close();
    scratch.remove();
  }
}
