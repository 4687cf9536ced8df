import type { Results } from '../../shared/contract/evaluation.ts';
import { type CaseResult, Evaluation } from '../../shared/evaluation.ts';
import type { EvaluationResult } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { evaluatedSkills, recordEvaluation, verdictOn } from '../review/gate.ts';
import { getItem } from '../review/items.ts';
import { suiteHash } from '../review/suites.ts';
import type { Desk } from '../store/desk.ts';
import { newSubjectId } from '../versions/subjects.ts';
import { evaluationFiguresOf, worstFirst } from './figures.ts';
import { findTask, type Work } from './tasks.ts';
import { firstSuite } from './suites/first.ts';

export type Tested = Pick<Evaluation, 'skill' | 'proposal_id' | 'hash' | 'suite_hash'>;

/** Null where an outage could have decided it: a case has no verdict, or the runs lost tip the rate across the bar. */
export function resultOf(cases: CaseResult[]): EvaluationResult | null {
  const sides = cases.map(({ name, fixed_rule, current, proposed }) => ({
    name,
    fixed_rule,
    ...(proposed ?? current),
  }));
  const fixed_rules_failed = sides
    .filter(({ fixed_rule, passed, total }) => fixed_rule && passed < total)
    .map(({ name }) => name);
  const { passed, total } = evaluationFiguresOf(sides.flatMap(({ runs }) => runs));
  const result = { passed, total, fixed_rules_failed };
  if (fixed_rules_failed.length > 0) return result;
  if (sides.some((side) => side.total === 0)) return null;
  // As if each case had gone on as it began. Rounded, since thirds do not add up exactly.
  const whole = sides.reduce((sum, side) => sum + (side.passed / side.total) * side.runs.length, 0);
  const runs = sides.reduce((sum, side) => sum + side.runs.length, 0);
  const withoutLosses = { ...result, passed: Math.round(whole * 1e6), total: runs * 1e6 };
  return verdictOn(withoutLosses).ok === verdictOn(result).ok ? result : null;
}

function whyIncomplete(cases: CaseResult[]): string {
  const sides = cases.map(({ name, current, proposed }) => ({ name, ...(proposed ?? current) }));
  const unjudged = sides.find(({ total }) => total === 0);
  const lost = (unjudged ? [unjudged] : sides)
    .flatMap(({ runs }) => runs)
    .filter(({ verdict }) => verdict === 'lost');
  const what = unjudged
    ? `every run of "${unjudged.name}" was lost`
    : 'the runs that were lost would decide it';
  return `No verdict, and no failure: ${what} (${lost[0]?.reasons[0]?.detail}). Evaluate again.`;
}

/** Keeps an evaluation, and hands a proposal's to the gate. */
export function conclude({ desk, task, model }: Work, tested: Tested, cases: CaseResult[]): Evaluation {
  const result = resultOf(cases);
  const verdict = result && verdictOn(result);
  const evaluation: Evaluation = {
    ...tested,
    id: newSubjectId(),
    at: desk.now().toISOString(),
    model,
    verdict: verdict ? (verdict.ok ? 'passed' : 'failed') : 'incomplete',
    detail: verdict?.detail ?? whyIncomplete(cases),
    current: evaluationFiguresOf(cases.flatMap(({ current }) => current.runs)),
    proposed:
      tested.proposal_id === null
        ? null
        : evaluationFiguresOf(cases.flatMap(({ proposed }) => proposed?.runs ?? [])),
    cases: worstFirst(cases),
  };
  desk.store
    .sql('INSERT INTO evaluations VALUES (?, ?, ?, ?, ?, ?)')
    .run(evaluation.id, task.id, tested.skill, tested.proposal_id, tested.hash, JSON.stringify(evaluation));
  if (tested.proposal_id)
    recordEvaluation(desk, tested.proposal_id, tested.hash, {
      passed: 0,
      total: 0,
      fixed_rules_failed: [],
      ...result,
      suite_hash: tested.suite_hash,
    });
  return evaluation;
}

export function findEvaluation(desk: Desk, where: string, ...values: unknown[]): Evaluation | null {
  const row = desk.store
    .sql<{ evaluation: string }>(
      `SELECT evaluation FROM evaluations WHERE ${where} ORDER BY rowid DESC LIMIT 1`,
    )
    .get(...values);
  return row ? Evaluation.parse(JSON.parse(row.evaluation)) : null;
}

export function getEvaluation(desk: Desk, id: string): Evaluation {
  const evaluation = findEvaluation(desk, 'id = ?', id);
  if (evaluation) return evaluation;
  throw new Refusal('no_evaluation', `There is no evaluation ${id}.`);
}

function whyOutdated(evaluation: Evaluation | null, hash: string | null, suites: string): string | null {
  if (!evaluation) return null;
  if (evaluation.hash !== hash)
    return 'These figures are of earlier bytes, and say nothing about the present ones.';
  return evaluation.suite_hash === suites ? null : 'The suite has changed since this run.';
}

export function resultsOfProposal(desk: Desk, id: string): Results {
  const item = getItem(desk, id);
  const evaluation =
    findEvaluation(desk, 'proposal_id = ? AND hash = ?', id, item.hash) ??
    findEvaluation(desk, 'proposal_id = ?', id);
  return {
    evaluation,
    outdated: whyOutdated(evaluation, item.hash, suiteHash(desk, evaluatedSkills(desk, item), item)),
    first_suite: firstSuite(desk, item),
    task: findTask(desk, 'proposal_id = ?', id),
    improve: findTask(
      desk,
      "kind = 'improve' AND id IN (SELECT job_id FROM evaluations WHERE proposal_id = ?)",
      id,
    ),
  };
}

export function resultsOfSkill(desk: Desk, skill: Subject): Results {
  const evaluation = findEvaluation(desk, 'proposal_id IS NULL AND skill = ?', skill.name);
  return {
    evaluation,
    outdated: whyOutdated(evaluation, skill.snapshot, suiteHash(desk, [skill])),
    first_suite: null,
    task: findTask(desk, "kind = 'evaluate' AND proposal_id IS NULL AND subject = ?", skill.name),
    improve: findTask(desk, "kind = 'improve' AND subject = ?", skill.name),
  };
}
