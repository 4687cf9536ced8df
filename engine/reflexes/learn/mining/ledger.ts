import type { EpisodeRef } from '../../../../shared/candidate.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { type Loader, type Row, WINDOW } from '../../verify/backtest/history.ts';
import { type Case, casesOf, type Fired, isEvidence, tryOn } from '../../verify/backtest/replay.ts';
import type { Circumstances } from '../../match/matcher.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { renderAnswer } from '../../program/render.ts';

interface Entry extends Row {
  counted?: Pick<Case, 'verdict' | 'saved'>;
  evidence?: { episode: EpisodeRef; at: string; calls: number };
}

/** What each of a job's runs counted for, oldest first, so that one more of the same needs no other to be read. */
export interface Ledger {
  handsOver: boolean;
  /** Runs added since the job was last mined. */
  added: number;
  runs: Entry[];
}

/** Steady runs change a draft slowly, as odd ones leave its window. A young job is cheap, and still learning. */
const MOST_ADDED = 10;
const FEWEST_RUNS = 12;

/** `rows` come newest first. */
export function entriesFor(
  rows: Row[],
  cases: Pick<Case, 'episode_id' | 'verdict' | 'saved'>[],
  evidence: Fired[],
): Entry[] {
  const counts = new Map(cases.map(({ episode_id, verdict, saved }) => [episode_id, { verdict, saved }]));
  const proofs = new Map(
    evidence.map(({ episode: { id, session_id, message_id, at }, comparison }) => [
      id,
      { episode: { id, session_id, message_id }, at, calls: comparison.callsSaved },
    ]),
  );
  return rows
    .toReversed()
    .map((row) => ({ ...row, counted: counts.get(row.id), evidence: proofs.get(row.id) }));
}

/** Only a success teaches, and one that the file reproduces teaches nothing new. */
function isSteady(file: ReflexFile, run: Fired): boolean {
  const { comparison, outcome, episode } = run;
  // Its verdict depends on the runs before it.
  if (comparison.recovered) return false;
  if (outcome === 'failure' || (outcome === 'unknown' && !comparison.agreed)) return true;
  if (!comparison.agreed || comparison.failedCheck() !== null) return false;
  const answer = renderAnswer(file, comparison.values);
  return answer.ok && (answer.text === null || answer.text === episode.reply?.trim());
}

/** The window's first runs are now the ones that the steps are learned from. */
function fromNewStart(runs: Entry[]): Entry[] {
  let taught = 0;
  return runs.map((run) => {
    const verdict = taught < FEWEST_EPISODES && run.counted?.verdict;
    if (run.evidence) taught++;
    if (verdict !== 'agreed' && verdict !== 'wrong') return run;
    return { ...run, counted: { verdict: verdict === 'agreed' ? 'learned' : 'earlier', saved: 0 } };
  });
}

/** The ledger with the job's newest runs in it; null if anything else has changed, or one of them has something to teach. */
export function withSteadyRuns(
  ledger: Ledger,
  file: ReflexFile,
  rows: Row[],
  load: Loader,
  circumstances: Circumstances,
): Ledger | null {
  // A run that was still under way counted for nothing, and is read again.
  const settled = ledger.runs.slice(0, ledger.runs.findLastIndex(({ counted }) => counted) + 1);
  const fresh = rows.findIndex(({ id }) => id === settled.at(-1)?.id);
  const kept = settled.slice(-(WINDOW.cron - fresh));
  const unchanged =
    fresh >= 0 &&
    kept.length === rows.length - fresh &&
    kept.every(({ id, outcome, revision }, i) => {
      const row = rows.at(-1 - i);
      return row?.id === id && row.outcome === outcome && row.revision === revision;
    });
  if (!unchanged || kept.length < FEWEST_RUNS || ledger.added + fresh > MOST_ADDED) return null;
  const tried = tryOn(file, load(rows.slice(0, fresh)), circumstances);
  const { history, fired } = tried;
  if (fired.length < history.length || !fired.every((run) => isSteady(file, run))) return null;
  // The runs before these have taught it already.
  const cases = casesOf(file, tried).map((each, i) =>
    each.verdict === 'learned'
      ? { ...each, verdict: 'agreed' as const, saved: fired[i]?.comparison.callsSaved ?? 0 }
      : each.verdict === 'earlier'
        ? { ...each, verdict: 'wrong' as const }
        : each,
  );
  const added = entriesFor(rows.slice(0, fresh), cases, fired.filter(isEvidence));
  return { ...ledger, added: ledger.added + fired.length, runs: fromNewStart([...kept, ...added]) };
}
