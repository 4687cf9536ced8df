import { replaceAlerts } from '../store/alerts.ts';
import { type Follower, followToTheEnd, rewind } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { type Findings, weigh } from './judge.ts';
import { learnWeights } from './learning.ts';
import { OutcomeWriter } from './writer.ts';
import { MISCLASSIFICATION, misclassificationAlerts } from './misclassification.ts';
import type { OutcomeRow } from './outcomes.ts';
import { lessonsOf, saveWeights } from './weights.ts';

/** Weighs each outcome under the present weights. When those move, it starts again. */
export const reweighing: Follower = {
  cursor: 'outcomes:weighed',
  table: 'outcomes',
  batch: 2000,
  take(desk, revisions) {
    const rows = desk.store
      .sql<Omit<OutcomeRow, 'evidence'> & { episode_id: string; findings: string }>(
        `SELECT episode_id, outcome, confirmed, probability, judged_by, findings FROM outcomes
         WHERE revision > @after AND revision <= @through ORDER BY revision`,
      )
      .all(revisions);
    OutcomeWriter.write(desk, (writer) => {
      for (const row of rows) {
        const now = weigh(JSON.parse(row.findings) as Findings, writer.weights);
        if (
          row.judged_by !== 'signals' ||
          now.outcome !== row.outcome ||
          Number(now.confirmed) !== row.confirmed
        ) {
          writer.judgeById(row.episode_id);
        } else if (now.probability !== row.probability)
          writer.setProbability(row.episode_id, now.probability);
      }
    });
  },
};

const verdicts: Follower = {
  cursor: 'outcomes:verdicts',
  table: 'verdicts',
  writesDesk: true,
  take(desk, revisions) {
    desk.store.transaction(['desk', 'derived'], () => {
      const lessons = lessonsOf(desk);
      replaceAlerts(desk, MISCLASSIFICATION, misclassificationAlerts(lessons));
      if (saveWeights(desk, learnWeights(lessons))) rewind(desk, reweighing);
      const ids = desk.store
        .sql<string>('SELECT episode_id FROM verdicts WHERE seq > @after AND seq <= @through ORDER BY seq')
        .pluck()
        .all(revisions);
      OutcomeWriter.write(desk, (writer) => {
        for (const id of ids) writer.judgeById(id);
      });
    });
  },
};

/** Takes in the verdicts given since the last call: their own episodes, the weights and the alert. */
export function takeInVerdicts(desk: Desk): void {
  followToTheEnd(desk, [verdicts]);
}
