import type { Backtest, BacktestCase } from '../../../../shared/candidate.ts';
import type { Outcome } from '../../../../shared/outcome.ts';
import { branchesOf } from '../../../../shared/reflex/branches.ts';
import type { Seen } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { plural } from '../../../../shared/words.ts';
import type { Desk } from '../../../store/desk.ts';
import { STRAY } from '../../learn/branches/groups.ts';
import { isMost } from '../../learn/compiling/counting.ts';
import { isBrokenRun } from '../../learn/mining/broken.ts';
import { buildMatcher } from '../../match/matcher.ts';
import { type Comparison, compareWithEpisode } from './agreement.ts';
import { leavesAMark } from './differences.ts';
import { loaderFor, type HistoryRow, timeZoneOf } from './history.ts';
import { type CaseWithSavings, caseOf, type Judged, backtestResultOf } from './replay.ts';
import { retrace } from './retrace.ts';

const MOST_RUNS = 3000;
/** A run may lack a step, or the model its reply, so what the last run saw is taken from a few. */
const RUNS_LOOKED_BACK = 5;
/** The share of a job's runs in which the model may have differed by whim. */
const WHIM = 0.1;

interface Span {
  /** Exclusive. */
  after?: string;
  before?: string;
  /** A session to leave out. */
  except?: string;
}

/** The model's own runs of the file's job under the file's prompt, oldest first. */
function runsUnder(
  desk: Desk,
  file: ReflexFile,
  most: number,
  { after = '', before = '9', except = '' }: Span,
): Judged[] {
  const rows = desk.store
    .sql<HistoryRow & { request: string }>(
      `SELECT id, coalesce(outcome, 'unknown') AS outcome, request FROM episodes LEFT JOIN outcomes ON episode_id = id
       WHERE cron_job = ? AND kind = 'cron' AND NOT by_reflex AND ending = 'replied'
         AND episodes.at > ? AND episodes.at < ? AND episodes.session_id <> ? ORDER BY episodes.at DESC LIMIT ?`,
    )
    .all(file.when.scope.cron_job, after, before, except, most);
  const matcher = buildMatcher([{ file }]);
  const prompts = [...new Set(rows.map(({ request }) => request))].filter(
    (request) => matcher.match(request, { now: desk.now() }).fit,
  );
  const own = rows.filter(({ request }) => prompts.includes(request));
  // A failed input is one more thing that the reflex must leave to the model.
  return loaderFor(desk)(own).filter(({ episode }) => !isBrokenRun({ ...episode, inputs: [] }));
}

/** What the model's latest runs of the job leave for the file's checks, going on from `start`. */
export function seenInHistory(
  desk: Desk,
  file: ReflexFile,
  span: Span = {},
  start: Seen | null = null,
): Seen | null {
  if (file.when.scope.cron_job === undefined) return null;
  return runsUnder(desk, file, RUNS_LOOKED_BACK, span).reduce(
    (last, { episode }) => retrace(file, {}, episode, timeZoneOf(desk), last).ending.seen,
    start,
  );
}

/** Whether the branch says, of every output, just what it may hold. */
export function checksEveryLine(file: ReflexFile, index: number): boolean {
  const { run, when = {} } = branchesOf(file)[index] ?? {};
  return file.steps
    .filter(({ id }) => run?.includes(id) ?? true)
    .every(({ id, expect }) =>
      [expect, when[id]].some((checks) => checks?.empty === true || checks?.shapes !== undefined),
    );
}

/**
 * What a job's run counts as for a reflex that took this branch. The judge reads no success in a run without tools,
 * and reads failure in an error that the approved branch is there to report. A person's verdict stands.
 */
export function outcomeForJob(
  file: ReflexFile,
  branch: number,
  { outcome, judged_by }: Pick<Outcome, 'outcome' | 'judged_by'>,
): Outcome['outcome'] {
  if (judged_by !== 'signals') return outcome;
  return outcome === 'failure' && !checksEveryLine(file, branch) ? 'failure' : 'success';
}

function caseFor(
  { episode, outcome }: Judged,
  comparison: Comparison,
  showsNothing: boolean,
): CaseWithSavings {
  const { differs, agreed, callsSaved, ending } = comparison;
  const failedAlike = agreed && outcome === 'failure';
  return {
    ...caseOf(episode, {}, ending),
    verdict: failedAlike ? 'failed' : differs === 'options' && showsNothing ? 'wrong' : comparison.verdict,
    detail: failedAlike ? 'The model did the same, and the run failed.' : comparison.detail,
    saved: agreed ? callsSaved : 0,
    answered: agreed && ending.state === 'answered',
  };
}

/** Plays the file on the runs in order, each with what the one before it left. */
function compareInOrder(file: ReflexFile, runs: Judged[], timeZone?: string): Comparison[] {
  let last: Seen | null = null;
  return runs.map(({ episode }) => {
    const comparison = compareWithEpisode(file, {}, episode, timeZone, last);
    last = comparison.ending.seen;
    return comparison;
  });
}

/** Each of the job's runs beside what the file would have done, oldest first. */
export function compareJobRuns(desk: Desk, file: ReflexFile): (Judged & { comparison: Comparison })[] {
  const runs = runsUnder(desk, file, MOST_RUNS, {});
  const compared = compareInOrder(file, runs, timeZoneOf(desk));
  return runs.map((run, at) => ({ ...run, comparison: compared[at] as Comparison }));
}

export function backtestOnRuns(
  file: ReflexFile,
  runs: Judged[],
  timeZone?: string,
  marked: BacktestCase[] = [],
  seen: string[] = [],
): Backtest {
  const all = compareInOrder(file, runs, timeZone);
  const began = Math.max(
    0,
    all.findIndex(({ agreed }) => agreed),
  );
  const compared = all.slice(began);
  const count = (kind: Comparison['differs']): number =>
    compared.filter(({ differs }) => differs === kind).length;
  // Where the model hardly ever ran the steps as they are written, it is the file that is off.
  const showsNothing = count('options') * 2 > compared.length;
  const cases = runs.map((run, at): CaseWithSavings => {
    const comparison = all[at] as Comparison;
    const own = caseFor(run, comparison, showsNothing);
    const tookOtherSteps = comparison.differs !== null && comparison.differs !== 'manner';
    return at < began && tookOtherSteps ? { ...own, verdict: 'earlier' } : own;
  });
  const result = backtestResultOf(cases, marked, seen);
  if (result.gate === 'untested') return result;
  const { agreed, fired, wrong } = result;
  const differing = compared.filter(({ differs }) => differs === 'write');
  // A repair that the model once thought of is no fault of the reflex's. One write that the model did not make is.
  const overreaches = differing.some(({ ending }) =>
    ending.played.some(({ assumed, call }) => assumed && leavesAMark(call)),
  );
  const writes = overreaches || differing.length > fired * STRAY ? differing.length : 0;
  const answered = compared.filter((each) => each.agreed && each.ending.state === 'answered');
  const probed = answered.filter((each) => each.probed).length;
  const fault =
    (probed > 0 &&
      isMost(probed, answered.length) &&
      `; in ${plural(probed, 'run')} the model also ran code that it leaves out`) ||
    (writes > 0 && `; in ${plural(writes, 'run')} they differ in a step that changes something`) ||
    (wrong > fired * WHIM && ` (${Math.floor((100 * agreed) / fired)}%); the gate is ${100 - WHIM * 100}%`) ||
    '';
  const gate = fault ? 'failed' : 'passed';
  const detail = `It agreed with the model in ${agreed} of the ${plural(fired, 'run')} that it would have taken${fault}.`;
  return { ...result, gate, reason: { code: `backtest_${gate}`, detail } };
}

export function backtestJob(desk: Desk, file: ReflexFile, marked: BacktestCase[], seen: string[]): Backtest {
  return backtestOnRuns(file, runsUnder(desk, file, MOST_RUNS, {}), timeZoneOf(desk), marked, seen);
}
