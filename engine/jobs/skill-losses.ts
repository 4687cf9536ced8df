import { posix } from 'node:path';
import { readConfig } from '../hermes/config.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import { skillsByName } from '../hermes/skill-names.ts';
import { parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { historyOf, versionsInBatch } from '../versions/history.ts';
import { installedSkills, wasSingleFile } from '../versions/installed.ts';
import { readManifest, snapshotText } from '../versions/snapshots.ts';
import { getSubject } from '../versions/subjects.ts';
import {
  CAUSES,
  fileNeeds,
  jobInWords,
  type Loadable,
  needInWords,
  skillNeeds,
  whyUnloadable,
} from './skill-needs.ts';

interface SkillState {
  path: string;
  snapshot: string | null;
  /** As it is now, unless given. */
  disabled?: boolean;
}

/** One skill on both sides of a change, whether or not that has been made. A new skill has no id. */
export interface SkillChange {
  id: string | null;
  before: SkillState;
  after: SkillState;
}

export const reversed = ({ id, before, after }: SkillChange): SkillChange => ({
  id,
  before: after,
  after: before,
});

function loadable(
  desk: Desk,
  { id }: SkillChange,
  { path, snapshot }: SkillState,
): Omit<Loadable, 'disabled'>[] {
  if (snapshot === null) return [];
  const subject = id ? getSubject(desk, id) : undefined;
  const single_file = !!id && wasSingleFile(desk, id);
  const plugin = pluginOf(desk.home.path, path)?.name ?? null;
  const name =
    subject && (plugin || subject.snapshot === snapshot)
      ? subject.name
      : (parseSkill(snapshotText(desk, snapshot, SKILL_FILE) ?? '').name ?? posix.basename(path, '.md'));
  return [{ name, path, single_file, plugin }];
}

function lostByName(desk: Desk, changes: SkillChange[]): string[] {
  const needs = skillNeeds(desk);
  if (needs.length === 0) return [];
  const ids = new Set(changes.map(({ id }) => id));
  const paths = new Set(changes.flatMap(({ id, after }) => (id ? [] : after.path)));
  const others = installedSkills(desk).filter(({ id, path }) => !ids.has(id) && !paths.has(path));
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const off = new Set(readConfig(desk.home.path).disabledSkills);
    const changed = changes.flatMap((change) => {
      const skills = loadable(desk, change, change[side]);
      const { disabled } = change[side];
      // Hermes disables by name, so a namesake goes too.
      if (disabled !== undefined) for (const { name } of skills) off[disabled ? 'add' : 'delete'](name);
      return skills;
    });
    const skills = [...others, ...changed].map((skill) => ({ ...skill, disabled: off.has(skill.name) }));
    return skillsByName(desk.home.path, skills);
  });
  const said = new Set<string>();
  return needs.flatMap((need) => {
    const [was = [], is] = [before?.get(need.name), after?.get(need.name)];
    const cause = whyUnloadable(is);
    const key = `${need.job?.id ?? need.bundle} ${was[0]?.path}`;
    if (!cause || was.length === 0 || cause === whyUnloadable(was) || said.has(key)) return [];
    said.add(key);
    return `${needInWords(need)}, and after this change ${CAUSES[cause]}.`;
  });
}

function lostByPath(desk: Desk, changes: SkillChange[]): string[] {
  const neededIn = fileNeeds(desk);
  return changes.flatMap(({ before, after }) =>
    (before.snapshot ? neededIn(before.path) : [])
      .filter(
        ({ file }) =>
          !after.snapshot ||
          after.path !== before.path ||
          (readManifest(desk, before.snapshot).has(file) && !readManifest(desk, after.snapshot).has(file)),
      )
      .map(
        ({ job, file }) =>
          `${jobInWords(job)} uses ${posix.join(before.path, file)}, and after this change that is not there.`,
      ),
  );
}

/** A sentence for each skill, or file of one, that these changes take from a job or a bundle. */
export function skillLosses(desk: Desk, changes: SkillChange[]): string[] {
  if (changes.length === 0) return [];
  return [...new Set([...lostByName(desk, changes), ...lostByPath(desk, changes)])];
}

/** What going back to a version would do. As in a rollback, a skill moves only if nothing else differs. */
export function changeToVersion(desk: Desk, id: string, version: number): SkillChange[] {
  const before = getSubject(desk, id);
  const to = historyOf(desk, before).find((one) => one.version === version);
  if (before.kind !== 'skill' || !to) return [];
  const path = to.snapshot === before.snapshot ? to.path : before.path;
  return [{ id, before, after: { path, snapshot: to.snapshot } }];
}

/** What a batch of versions did to skills. */
export function changesInBatch(desk: Desk, batch: string): SkillChange[] {
  const versions = versionsInBatch(desk, batch);
  return [...new Set(versions.map(({ subject_id }) => subject_id))].flatMap((id) => {
    const own = versions.filter(({ subject_id }) => subject_id === id);
    const [first, after] = [own[0], own.at(-1)];
    if (!first || !after || getSubject(desk, id).kind !== 'skill') return [];
    const before = historyOf(desk, { id }).find(({ version }) => version === first.version - 1);
    return { id, before: before ?? { path: first.path, snapshot: null }, after };
  });
}
