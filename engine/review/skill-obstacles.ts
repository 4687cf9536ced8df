import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Finding } from '../../shared/proposal.ts';
import { pinnedSkills } from '../hermes/authors.ts';
import type { Desk } from '../store/desk.ts';
import { type InstalledSkill, installedSkills } from '../versions/installed.ts';
import { sourceFinder } from '../versions/skill-source.ts';
import { readManifest } from '../versions/snapshots.ts';
import { isLink } from '../versions/target.ts';
import type { Item } from './items.ts';
import { actionOf } from './skill-actions.ts';

const NOT_OURS = {
  hub: "the hub's lock file names its folder",
  plugin: 'its files belong to a plugin',
  external: 'its folder is outside the home',
};

/** Each gives the reason against, or null. */
type Obstacles = Record<'toArchiving' | 'toMoving' | 'toDisabling', (skill: InstalledSkill) => string | null>;

/** Where a skill's folder really is, and then where each link in it leads. */
function placesOf(desk: Desk, { path, snapshot }: InstalledSkill): string[] {
  const links = [...readManifest(desk, snapshot)].flatMap(([file, entry]) => ('link' in entry ? file : []));
  return ['', ...links]
    .map((file) => resolve(desk.home.path, path, file))
    .filter((full) => existsSync(full))
    .map((full) => realpathSync.native(full) + sep);
}

/** What stands in the way of one change that takes away the skills with the ids in `going`. */
export function skillObstacles(
  desk: Desk,
  installed: InstalledSkill[],
  going: Set<string | null>,
): Obstacles {
  const home = desk.home.path;
  const [sourceOf, pinned] = [sourceFinder(desk), pinnedSkills(home)];
  const places = new Map(installed.map((skill) => [skill, placesOf(desk, skill)]));
  return {
    toArchiving: ({ name }) => (pinned.has(name) ? 'it is pinned' : null),
    toMoving(skill) {
      const [source, { path }] = [sourceOf(skill), skill];
      if (source !== 'own' && source !== 'bundled') return NOT_OURS[source];
      if (skill.single_file) return 'Hermes would still find a single file in the archive';
      const folders = path.split('/').map((_, at, parts) => resolve(home, ...parts.slice(0, at + 1)));
      if (folders.slice(1).some(isLink)) return 'its folder is reached through a link';
      if (installed.some((other) => other.path.startsWith(`${path}/`)))
        return 'its folder holds another skill';
      const [own] = places.get(skill) ?? [];
      const leadsHere = (other: InstalledSkill): boolean =>
        !!own && other !== skill && !!places.get(other)?.some((place) => place.startsWith(own));
      return installed.some(leadsHere) ? 'another skill has a link into its folder' : null;
    },
    toDisabling: ({ name }) =>
      installed.some((other) => other.name === name && !going.has(other.id))
        ? 'disabling its name would disable another skill too'
        : null,
  };
}

/** The home may have changed around a skill since the proposal was made, with no change to the skill's own files. */
export function obstacleFindings(desk: Desk, { changes }: Item): Finding[] {
  const going = changes.filter((change) => change.disabled || actionOf(change) === 'archive');
  if (going.length === 0) return [];
  const installed = installedSkills(desk);
  const { toArchiving, toMoving, toDisabling } = skillObstacles(
    desk,
    installed,
    new Set(going.map(({ subject_id }) => subject_id)),
  );
  return going.flatMap(({ subject_id, path, disabled }): Finding[] => {
    const skill = installed.find(({ id }) => id === subject_id);
    if (!skill) return [];
    const moved = skill.path === path ? null : `it has moved to ${skill.path}`;
    const why = disabled ? toDisabling(skill) : (moved ?? toArchiving(skill) ?? toMoving(skill));
    if (!why) return [];
    const detail = `${skill.name} can no longer be ${disabled ? 'disabled' : 'archived'}, since ${why}. Choose the skills again, for a new proposal.`;
    return [{ check: 'format', blocks: true, detail }];
  });
}
