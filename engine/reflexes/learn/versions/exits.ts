import type { BacktestCase } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { branchesOf, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { Time } from '../../../../shared/time.ts';
import { backtestOnRuns } from '../../verify/backtest/job-runs.ts';
import type { Judged } from '../../verify/backtest/replay.ts';
import { type JobHistory, mineJob } from '../jobs/mine-job.ts';
import { isBrokenRun } from '../mining/broken.ts';
import { type Written, withBranches } from './added-branches.ts';

/** Fewer runs than this are no reason to ask the operator again. */
const FEWEST_EXITS = 5;

export interface Widened {
  yaml: string;
  /** How many branches it adds that answer. */
  added: number;
  /** The runs that the approved file leaves to the model, and this one answers as the model did. */
  gained: number;
}

interface Evidence {
  history: JobHistory;
  /** What that history gives. */
  learned: ReflexFile;
  /** The time of the approval. What the reflex leaves to the model of earlier runs, the operator has seen. */
  since: Time;
  /** The versions that the operator turned down. */
  rejected: ReflexFile[];
}

function isAnswered(file: ReflexFile, { branch }: BacktestCase): boolean {
  return branch !== null && branchesOf(file)[branch]?.answer !== MODEL;
}

function judged({ failed }: JobHistory, runs: Episode[]): Judged[] {
  return runs
    .filter((run) => !isBrokenRun(run))
    .map((episode) => ({ episode, outcome: failed(episode) ? 'failure' : 'success' }));
}

function answeredBy(file: ReflexFile, history: JobHistory, runs: Episode[]): Set<string | null> {
  const { cases } = backtestOnRuns(file, judged(history, runs), history.timeZone);
  return new Set(cases.filter((each) => isAnswered(file, each)).map(({ episode_id }) => episode_id));
}

/** Takes only the learned branches that answer some of the exits. */
function widened(
  approved: Written,
  learned: ReflexFile,
  history: JobHistory,
  exits: Set<string | null>,
): Widened | null {
  const runs = judged(history, history.runs);
  /** Gives, for each run gained, which of the learned branches took it. */
  const attempt = (which: number[]): { yaml: string; takers: number[] } | null => {
    const merged = withBranches(approved, learned, which);
    if (!merged) return null;
    const { gate, cases } = backtestOnRuns(merged.file, runs, history.timeZone);
    const takers = cases
      .filter(
        (each) => each.verdict === 'agreed' && exits.has(each.episode_id) && isAnswered(merged.file, each),
      )
      .flatMap(({ branch }) => which[(branch ?? 0) - merged.first] ?? []);
    return gate !== 'failed' && takers.length >= FEWEST_EXITS ? { yaml: merged.yaml, takers } : null;
  };
  const branches = branchesOf(learned);
  const useful = new Set(attempt([...branches.keys()])?.takers);
  // A branch that ends in the model keeps its outputs from those after it.
  const needed = branches.flatMap(({ answer }, index) =>
    useful.has(index) || (answer === MODEL && index < Math.max(...useful)) ? index : [],
  );
  const result = useful.size > 0 ? attempt(needed) : null;
  return result && { yaml: result.yaml, added: useful.size, gained: result.takers.length };
}

/** The approved reflex with branches for the runs that it keeps handing over; null if there are too few such runs. */
export function withRecurringExits(
  approved: Written,
  { history, learned, since, rejected }: Evidence,
): Widened | null {
  const recent = history.runs.filter(({ at }) => at > since);
  const considered = rejected.length > 0 ? history.runs : recent;
  const served = answeredBy(approved.file, history, considered);
  // A rejection says that runs of that kind are to stay with the model, so they teach nothing.
  const declined = new Set(
    rejected.flatMap((file) => [...answeredBy(file, history, considered)].filter((id) => !served.has(id))),
  );
  const exits = recent.filter((run) => !isBrokenRun(run) && !served.has(run.id) && !declined.has(run.id));
  if (exits.length < FEWEST_EXITS) return null;
  const draft =
    declined.size > 0
      ? mineJob({ ...history, runs: history.runs.filter(({ id }) => !declined.has(id)) })
      : { file: learned };
  return 'file' in draft
    ? widened(approved, draft.file, { ...history, runs: recent }, new Set(exits.map(({ id }) => id)))
    : null;
}
