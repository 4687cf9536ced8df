import type { Fit } from '../../shared/decision.ts';
import type { Outcome } from '../../shared/outcome.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';
import { compareWithEpisode } from '../reflexes/verify/backtest/agreement.ts';
import { backtestOf } from '../review/reflex/backtest.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { outcomeForJob } from '../reflexes/verify/backtest/job-runs.ts';
import { wasLookedUp } from '../reflexes/verify/backtest/replay.ts';
import { approvalsOf } from '../reflexes/registry/approvals.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import type { Bytes } from './evidence.ts';
import { blankDecisions } from './forgotten.ts';
import { lastSeen } from './last-seen.ts';
import { learnValues } from './learning.ts';
import { behindMasks, maskLikeEpisode } from './masking.ts';
import { recordComparison, weighShadowRun } from './shadow.ts';
import { storedRequest } from './stored.ts';

/** How far apart Hermes's stamp on a request and ours may be: compaction can come between them. */
const SAME_WORDS_MS = 10 * 60_000;
const OTHER_WORDS_MS = 3000;

type Stamped = { at: string; request: string };

/** Gives each of a session's decisions its episode: the nearest in time, with the same words or all but no gap. */
function linkSession({ store }: Desk, sessionId: string): void {
  const unlinked = store
    .sql<Stamped & { seq: number }>(
      'SELECT seq, at, request FROM decisions WHERE session_id = ? AND episode_id IS NULL ORDER BY seq',
    )
    .all(sessionId);
  for (const decision of unlinked) {
    const near = store
      .sql<Stamped & { id: string; gap: number }>(
        `SELECT id, at, request, abs(unixepoch(at, 'subsec') - unixepoch(?, 'subsec')) * 1000 AS gap FROM episodes
         WHERE session_id = ? AND gap < ? AND NOT EXISTS (SELECT 1 FROM decisions WHERE episode_id = episodes.id) ORDER BY gap`,
      )
      .all(decision.at, sessionId, SAME_WORDS_MS);
    const episode =
      near.find(({ request }) => behindMasks(storedRequest(request), decision.request)) ??
      near.find(({ gap }) => gap < OTHER_WORDS_MS);
    if (episode) store.sql('UPDATE decisions SET episode_id = ? WHERE seq = ?').run(episode.id, decision.seq);
  }
}

function fileOf(desk: Desk, { id, hash }: Bytes): ReflexFile | undefined {
  return approvalsOf(desk, id).find((approval) => approval.hash === hash)?.file;
}

/** The episode's outcome, as it counts for a reflex that took this branch. */
function countedAs(file: ReflexFile | undefined, branch: number | null, outcome: Outcome): Outcome {
  if (file?.when.scope.cron_job === undefined || branch === null) return outcome;
  return { ...outcome, outcome: outcomeForJob(file, branch, outcome) };
}

/**
 * A run that took a branch stands or falls with its episode, the person's next words included. Nothing redeems one that
 * failed, and what the model makes of news is not the reflex's doing.
 */
function judgeRun(desk: Desk, episodeId: string, judged: Outcome): void {
  const run = desk.store
    .sql<Bytes & { seq: number; branch: number; state: string }>(
      `SELECT seq, reflex_id AS id, hash, branch, state FROM runs JOIN decisions USING (seq)
       WHERE episode_id = ? AND state IN ('answered', 'handed_over') AND branch IS NOT NULL AND wrong IS NULL`,
    )
    .get(episodeId);
  if (!run) return;
  const { outcome, confirmed } =
    run.state === 'answered' ? countedAs(fileOf(desk, run), run.branch, judged) : judged;
  desk.store
    .sql('UPDATE runs SET outcome = ?, confirmed = ? WHERE seq = ?')
    .run(outcome, Number(confirmed), run.seq);
}

function judgeShadowRun(desk: Desk, episodeId: string, outcome: Outcome): void {
  const shadow = desk.store
    .sql<Bytes & { seq: number; fit: string | null }>(
      "SELECT seq, reflex_id AS id, hash, decision ->> 'fit' AS fit FROM shadow_runs JOIN decisions USING (seq) WHERE episode_id = ?",
    )
    .get(episodeId);
  const episode = shadow && getEpisode(desk, episodeId);
  const file = shadow && fileOf(desk, shadow);
  if (!shadow?.fit || !episode || !file || episode.ending === 'running') return;
  const { slots, new_values = [] } = JSON.parse(shadow.fit) as Fit;
  const last = lastSeen(desk, file, shadow, episode.at);
  const compared = compareWithEpisode(file, slots, episode, timeZoneOf(desk), last);
  const counted =
    compared.agreed && compared.ending.state === 'answered'
      ? countedAs(file, compared.ending.branch, outcome)
      : outcome;
  const isNew = new_values.some(({ lookup }) => !wasLookedUp(lookup, compared));
  recordComparison(desk, shadow.seq, weighShadowRun(compared, episode, counted, isNew));
}

function judgeCases({ store }: Desk, episodeId: string, { outcome, confirmed, judged_by }: Outcome): void {
  // No signal speaks for a job's run without tools, so there the agreement itself is the evidence.
  const isJob =
    store.sql("SELECT 1 FROM episodes WHERE id = ? AND kind = 'cron'").get(episodeId) !== undefined;
  const counted = isJob && outcome === 'unknown' && judged_by === 'signals' ? 'success' : outcome;
  store
    .sql(
      `UPDATE approved_backtest_cases SET outcome = iif(verdict = 'agreed', ?, outcome), confirmed = ?
       WHERE episode_id = ? AND verdict <> 'wrong'`,
    )
    .run(counted, Number(confirmed), episodeId);
}

/** Passes an episode's outcome, new or revised, to the run, shadow run or back-test case that it belongs to. */
export function followUp(desk: Desk, episodeId: string, sessionId: string): void {
  const outcome = outcomeOf(desk, episodeId);
  if (!outcome) return;
  desk.store.transaction('desk', () => {
    linkSession(desk, sessionId);
    judgeRun(desk, episodeId, outcome);
    judgeShadowRun(desk, episodeId, outcome);
    judgeCases(desk, episodeId, outcome);
    const decided = desk.store.sql<number>('SELECT seq FROM decisions WHERE episode_id = ?').pluck();
    for (const seq of decided.all(episodeId)) maskLikeEpisode(desk, seq);
  });
}

/** Keeps a newly approved version's back-test as its first evidence. An episode that it has shadowed counts once, as that. */
export function keepBacktest(desk: Desk, { id, hash, file }: Reflex): void {
  const { store } = desk;
  if (store.sql('SELECT 1 FROM approved_backtests WHERE reflex_id = ? AND hash = ?').get(id, hash)) return;
  const { cases } = backtestOf(desk, file);
  const isShadowed = store.sql(
    'SELECT 1 FROM decisions JOIN shadow_runs USING (seq) WHERE episode_id = ? AND reflex_id = ? AND hash = ?',
  );
  store.transaction('desk', () => {
    store.sql('INSERT INTO approved_backtests VALUES (?, ?)').run(id, hash);
    for (const { episode_id, at, verdict } of cases) {
      if (
        episode_id === null ||
        isShadowed.get(episode_id, id, hash) ||
        !['agreed', 'wrong', 'learned'].includes(verdict)
      )
        continue;
      store
        .sql('INSERT OR IGNORE INTO approved_backtest_cases VALUES (?, ?, ?, ?, ?, ?, 0)')
        .run(id, hash, episode_id, at, verdict, verdict === 'wrong' ? 'failure' : 'unknown');
      const outcome = outcomeOf(desk, episode_id);
      if (outcome) judgeCases(desk, episode_id, outcome);
    }
  });
  // A slot that lists no values, as in a file written by hand, starts with those of its back-test.
  if (Object.keys(file.slots).length > 0)
    learnValues(
      desk,
      cases.flatMap(({ episode_id, request, at, verdict }) =>
        episode_id !== null && ['agreed', 'learned'].includes(verdict)
          ? [{ id: episode_id, request, at }]
          : [],
      ),
    );
}

export function forgetWords(desk: Desk, { id, session_id }: { id: string; session_id: string }): void {
  blankDecisions(desk, 'session_id = @session_id AND (episode_id = @id OR episode_id IS NULL)', {
    id,
    session_id,
  });
}

/** Later hints quoted these episodes. */
export function forgetHintsFrom(desk: Desk, episodeIds: string[]): void {
  desk.store
    .sql(
      `UPDATE decisions SET decision = json_set(decision, '$.hint.text', '') WHERE route IN ('FAST', 'HYBRID')
       AND EXISTS (SELECT 1 FROM json_each(decision, '$.hint.episodes') WHERE value IN (SELECT value FROM json_each(?)))`,
    )
    .run(JSON.stringify(episodeIds));
}
