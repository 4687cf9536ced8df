import type { Fit } from '../../shared/decision.ts';
import type { Outcome } from '../../shared/outcome.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';
import { compareWithEpisode } from '../reflexes/verify/backtest/agreement.ts';
import { backtestOf } from '../review/reflex/backtest.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { approvalsOf } from '../reflexes/registry/approvals.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import { blankDecisions } from './forgotten.ts';
import { recordComparison, weigh } from './shadow.ts';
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
      near.find(({ request }) => storedRequest(request) === decision.request) ??
      near.find(({ gap }) => gap < OTHER_WORDS_MS);
    if (episode) store.sql('UPDATE decisions SET episode_id = ? WHERE seq = ?').run(episode.id, decision.seq);
  }
}

/** A run whose steps passed stands or falls with its episode, the person's next words included. Nothing redeems one that failed. */
function judgeRun({ store }: Desk, episodeId: string, { outcome, confirmed }: Outcome): void {
  store
    .sql(
      `UPDATE runs SET outcome = ?, confirmed = ? WHERE seq IN (SELECT seq FROM decisions WHERE episode_id = ?)
       AND state IN ('answered', 'handed_over') AND wrong IS NULL`,
    )
    .run(outcome, Number(confirmed), episodeId);
}

function judgeShadowRun(desk: Desk, episodeId: string, outcome: Outcome): void {
  const shadow = desk.store
    .sql<{ seq: number; reflex_id: string; hash: string; fit: string | null }>(
      "SELECT seq, reflex_id, hash, decision ->> 'fit' AS fit FROM shadow_runs JOIN decisions USING (seq) WHERE episode_id = ?",
    )
    .get(episodeId);
  const episode = shadow && getEpisode(desk, episodeId);
  const file = shadow && approvalsOf(desk, shadow.reflex_id).find(({ hash }) => hash === shadow.hash)?.file;
  if (!shadow?.fit || !episode || !file || episode.ending === 'running') return;
  const compared = compareWithEpisode(file, (JSON.parse(shadow.fit) as Fit).slots, episode, timeZoneOf(desk));
  recordComparison(desk, shadow.seq, weigh(compared, episode, outcome));
}

function judgeCases({ store }: Desk, episodeId: string, { outcome, confirmed }: Outcome): void {
  store
    .sql(
      `UPDATE approved_backtest_cases SET outcome = iif(verdict = 'agreed', ?, outcome), confirmed = ?
       WHERE episode_id = ? AND verdict <> 'wrong'`,
    )
    .run(outcome, Number(confirmed), episodeId);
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
