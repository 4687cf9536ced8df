import type { TrialRun, Task } from '../../shared/evaluation.ts';
import { Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { findModel } from '../hermes/player.ts';
import { evaluatedChanges, evaluatedSkills } from '../review/gate.ts';
import { findItem, type Item } from '../review/items.ts';
import { approvedAhead, newSkillsOf, suiteHash } from '../review/suites.ts';
import type { Desk } from '../store/desk.ts';
import { getSubject } from '../versions/subjects.ts';
import { conclude, findEvaluation, type Tested } from './evaluations.ts';
import { caseResult } from './figures.ts';
import type { TaskPlan, Work } from './tasks.ts';
import {
  approvedCases,
  casesIn,
  installedSkill,
  refuseGoneSessions,
  type SkillCase,
} from './suites/approved.ts';
import { folderOf } from './trials/folder.ts';
import type { Versions } from './trials/scratch-home.ts';
import { playCase } from './trials/trial.ts';

/** Three or four model calls, each with Hermes's system prompt and tools. */
const GUESSED_RUN_TOKENS = 40_000;
export const COMPLETION_TOKENS = 4000;

export type Runs = Map<SkillCase, TrialRun[]>;

export function tokensPerRun(desk: Desk, skill: string): { tokens: number; source: string } {
  const tried = findEvaluation(desk, 'skill = ?', skill)?.current.tokens;
  if (tried) return { tokens: tried, source: 'its last evaluation' };
  const used = desk.store
    .sql<number | null>(
      `SELECT avg(tokens) FROM (SELECT tokens FROM episodes WHERE tokens > 0 AND NOT by_reflex
         AND id IN (SELECT episode_id FROM episode_skills WHERE skill = ?) ORDER BY at DESC LIMIT 30)`,
    )
    .pluck()
    .get(skill);
  return used
    ? { tokens: Math.round(used), source: 'its recent episodes' }
    : { tokens: GUESSED_RUN_TOKENS, source: 'a guess, as it has no history' };
}

/** The sides take turns, so that a slow spell at the provider falls on both. */
export async function playCases(
  work: Work,
  cases: SkillCase[],
  sides: Versions[],
  repeat: number,
  label = '',
): Promise<Runs[]> {
  const results = sides.map((versions) => ({
    versions,
    runs: new Map(cases.map((each) => [each, [] as TrialRun[]])),
  }));
  for (let round = 0; round < repeat; round++) {
    for (const each of cases) {
      for (const { versions, runs } of results) {
        work.report({ note: `${label}${each.name}` });
        runs.get(each)?.push(await playCase(work, each, versions));
        work.report({ done: work.task.done + 1 });
      }
    }
  }
  return results.map(({ runs }) => runs);
}

interface Comparison {
  tested: Tested;
  cases: SkillCase[];
  /** The current versions, then the proposed ones if there are any. */
  sides: Versions[];
}

function ofProposal(desk: Desk, item: Item): Comparison {
  const changes = evaluatedChanges(item);
  if (changes.length === 0)
    throw new Refusal(
      'not_needed',
      `Proposal ${item.id} gives no skill new bytes, so there is nothing to evaluate.`,
    );
  const firstCases = newSkillsOf(item).flatMap((skill) => {
    const files = approvedAhead(desk, item, skill);
    if (files.length > 0) return files.flatMap(({ path, text }) => casesIn(text, path, skill.name));
    throw new Refusal(
      'no_suite',
      `${skill.name} is new, so approve its suite first, in the inbox.`,
      `Or run \`reflex-desk suite ${item.id} --from FILE --save\`.`,
    );
  });
  refuseGoneSessions(desk, firstCases, 'Approve its suite without those cases.');
  const skills = evaluatedSkills(desk, item);
  const changed = item.changes.filter(({ kind }) => kind === 'skill');
  const current = changed.map(
    ({ path, subject_id, base }) =>
      [
        path,
        item.form === 'unreviewed' || !subject_id || item.state === 'approved'
          ? base
          : getSubject(desk, subject_id).snapshot,
      ] as const,
  );
  return {
    tested: {
      skill: item.subject,
      proposal_id: item.id,
      hash: item.hash,
      suite_hash: suiteHash(desk, skills, item),
    },
    cases: [...skills.flatMap((skill) => approvedCases(desk, skill)), ...firstCases],
    sides: [new Map(current), new Map(changed.map(({ path, next }) => [path, next]))],
  };
}

function ofSkill(desk: Desk, name: string): Comparison {
  try {
    const skill = installedSkill(desk, name);
    return {
      tested: {
        skill: skill.name,
        proposal_id: null,
        hash: skill.snapshot ?? '',
        suite_hash: suiteHash(desk, [skill]),
      },
      cases: approvedCases(desk, skill),
      sides: [new Map([[skill.path, skill.snapshot]])],
    };
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'no_subject') throw error;
    throw new Refusal(
      'no_such_proposal',
      `There is no proposal or installed skill "${name}".`,
      '`reflex-desk inbox` lists the proposals.',
    );
  }
}

export function planEvaluation(desk: Desk, { id, repeat }: Extract<Task, { kind: 'evaluate' }>): TaskPlan {
  const item = findItem(desk, id);
  const { tested, cases, sides } = item ? ofProposal(desk, item) : ofSkill(desk, id);
  for (const each of cases) folderOf(desk, each);
  const { tokens, source } = tokensPerRun(desk, tested.skill);
  const plays = sides.length * repeat;
  const grading = cases.filter(({ expect }) => expect.rubric).length * COMPLETION_TOKENS;
  return {
    kind: 'evaluate',
    subject: tested.skill,
    proposal_id: tested.proposal_id,
    estimate: {
      model: findModel(desk.home.path).model,
      runs: cases.length * plays,
      tokens: (cases.length * tokens + grading) * plays,
      basis: `${plural(cases.length, 'case')} × ${plural(sides.length, 'version')} × ${plural(repeat, 'repeat')}. Tokens are from ${source}.`,
    },
    async run(work) {
      const [current, proposed] = await playCases(work, cases, sides, repeat);
      const evaluation = conclude(
        work,
        tested,
        cases.map((each) => caseResult(each, current?.get(each) ?? [], proposed?.get(each) ?? null)),
      );
      work.report({ evaluation_id: evaluation.id });
      return evaluation.detail;
    },
  };
}
