import type { Evidence, Outcome } from '../../shared/outcome.ts';
import type { Time } from '../../shared/time.ts';
import type { Desk } from '../store/desk.ts';

export interface OutcomeRow extends Omit<Outcome, 'confirmed' | 'evidence'> {
  confirmed: number;
  evidence: string;
}

export function outcomeFromRow({
  outcome,
  confirmed,
  probability,
  evidence,
  judged_by,
}: OutcomeRow): Outcome {
  return {
    outcome,
    confirmed: confirmed === 1,
    probability,
    evidence: JSON.parse(evidence) as Evidence[],
    judged_by,
  };
}

/** Null until the episode has been judged. */
export function outcomeOf(desk: Desk, episodeId: string): Outcome | null {
  const row = desk.store.sql<OutcomeRow>('SELECT * FROM outcomes WHERE episode_id = ?').get(episodeId);
  return row ? outcomeFromRow(row) : null;
}

export interface ChangedOutcome extends Outcome {
  episode_id: string;
  revision: number;
  at: Time;
}

/** Oldest change first. An outcome's revision rises whenever it, or its episode, changes. */
export function outcomesChangedSince(desk: Desk, revision: number, limit: number): ChangedOutcome[] {
  return desk.store
    .sql<OutcomeRow & { episode_id: string; revision: number; at: Time }>(
      'SELECT * FROM outcomes WHERE revision > ? ORDER BY revision LIMIT ?',
    )
    .all(revision, limit)
    .map((row) => ({
      episode_id: row.episode_id,
      revision: row.revision,
      at: row.at,
      ...outcomeFromRow(row),
    }));
}
