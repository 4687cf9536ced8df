import { replaceAlerts } from '../store/alerts.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { type Findings, weigh } from './judge.ts';
import { learnWeights } from './learning.ts';
import { OutcomeWriter } from './writer.ts';
import { MISCLASSIFICATION, misclassificationAlerts } from './misclassification.ts';
import type { OutcomeRow } from './outcomes.ts';
import { lessonsOf, saveWeights } from './weights.ts';

const VERDICTS = 'outcomes:verdicts';
/** `>` and the last episode weighed under the present weights, or `DONE`. */
const REWEIGHED = 'outcomes:reweighed';
const DONE = 'done';
const BATCH = 2000;

/** Takes in the verdicts given since the last call: their own episodes, the weights and the alert. */
export function takeInVerdicts(desk: Desk): void {
  const fresh = desk.store
    .sql<{ seq: number; episode_id: string }>(
      'SELECT seq, episode_id FROM verdicts WHERE seq > ? ORDER BY seq',
    )
    .all(Number(readCursor(desk, VERDICTS) ?? 0));
  const last = fresh.at(-1);
  if (!last) return;
  desk.store.transaction(['desk', 'derived'], () => {
    const lessons = lessonsOf(desk);
    replaceAlerts(desk, MISCLASSIFICATION, misclassificationAlerts(lessons));
    if (saveWeights(desk, learnWeights(lessons))) writeCursor(desk, REWEIGHED, '>');
    OutcomeWriter.write(desk, (ledger) => {
      for (const { episode_id } of fresh) ledger.judgeById(episode_id);
    });
    writeCursor(desk, VERDICTS, String(last.seq));
  });
}

/** Weighs some more outcomes again after the weights have moved, and says whether any are left. */
export function reweighBatch(desk: Desk): boolean {
  if ((readCursor(desk, REWEIGHED) ?? DONE) === DONE) return false;
  return OutcomeWriter.write(desk, (ledger) => {
    const rows = desk.store
      .sql<Omit<OutcomeRow, 'evidence'> & { episode_id: string; findings: string }>(
        `SELECT episode_id, outcome, confirmed, probability, judged_by, findings FROM outcomes
         WHERE episode_id > ? ORDER BY episode_id LIMIT ${BATCH}`,
      )
      .all(readCursor(desk, REWEIGHED)?.slice(1));
    for (const row of rows) {
      const now = weigh(JSON.parse(row.findings) as Findings, ledger.weights);
      if (
        row.judged_by !== 'signals' ||
        now.outcome !== row.outcome ||
        Number(now.confirmed) !== row.confirmed
      ) {
        ledger.judgeById(row.episode_id);
      } else if (now.probability !== row.probability) ledger.setProbability(row.episode_id, now.probability);
    }
    const last = rows[BATCH - 1];
    writeCursor(desk, REWEIGHED, last ? `>${last.episode_id}` : DONE);
    return last !== undefined;
  });
}
