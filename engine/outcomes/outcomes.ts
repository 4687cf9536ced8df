import type { Evidence, Outcome } from '../../shared/outcome.ts';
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
