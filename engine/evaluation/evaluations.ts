import type { Results } from '../../shared/contract/evaluation.ts';
import { type CaseResult, Evaluation } from '../../shared/evaluation.ts';
import type { EvaluationResult } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { evaluatedSkills, recordEvaluation, verdictOn } from '../review/gate.ts';
import { getItem, type Item } from '../review/items.ts';
import type { Desk } from '../store/desk.ts';
import { getSubject, newId } from '../versions/subjects.ts';
import { figuresOf, worstFirst } from './figures.ts';
import { findJob, type Work } from './jobs.ts';
import { suiteHash } from './suites/approved.ts';

export type Tested = Pick<Evaluation, 'skill' | 'proposal_id' | 'hash' | 'suite_hash'>;

/** Null unless every case has a verdict: an outage must not excuse a version from its hardest case. */
export function resultOf(cases: CaseResult[]): EvaluationResult | null {
  const sides = cases.map(({ name, fixed_rule, current, proposed }) => ({
    name,
    fixed_rule,
    ...(proposed ?? current),
  }));
  const fixed_rules_failed = sides
    .filter(({ fixed_rule, passed, total }) => fixed_rule && passed < total)
    .map(({ name }) => name);
  if (fixed_rules_failed.length === 0 && sides.some(({ total }) => total === 0)) return null;
  const { passed, total } = figuresOf(sides.flatMap(({ runs }) => runs));
  return { passed, total, fixed_rules_failed };
}

function whyIncomplete(cases: CaseResult[]): string {
  const unjudged = cases.find(({ current, proposed }) => (proposed ?? current).total === 0);
  const cause = (unjudged?.proposed ?? unjudged?.current)?.runs[0]?.reasons[0]?.detail;
  return `No verdict, and no failure: every run of "${unjudged?.name}" was lost (${cause}). Evaluate again.`;
}

/** Keeps an evaluation, and hands a proposal's to the gate. */
export function conclude({ desk, job, model }: Work, tested: Tested, cases: CaseResult[]): Evaluation {
  const result = resultOf(cases);
  const verdict = result && verdictOn(result);
  const evaluation: Evaluation = {
    ...tested,
    id: newId(),
    at: desk.now().toISOString(),
    model,
    verdict: verdict ? (verdict.ok ? 'passed' : 'failed') : 'incomplete',
    detail: verdict?.detail ?? whyIncomplete(cases),
    current: figuresOf(cases.flatMap(({ current }) => current.runs)),
    proposed:
      tested.proposal_id === null ? null : figuresOf(cases.flatMap(({ proposed }) => proposed?.runs ?? [])),
    cases: worstFirst(cases),
  };
  desk.store
    .sql('INSERT INTO evaluations VALUES (?, ?, ?, ?, ?, ?)')
    .run(evaluation.id, job.id, tested.skill, tested.proposal_id, tested.hash, JSON.stringify(evaluation));
  if (tested.proposal_id)
    recordEvaluation(
      desk,
      tested.proposal_id,
      tested.hash,
      result ?? { passed: 0, total: 0, fixed_rules_failed: [] },
    );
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

export function skillsOf(desk: Desk, item: Item): Subject[] {
  return evaluatedSkills(item).flatMap(({ subject_id }) =>
    subject_id ? [getSubject(desk, subject_id)] : [],
  );
}

function whyOutdated(
  desk: Desk,
  evaluation: Evaluation | null,
  hash: string | null,
  skills: Subject[],
): string | null {
  if (!evaluation) return null;
  if (evaluation.hash !== hash)
    return 'These figures are of earlier bytes, and say nothing about the present ones.';
  return evaluation.suite_hash === suiteHash(desk, skills) ? null : 'The suite has changed since this run.';
}

export function resultsOfProposal(desk: Desk, id: string): Results {
  const item = getItem(desk, id);
  const evaluation =
    findEvaluation(desk, 'proposal_id = ? AND hash = ?', id, item.hash) ??
    findEvaluation(desk, 'proposal_id = ?', id);
  return {
    evaluation,
    outdated: whyOutdated(desk, evaluation, item.hash, skillsOf(desk, item)),
    job: findJob(desk, 'proposal_id = ?', id),
    improve: findJob(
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
    outdated: whyOutdated(desk, evaluation, skill.snapshot, [skill]),
    job: findJob(desk, "kind = 'evaluate' AND proposal_id IS NULL AND subject = ?", skill.name),
    improve: findJob(desk, "kind = 'improve' AND subject = ?", skill.name),
  };
}
