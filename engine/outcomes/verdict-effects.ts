import type { ChangedOutcome } from '../../shared/contract/outcomes.ts';
import { outcomeWord } from '../../shared/outcome.ts';
import type { Desk } from '../store/desk.ts';
import { type Findings, type Weights, weigh } from './judge.ts';
import { rule, type Verdict } from './ruling.ts';

/** The episodes other than `judged` whose outcome differs under the two sets of weights, newest first. */
export function changedByWeights(
  desk: Desk,
  judged: string,
  before: Weights,
  after: Weights,
): ChangedOutcome[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const moved = desk.store
    .sql<string>('SELECT DISTINCT findings FROM outcomes')
    .pluck()
    .all()
    .filter((text) => {
      const findings = JSON.parse(text) as Findings;
      return outcomeWord(weigh(findings, before)) !== outcomeWord(weigh(findings, after));
    });
  if (moved.length === 0) return [];
  const verdictsOn = desk.store.sql<Verdict>(
    'SELECT judged_by, outcome, reason FROM verdicts WHERE episode_id = ? AND outcome IS NOT NULL',
  );
  return desk.store
    .sql<{ id: string; findings: string }>(
      `SELECT episode_id AS id, findings FROM outcomes
       WHERE episode_id <> ? AND findings IN (SELECT value FROM json_each(?)) ORDER BY at DESC`,
    )
    .all(judged, JSON.stringify(moved))
    .flatMap(({ id, findings }) => {
      const [examination, verdicts] = [
        { ...(JSON.parse(findings) as Findings), evidence: [] },
        verdictsOn.all(id),
      ];
      const under = (weights: Weights): ChangedOutcome['to'] =>
        outcomeWord(rule(examination, weights, verdicts));
      const [from, to] = [under(before), under(after)];
      return from === to ? [] : [{ id, from, to }];
    });
}
