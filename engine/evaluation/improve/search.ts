import { passesInWords, type TrialRun, type Variant } from '../../../shared/evaluation.ts';
import type { Subject } from '../../../shared/version.ts';
import { SKILL_FILE } from '../../hermes/skills.ts';
import { overlay } from '../../review/overlay.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { COMPLETION_TOKENS, playCases, type Runs } from '../evaluate.ts';
import { evaluationFiguresOf } from '../figures.ts';
import type { Work } from '../tasks.ts';
import { clipped } from '../replies.ts';
import type { SkillCase } from '../suites/approved.ts';
import { applyEdit, type Edit } from './edits.ts';
import { frontOf } from './front.ts';
import { type Material, reflect } from './reflection.ts';

/** No more than this many of the front are confirmed and proposed. */
export const MOST_PROPOSED = 3;

export interface TriedVariant extends Omit<Variant, 'on_front'> {
  text: string;
  runs: Runs;
}

export interface Search extends Pick<Material, 'bounds' | 'focus' | 'failed' | 'succeeded'> {
  work: Work;
  skill: Subject;
  repeat: number;
  cases: SkillCase[];
  held: SkillCase[];
  /** The current version first. */
  tried: [TriedVariant, ...TriedVariant[]];
  discarded: string[];
  /** How many rounds and versions the provider lost. */
  unjudged: number;
}

export const allRuns = (runs: Runs, cases: SkillCase[]): TrialRun[] =>
  cases.flatMap((each) => runs.get(each) ?? []);

export async function playText(
  { work, skill, repeat }: Search,
  text: string,
  cases: SkillCase[],
  label: string,
): Promise<Runs> {
  const snapshot = overlay(work.desk, skill.snapshot, { [SKILL_FILE]: text });
  const [runs] = await playCases(work, cases, [new Map([[skill.path, snapshot]])], repeat, label);
  return runs ?? new Map();
}

export function publish({ work, tried, discarded }: Search): void {
  const front = frontOf(tried);
  const variants = tried.map((each) => {
    const { text: _text, runs: _runs, ...variant } = each;
    return { ...variant, on_front: front.includes(each) };
  });
  work.report({ improvement: { variants, discarded } });
}

/** Whether one more version can be tried, leaving enough to confirm the front. */
function affordable({ work: { task }, tried, cases, held, repeat }: Search, extra = 0): boolean {
  const perRun = Math.max(...tried.map(({ figures }) => figures.tokens ?? 0));
  const runs = (cases.length + held.length * Math.min(MOST_PROPOSED, tried.length)) * repeat;
  return task.tokens + runs * perRun + extra < task.budget;
}

/** Why a version cannot be proposed, whatever its rate. Left on the front, it would push off one that can. */
export function faultInRuns(search: Search, runs: Runs, cases: SkillCase[]): string | null {
  const figures = (of: Runs, each: SkillCase) => evaluationFiguresOf(allRuns(of, [each]));
  const fails = (of: Runs, each: SkillCase): boolean => (figures(of, each).pass_rate ?? 1) < 1;
  const broken = cases.find(
    (each) => each.fixed_rule && fails(runs, each) && !fails(search.tried[0].runs, each),
  );
  if (broken) return `It breaks the fixed rule "${broken.name}", which the current version keeps.`;
  const lost = cases.find((each) => figures(runs, each).total === 0);
  if (!lost) return null;
  search.unjudged++;
  return 'The provider lost every run of a case.';
}

async function tryEdit(
  search: Search,
  parent: TriedVariant,
  edit: Edit,
  round: number,
  diagnosis: string,
): Promise<void> {
  const own = clipped(maskSecrets(edit.summary), 160);
  const summary = parent.round === 0 ? own : `${parent.summary}; ${own}`;
  const applied = applyEdit(parent.text, edit, search.bounds);
  if ('fault' in applied) return void search.discarded.push(`${own}: ${applied.fault}`);
  if (search.tried.some(({ text }) => text === applied.text)) return;
  const runs = await playText(search, applied.text, search.cases, `Round ${round}, ${own}: `);
  const fault = faultInRuns(search, runs, search.cases);
  if (fault) return void search.discarded.push(`${own}: ${fault}`);
  const figures = evaluationFiguresOf(allRuns(runs, search.cases));
  const cause =
    parent.round === 0 || parent.diagnosis === diagnosis
      ? diagnosis
      : `${parent.diagnosis} Then: ${diagnosis}`;
  search.tried.push({
    summary,
    round,
    diagnosis: cause,
    figures,
    held_back: null,
    proposal_id: null,
    text: applied.text,
    runs,
  });
}

/** Each round edits a member of the front. False if the budget ended it early. */
export async function runRounds(search: Search, rounds: number, edits: number): Promise<boolean> {
  const { work, cases, tried, discarded } = search;
  const parents = new Set<TriedVariant>();
  for (let round = 1; round <= rounds; round++) {
    if (!affordable(search, 2 * COMPLETION_TOKENS)) return false;
    const front = frontOf(tried);
    const parent = front.find((each) => !parents.has(each)) ?? front[0] ?? tried[0];
    parents.add(parent);
    work.report({ note: `Round ${round}: diagnosing` });
    const earlier = [
      ...tried.slice(1).map(({ summary, figures }) => `${summary}: passed ${passesInWords(figures)}`),
      ...discarded,
    ];
    const runs = new Map(cases.map((each) => [each, allRuns(parent.runs, [each])]));
    const reflection = await reflect(
      work.complete,
      { ...search, text: parent.text, runs, tried: earlier },
      edits,
    );
    if ('error' in reflection) {
      discarded.push(`Round ${round}: ${reflection.error}.`);
      if (reflection.outage) search.unjudged++;
    } else
      for (const edit of reflection.edits) {
        if (!affordable(search)) return false;
        await tryEdit(search, parent, edit, round, reflection.diagnosis);
        publish(search);
      }
  }
  return true;
}
