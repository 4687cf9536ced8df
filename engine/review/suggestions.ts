import type { Actor } from '../../shared/actor.ts';
import type { Candidate } from '../../shared/candidate.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import type { FailureMode } from '../../shared/record.ts';
import { recoveryOf, type WaitingChange } from '../confidence/detail.ts';
import { mentions, withKnownFailure } from '../confidence/known-failure.ts';
import { helperPlan, type SuggestionPlan, patchPlan, scriptPlan } from '../confidence/suggestions.ts';
import { summariesOf } from '../confidence/summaries.ts';
import type { Summary } from '../confidence/summary.ts';
import { skillTexts } from '../episodes/skill-texts.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import { draftFromEpisode } from '../reflexes/learn/mining/by-hand.ts';
import { listCandidates } from '../reflexes/learn/mining/candidates.ts';
import { snapshotToEdit } from '../versions/snapshots.ts';
import { filesOf } from './changes.ts';
import { digest, findItem, type Item, waitingItems } from './items.ts';
import { propose } from './propose.ts';
import { recover } from './recovered.ts';
import { requireReflex } from '../reflexes/program/file/parse.ts';
import { exportScript, whyNoScript } from './reflex/export.ts';
import type { Desk } from '../store/desk.ts';
import { findSubject, listSubjects } from '../versions/subjects.ts';

const ORIGIN = 'suggestion';

/** The changes to a skill that wait in the inbox. */
export function waitingChanges(
  desk: Desk,
  skill: string,
  items: Item[] = waitingItems(desk),
): WaitingChange[] {
  return items
    .filter((item) => item.kind === 'skill' && item.subject === skill)
    .map((item) => {
      const files = filesOf(desk, item);
      const side = (which: 'before' | 'after'): string => files.map((file) => file[which] ?? '').join('\n');
      return { id: item.id, summary: item.summary, before: side('before'), after: side('after') };
    });
}

/** Finding out reads each change's files, and every turn has the screens ask again. */
const addressed = new WeakMap<FailureMode, { key: string; id: string | undefined }>();

/** The waiting change that deals with a failure mode, if there is one. */
function changeFor(desk: Desk, skill: string, mode: FailureMode, items: Item[]): string | undefined {
  // A change that went live unreviewed waits too, but it may be the very cause.
  const proposed = items.filter(
    (item) => item.subject === skill && item.changes.every((change) => change.live === undefined),
  );
  if (proposed.length === 0) return undefined;
  const key = JSON.stringify(proposed.map(({ id, changes }) => [id, changes]));
  if (addressed.get(mode)?.key !== key) {
    const recovery = recoveryOf(desk, mode);
    const found = waitingChanges(desk, skill, proposed).find(({ before, after }) =>
      mentions(before, after, mode, recovery),
    );
    addressed.set(mode, { key, id: found?.id });
  }
  return addressed.get(mode)?.id;
}

function patchFor(
  desk: Desk,
  skill: string,
  summary: Summary,
  mode: FailureMode,
  items: Item[],
): SuggestionPlan {
  return patchPlan(skill, summary, mode, {
    waiting: changeFor(desk, skill, mode, items),
    fixed: recoveryOf(desk, mode)?.exact ?? false,
    restorable:
      summary.good_text !== null &&
      skillTexts(desk, skill).some(({ hash, exact }) => exact && hash === summary.good_text),
  });
}

/** One for each skill, so that a script once approved or rejected is not suggested again. */
const scriptProposalId = (skill: string): string => digest(['script', skill]).slice(0, 10);

function scriptDecided(desk: Desk, skill: string): boolean {
  const item = findItem(desk, scriptProposalId(skill));
  return item !== undefined && !isWaiting(item);
}

/** The best of each kind first: the gravest patch, the helper that saves most, the most repeated commands. */
export function suggestionPlans(desk: Desk): SuggestionPlan[] {
  const installed = new Set(
    listSubjects(desk, 'skill').flatMap(({ name, present }) => (present ? name : [])),
  );
  const skills = [...summariesOf(desk, 'skill')].filter(([name]) => installed.has(name));
  const items = waitingItems(desk);
  const patches = skills
    .sort(([, a], [, b]) => (a.confidence?.score ?? 1) - (b.confidence?.score ?? 1))
    .flatMap(([name, summary]) =>
      summary.recurring ? patchFor(desk, name, summary, summary.recurring, items) : [],
    );
  const pending = new Set(items.map((item) => item.id));
  const helpers = listCandidates(desk)
    .filter(({ id, backtest }) => pending.has(id) && backtest.gate === 'passed' && backtest.agreed > 1)
    .map(helperPlan);
  const scripts = skills.flatMap(([name, { routine, failing }]) =>
    routine && !failing && !scriptDecided(desk, name) ? scriptPlan(name, routine) : [],
  );
  return [patches, helpers, scripts.sort((a, b) => b.episodes.length - a.episodes.length)]
    .flatMap((plans) => plans.map((plan, rank) => ({ plan, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ plan }) => plan);
}

const noFix = (skill: string): Refusal =>
  new Refusal(
    'no_fix',
    `History holds no fix for this failure of ${skill}. Use Improve to have your model look for one.`,
  );

/** Proposes a note in SKILL.md on a failure mode, with what got past it. */
export function proposeKnownFailure(desk: Desk, actor: Actor, name: string, mode: FailureMode): string {
  const skill = findSubject(desk, `skill:${name}`);
  const before = snapshotToEdit(desk, skill.snapshot, SKILL_FILE);
  if (before === null) throw new Refusal('no_skill', `${name} has no SKILL.md to patch.`);
  const recovery = recoveryOf(desk, mode);
  if (!recovery?.exact) throw noFix(name);
  const after = withKnownFailure(before, mode, recovery);
  if (after === before)
    throw new Refusal(
      'already_noted',
      `The SKILL.md of ${name} already has this note. Edit the skill to improve it.`,
    );
  const same = waitingChanges(desk, name).find((change) => change.after === after);
  const proposal =
    same ??
    propose(desk, actor, {
      kind: 'skill',
      subject: skill.id,
      files: { [SKILL_FILE]: after },
      origin: ORIGIN,
      summary: `Add what worked for “${mode.name}”`,
      evidence: {
        episodes: [...new Set([recovery.episode_id, ...mode.episodes, ...mode.recovered_episodes])],
        notes: [{ code: 'failure_mode', detail: `${mode.pattern} (${mode.fault_reason})` }],
      },
    });
  return proposal.id;
}

/** From the candidate that covers most of these episodes, whose slots are proven; else from the latest of them. */
function proposeScript(desk: Desk, actor: Actor, skill: string, episodes: string[]): string {
  const covered = (candidate: Candidate): number =>
    candidate.episodes.filter(({ id }) => episodes.includes(id)).length;
  const [best] = listCandidates(desk)
    .filter((each) => covered(each) > 0 && !whyNoScript(requireReflex(each.yaml, each.name)))
    .sort((a, b) => covered(b) - covered(a));
  const source = best
    ? { id: best.id, yaml: best.yaml }
    : { yaml: draftFromEpisode(desk, episodes.at(-1) ?? '').yaml };
  return exportScript(desk, actor, { ...source, as: 'skill' }, scriptProposalId(skill)).id;
}

/** Does what a suggestion's button says, and gives the proposal to open. */
export function actOn(desk: Desk, actor: Actor, id: string): string {
  const plan = suggestionPlans(desk).find((one) => one.id === id);
  if (!plan)
    throw new Refusal(
      'no_suggestion',
      `There is no suggestion "${id}" now.`,
      '`reflex-desk insights` lists them.',
    );
  const { act, skill } = plan;
  switch (act.does) {
    case 'open':
      return act.proposal;
    case 'note_failure':
      return proposeKnownFailure(desk, actor, skill, act.mode);
    case 'improve':
      throw noFix(skill);
    case 'bring_back':
      return recover(desk, actor, skill, act.text_hash).id;
    case 'write_script':
      return proposeScript(desk, actor, skill, act.episodes);
  }
}
