import { resolve } from 'node:path';
import type { Actor } from '../../shared/actor.ts';
import { groupBy } from '../../shared/group-by.ts';
import type { LibraryAction } from '../../shared/library.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { pinnedSkills } from '../hermes/authors.ts';
import { readConfig } from '../hermes/config.ts';
import { ESSENTIAL_SKILLS } from '../hermes/curator.ts';
import { namesOf, unchanged } from '../review/changes.ts';
import { absorbed } from '../review/duplicates.ts';
import { addItem, type Change } from '../review/items.ts';
import { toProposal } from '../review/proposals.ts';
import { actionOf } from '../review/skill-actions.ts';
import type { Desk } from '../store/desk.ts';
import { type InstalledSkill, installedSkills } from '../versions/installed.ts';
import { findSubject } from '../versions/subjects.ts';
import { isLink, noFolderRefusal } from '../versions/target.ts';
import { readManifest } from '../versions/snapshots.ts';
import { sourceFinder } from './library.ts';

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

const NOT_OURS = {
  hub: "the hub's lock file names its folder",
  plugin: 'its files belong to a plugin',
  external: 'its folder is outside the home',
};

function planner(desk: Desk, installed: InstalledSkill[], asked: InstalledSkill[]) {
  const home = desk.home.path;
  const [sourceOf, pinned, off] = [sourceFinder(desk), pinnedSkills(home), readConfig(home).disabledSkills];
  const whyItStays = (skill: InstalledSkill): string | null => {
    const [source, { path }] = [sourceOf(skill), skill];
    if (source !== 'own' && source !== 'bundled') return NOT_OURS[source];
    if (skill.single_file) return 'Hermes would still find a single file in the archive';
    const folders = path.split('/').map((_, at, parts) => resolve(home, ...parts.slice(0, at + 1)));
    if (folders.slice(1).some(isLink)) return 'its folder is reached through a link';
    const nested = installed.some((other) => other.path.startsWith(`${path}/`));
    return nested ? 'its folder holds another skill' : null;
  };
  return (skill: InstalledSkill, action: LibraryAction): Plan => {
    const leave = (why: string): Plan => ({ skill, action: null, note: `Left as it is, since ${why}` });
    const isOff = off.includes(skill.name);
    if (action === 'enable') {
      if (isOff) return { skill, action };
      return leave(skill.disabled ? 'its plugin is not enabled' : 'it is not disabled');
    }
    if (ESSENTIAL_SKILLS.includes(skill.name)) return leave('Hermes itself needs it');
    if (action === 'archive' && pinned.has(skill.name)) return leave('it is pinned');
    const stays = action === 'archive' ? whyItStays(skill) : null;
    if (action === 'archive' && !stays) return { skill, action };
    if (isOff) return leave(`${stays ? `${stays}, and ` : ''}it is disabled already`);
    if (installed.some((other) => other.name === skill.name && !asked.includes(other)))
      return leave(`${stays ? `${stays}, and ` : ''}disabling its name would disable another skill too`);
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

/** A proposal, for the operator to edit, in which one skill absorbs others, and those are archived. */
export function proposeMerge(desk: Desk, actor: Actor, target: string, names: string[]): Proposed {
  const installed = installedSkills(desk);
  const [into, ...skills] = chosen(desk, installed, [target, ...names]);
  if (!into || skills.length === 0) throw new Refusal('no_merge', 'A skill cannot be merged into itself.');
  const merged = skills.reduce(
    (change, { name, snapshot }) => absorbed(desk, change, { name, next: snapshot }),
    unchanged(into),
  );
  if (into.single_file && readManifest(desk, merged.next).size > 1) throw noFolderRefusal(into.path);
  const plan = planner(desk, installed, skills);
  const plans = skills.map((skill) => plan(skill, 'archive'));
  const rest = changesOf(plans);
  const summary = `merge ${namesOf(skills.map(unchanged))} into ${into.name}`;
  const whole = rest.length > 0 ? `${summary}; ${inWords(rest)}` : summary;
  return proposed(desk, actor, [merged, ...rest], whole, notesOn(plans));
}
