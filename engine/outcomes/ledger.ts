import type { Episode } from '../../shared/episode.ts';
import type { Outcome } from '../../shared/outcome.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Weights } from './judge.ts';
import { nextTurnId } from './neighbours.ts';
import { rule, type Verdict } from './ruling.ts';
import { type Study, study } from './study.ts';
import { currentWeights } from './weights.ts';

const REVISION = 'outcomes:revision';

const JUDGED = 'outcome, confirmed, probability, judged_by, findings, evidence, incident';
const IS_SAME = `SELECT 1 FROM outcomes WHERE episode_id = ? AND (${JUDGED}) IS (?, ?, ?, ?, ?, ?, ?)`;
const WRITE = `INSERT OR REPLACE INTO outcomes (episode_id, revision, at, errors, ${JUDGED})
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

export function studyKept(desk: Desk, episode: Episode, atHand?: Map<string, Episode>): Study {
  const id = nextTurnId(desk, episode);
  const next = id === undefined ? undefined : (atHand?.get(id) ?? getEpisode(desk, id));
  return study(episode, next ? [next] : []);
}

/** The only writer of the `outcomes` table, for the length of one transaction. */
export class Ledger {
  readonly #desk: Desk;
  readonly weights: Weights;
  #revision: number;

  private constructor(desk: Desk) {
    this.#desk = desk;
    this.weights = currentWeights(desk);
    this.#revision = Number(readCursor(desk, REVISION) ?? 0);
  }

  static write<T>(desk: Desk, work: (ledger: Ledger) => T): T {
    return desk.store.transaction('derived', () => {
      const ledger = new Ledger(desk);
      const result = work(ledger);
      writeCursor(desk, REVISION, String(ledger.#revision));
      return result;
    });
  }

  /** `changed` holds the episodes that have themselves changed: their revision rises even if their outcome stays. */
  judge(episode: Episode, changed?: Map<string, Episode>): void {
    this.enter(episode, studyKept(this.#desk, episode, changed), changed?.has(episode.id) ?? false);
  }

  enter({ id, at }: Pick<Episode, 'id' | 'at'>, studied: Study, hasChanged: boolean): void {
    const { store } = this.#desk;
    const verdicts = store
      .sql<Verdict>(
        'SELECT judged_by, outcome, reason FROM verdicts WHERE episode_id = ? AND outcome IS NOT NULL',
      )
      .all(id);
    const { outcome, confirmed, probability, judged_by, evidence } = rule(studied, this.weights, verdicts);
    const { strengths, footing, errors, incidents } = studied;
    const incident = incidents?.[outcome];
    const values = [
      outcome,
      Number(confirmed),
      probability,
      judged_by,
      JSON.stringify({ strengths, footing }),
      JSON.stringify(evidence),
      incident ? JSON.stringify(incident) : null,
    ];
    if (!hasChanged && store.sql(IS_SAME).get(id, ...values)) return;
    store.sql(WRITE).run(id, ++this.#revision, at, errors, ...values);
  }

  judgeById(id: string, changed?: Map<string, Episode>): void {
    const episode = getEpisode(this.#desk, id);
    if (episode) this.judge(episode, changed);
  }

  /** A probability that moves without changing the outcome is no news to later stages, so the revision stays. */
  setProbability(id: string, probability: Outcome['probability']): void {
    this.#desk.store.sql('UPDATE outcomes SET probability = ? WHERE episode_id = ?').run(probability, id);
  }

  remove(id: string): void {
    this.#desk.store.sql('DELETE FROM outcomes WHERE episode_id = ?').run(id);
  }
}
