import type { Episode } from '../../shared/episode.ts';
import type { Outcome } from '../../shared/outcome.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { workLeftOut } from './earlier-runs.ts';
import { failuresOf } from './failure.ts';
import { type Examination, examine, type Weights } from './judge.ts';
import { nextTurnId } from './neighbours.ts';
import { rule, type Verdict } from './ruling.ts';
import { stepFailure } from './step-failure.ts';
import { currentWeights } from './weights.ts';

const REVISION = 'outcomes:revision';

const JUDGED = 'outcome, confirmed, probability, judged_by, findings, evidence, failure';
const IS_SAME = `SELECT 1 FROM outcomes WHERE episode_id = ? AND (${JUDGED}) IS (?, ?, ?, ?, ?, ?, ?)`;
const WRITE = `INSERT OR REPLACE INTO outcomes (episode_id, revision, at, errors, ${JUDGED})
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

/** Gathers the evidence on a stored episode. Its next turn is taken from `loaded`, if it is there. */
export function examineStored(desk: Desk, episode: Episode, loaded?: Map<string, Episode>): Examination {
  const id = nextTurnId(desk, episode);
  const next = id === undefined ? undefined : (loaded?.get(id) ?? getEpisode(desk, id));
  return examine(episode, next ? [next] : [], workLeftOut(desk, episode));
}

/** The only writer of the `outcomes` table, for the length of one transaction. */
export class OutcomeWriter {
  readonly #desk: Desk;
  readonly weights: Weights;
  #revision: number;

  private constructor(desk: Desk) {
    this.#desk = desk;
    this.weights = currentWeights(desk);
    this.#revision = Number(readCursor(desk, REVISION) ?? 0);
  }

  static write<T>(desk: Desk, work: (ledger: OutcomeWriter) => T): T {
    return desk.store.transaction('derived', () => {
      const ledger = new OutcomeWriter(desk);
      const result = work(ledger);
      writeCursor(desk, REVISION, String(ledger.#revision));
      return result;
    });
  }

  /** `changed` holds the episodes that have themselves changed: their revision rises even if their outcome stays. */
  judge(episode: Episode, changed?: Map<string, Episode>): void {
    const [{ store }, { id, at }] = [this.#desk, episode];
    const examination = examineStored(this.#desk, episode, changed);
    const verdicts = store
      .sql<Verdict>(
        'SELECT judged_by, outcome, reason FROM verdicts WHERE episode_id = ? AND outcome IS NOT NULL',
      )
      .all(id);
    const { outcome, confirmed, probability, judged_by, evidence } = rule(
      examination,
      this.weights,
      verdicts,
    );
    const { strengths, status } = examination;
    // A failure is counted against a skill or a cron job.
    const counts = episode.skills.length > 0 || episode.cron_job !== null;
    const failure = counts ? failuresOf(episode, examination.evidence)[outcome] : null;
    const values = [
      outcome,
      Number(confirmed),
      probability,
      judged_by,
      JSON.stringify({ strengths, status }),
      JSON.stringify(evidence),
      failure ? JSON.stringify(failure) : null,
    ];
    if (!changed?.has(id) && store.sql(IS_SAME).get(id, ...values)) return;
    store.sql(WRITE).run(id, ++this.#revision, at, episode.steps.filter(stepFailure).length, ...values);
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
