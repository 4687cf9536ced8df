import type { CaseResult, EvaluationFigures, TrialRun } from '../../shared/evaluation.ts';
import type { Case } from '../../shared/suite.ts';

const Z = 1.96;

function wilson(passed: number, total: number): Pick<EvaluationFigures, 'low' | 'high'> {
  const centre = (passed + Z ** 2 / 2) / (total + Z ** 2);
  const reach = (Z * Math.sqrt((passed * (total - passed)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  return { low: passed === 0 ? 0 : centre - reach, high: passed === total ? 1 : centre + reach };
}

export function evaluationFiguresOf(runs: TrialRun[]): EvaluationFigures {
  const judged = runs.filter(({ verdict }) => verdict !== 'lost');
  const total = judged.length;
  const counts = {
    passed: judged.filter(({ verdict }) => verdict === 'passed').length,
    total,
    lost: runs.length - total,
  };
  if (total === 0)
    return { ...counts, pass_rate: null, low: null, high: null, tokens: null, duration_ms: null };
  const mean = (of: 'tokens' | 'duration_ms'): number =>
    Math.round(judged.reduce((sum, run) => sum + run[of], 0) / total);
  return {
    ...counts,
    pass_rate: counts.passed / total,
    ...wilson(counts.passed, total),
    tokens: mean('tokens'),
    duration_ms: mean('duration_ms'),
  };
}

export function caseResult(
  each: Case,
  current: TrialRun[],
  proposed: TrialRun[] | null,
  held_back = false,
): CaseResult {
  const before = { ...evaluationFiguresOf(current), runs: current };
  const after = proposed && { ...evaluationFiguresOf(proposed), runs: proposed };
  const gain = (after?.pass_rate ?? Number.NaN) - (before.pass_rate ?? Number.NaN);
  return {
    name: each.name,
    request: each.request,
    fixed_rule: each.fixed_rule === true,
    model_graded: each.expect.rubric !== undefined,
    held_back,
    change: gain < 0 ? 'regressed' : gain > 0 ? 'improved' : 'same',
    current: before,
    proposed: after,
  };
}

/** Regressions, then what still fails, then what was fixed. */
export function worstFirst(cases: CaseResult[]): CaseResult[] {
  const rank = ({ change, current, proposed }: CaseResult): number =>
    change === 'regressed' ? 0 : (proposed ?? current).pass_rate !== 1 ? 1 : change === 'improved' ? 2 : 3;
  return cases.toSorted((a, b) => rank(a) - rank(b));
}
