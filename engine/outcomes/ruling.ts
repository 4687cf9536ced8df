import type { Evidence, Outcome, OutcomeKind } from '../../shared/outcome.ts';
import { type Examination, isDisputed, type Weights, weigh } from './judge.ts';

export interface Verdict {
  judged_by: 'operator' | 'model';
  outcome: OutcomeKind;
  reason: string;
}

const CERTAINTY = { operator: 1, model: 0.9 };

function evidenceOf({ judged_by, outcome, reason }: Verdict): Evidence {
  const said = outcome === 'unknown' ? 'as unknown' : `a ${outcome}`;
  const detail = `The ${judged_by} judged it ${said}${reason ? `: ${reason}` : '.'}`;
  return { code: `${judged_by}_verdict`, detail, points_to: outcome, call_id: null };
}

/**
 * The operator's verdict is final. A model's settles only what the signals left unknown or unconfirmed,
 * confirms nothing, and never overrules the person who asked.
 */
export function rule(examination: Examination, weights: Weights, verdicts: Verdict[]): Outcome {
  const weighed = weigh(examination, weights);
  const open = weighed.outcome !== 'failure' && !weighed.confirmed && examination.status !== 'excused';
  const verdict =
    verdicts.find(({ judged_by }) => judged_by === 'operator') ??
    verdicts.find(
      ({ outcome }) => open && (outcome === 'failure' || (outcome === 'success' && !isDisputed(examination))),
    );
  if (!verdict) return { ...weighed, evidence: examination.evidence, judged_by: 'signals' };
  const { outcome, judged_by } = verdict;
  const sure = CERTAINTY[judged_by];
  return {
    outcome,
    confirmed: outcome === 'success' && judged_by === 'operator',
    probability: { success: sure, failure: Number((1 - sure).toFixed(2)), unknown: weighed.probability }[
      outcome
    ],
    evidence: [evidenceOf(verdict), ...examination.evidence],
    judged_by,
  };
}
