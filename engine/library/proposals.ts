import type { Actor } from '../../shared/actor.ts';
import { groupBy } from '../../shared/group-by.ts';
import type { LibraryAction } from '../../shared/library.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { readConfig } from '../hermes/config.ts';
import { ESSENTIAL_SKILLS } from '../hermes/curator.ts';
import { absorbed } from '../review/absorb.ts';
import { namesOf, unchanged } from '../review/changes.ts';
import { addItem, type Change } from '../review/items.ts';
import { toProposal } from '../review/proposals.ts';
import { actionOf } from '../review/skill-actions.ts';
import { skillObstacles } from '../review/skill-obstacles.ts';
import type { Desk } from '../store/desk.ts';
import { type InstalledSkill, installedSkills } from '../versions/installed.ts';
import { leftOutOf } from '../versions/left-out.ts';
import { findSubject } from '../versions/subjects.ts';
import { noFolderRefusal } from '../versions/target.ts';
import { readManifest } from '../versions/snapshots.ts';
import { sourceFinder } from '../versions/skill-source.ts';

const MOST_NAMED = 5;

interface Proposed {
  proposal: Proposal;
  notes: string[];
}

/** What becomes of one skill. `note` says why it is not what was asked. */
interface Plan {
  skill: InstalledSkill;
  action: LibraryAction | null;
  note?: string;
}

function chosen(desk: Desk, installed: InstalledSkill[], names: string[]): InstalledSkill[] {
  const byId = new Map(installed.map((skill) => [skill.id, skill]));
  const skills = names.map((name) => {
    const skill = byId.get(name) ?? byId.get(findSubject(desk, `skill:${name}`).id);
    if (!skill) throw new Refusal('no_subject', `${name} is archived or deleted already.`);
    return skill;
  });
  return [...new Set(skills)];
}

function planner(desk: Desk, installed: InstalledSkill[], asked: InstalledSkill[]) {
  const off = readConfig(desk.home.path).disabledSkills;
  const { toArchiving, toMoving, toDisabling } = skillObstacles(
    desk,
    installed,
    new Set(asked.map(({ id }) => id)),
  );
  return (skill: InstalledSkill, action: LibraryAction): Plan => {
    const leave = (why: string): Plan => ({ skill, action: null, note: `Left as it is, since ${why}` });
    const isOff = off.includes(skill.name);
    if (action === 'enable') {
      if (isOff) return { skill, action };
      return leave(skill.disabled ? 'its plugin is not enabled' : 'it is not disabled');
    }
    if (ESSENTIAL_SKILLS.includes(skill.name)) return leave('Hermes itself needs it');
    const refused = action === 'archive' ? toArchiving(skill) : null;
    if (refused) return leave(refused);
    const stays = action === 'archive' ? toMoving(skill) : null;
    if (action === 'archive' && !stays) return { skill, action };
    const needless = isOff ? 'it is disabled already' : toDisabling(skill);
    if (needless) return leave(stays ? `${stays}, and ${needless}` : needless);
    return { skill, action: 'disable', ...(stays && { note: `Disabled and not archived, since ${stays}` }) };
  };
}

function notesOn(plans: Plan[]): string[] {
  return [...groupBy(plans, ({ note }) => note)].flatMap(([note, some]) => {
    const names = some.slice(0, MOST_NAMED).map(({ skill }) => skill.name);
    const more = some.length > MOST_NAMED ? ` and ${some.length - MOST_NAMED} more` : '';
    return note ? `${note}: ${names.join(', ')}${more}.` : [];
  });
}

function changesOf(plans: Plan[]): Change[] {
  return plans.flatMap(({ skill, action }): Change[] => {
    if (action === 'archive') return [{ ...unchanged(skill), next: null, archive: true }];
    return action ? [{ ...unchanged(skill), disabled: action === 'disable' }] : [];
  });
}

/** "archive 12 skills and disable pdf". */
function inWords(changes: Change[]): string {
  return [...groupBy(changes, actionOf)]
    .map(([action, some]) => `${action} ${some.length > 1 ? plural(some.length, 'skill') : some[0]?.name}`)
    .join(' and ');
}

function proposed(desk: Desk, actor: Actor, changes: Change[], summary: string, notes: string[]): Proposed {
  const item = addItem(desk, actor, {
    kind: 'skill',
    subject: namesOf(changes),
    origin: actor.kind,
    summary: summary.replace(/^./, (letter) => letter.toUpperCase()),
    changes,
    evidence: { episodes: [], notes: notes.map((detail) => ({ code: 'library', detail })) },
  });
  return { proposal: toProposal(desk, item), notes };
}

/** One proposal for all of the skills. One that cannot go into Hermes's archive is disabled instead. */
export function proposeAction(desk: Desk, actor: Actor, action: LibraryAction, names: string[]): Proposed {
  const installed = installedSkills(desk);
  const skills = chosen(desk, installed, names);
  const plan = planner(desk, installed, skills);
  const plans = skills.map((skill) => plan(skill, action));
  const [changes, notes] = [changesOf(plans), notesOn(plans)];
  if (changes.length === 0)
    throw new Refusal('no_change', `There is nothing to ${action}. ${notes.join(' ')}`);
  return proposed(desk, actor, changes, inWords(changes), notes);
}

function uncopied(desk: Desk, { id, name, snapshot }: InstalledSkill): string[] {
  const files = leftOutOf(desk, id, snapshot).flatMap(([path, cause]) => (cause ? path : []));
  return files.length > 0
    ? [`Not merged, and left in ${name}'s folder: ${files.slice(0, MOST_NAMED).join(', ')}.`]
    : [];
}

/** A proposal, for the operator to edit, in which one skill absorbs others, and those are archived. */
export function proposeMerge(desk: Desk, actor: Actor, target: string, names: string[]): Proposed {
  const installed = installedSkills(desk);
  const [into, ...skills] = chosen(desk, installed, [target, ...names]);
  if (!into || skills.length === 0) throw new Refusal('no_merge', 'A skill cannot be merged into itself.');
  const source = sourceFinder(desk)(into);
  if (source === 'hub' || source === 'plugin')
    throw new Refusal(
      'no_merge',
      `${into.name} comes from ${source === 'hub' ? 'the hub' : 'a plugin'}, so its next update would overwrite what is merged into it. Keep a skill of your own instead.`,
    );
  if (into.disabled)
    throw new Refusal(
      'no_merge',
      `${into.name} is disabled, so Hermes would load none of what is merged into it. Enable it first.`,
    );
  const merged = skills.reduce(
    (change, { name, snapshot }) => absorbed(desk, change, { name, next: snapshot }),
    unchanged(into),
  );
  if (into.single_file && readManifest(desk, merged.next).size > 1) throw noFolderRefusal(into.path);
  const plan = planner(desk, installed, skills);
  const plans = skills.map((skill) => plan(skill, 'archive'));
  const rest = changesOf(plans);
  const kept = skills.some(({ name }) => name === into.name) ? into.path : into.name;
  const summary = `merge ${namesOf(skills.map(unchanged))} into ${kept}`;
  const whole = rest.length > 0 ? `${summary}; ${inWords(rest)}` : summary;
  return proposed(desk, actor, [merged, ...rest], whole, [
    ...notesOn(plans),
    ...skills.flatMap((skill) => uncopied(desk, skill)),
  ]);
}
