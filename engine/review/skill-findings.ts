import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { type Finding, isWaiting } from '../../shared/proposal.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import { type DeadLink, deadLinks } from '../hermes/support-links.ts';
import { reversed, type SkillChange, skillLosses } from '../jobs/skill-losses.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import type { Desk } from '../store/desk.ts';
import { installedSkills } from '../versions/installed.ts';
import { readManifest, snapshotText } from '../versions/snapshots.ts';
import { prefixOf } from './changes.ts';
import type { Change, Item } from './items.ts';
import { obstacleFindings } from './skill-obstacles.ts';

/** What jobs and bundles lose by a proposal or, with `undo`, by taking it back. */
export function lossesBy(desk: Desk, { changes }: Item, undo: boolean): string[] {
  const sides = changes
    .filter(({ kind }) => kind === 'skill')
    .map(
      ({ subject_id, path, moved_from, base, next, disabled }): SkillChange => ({
        id: subject_id,
        before: {
          path: moved_from ?? path,
          snapshot: base,
          disabled: disabled === undefined ? undefined : !disabled,
        },
        after: { path, snapshot: next, disabled },
      }),
    );
  return skillLosses(desk, undo ? sides.map(reversed) : sides);
}

/** A skill's reflexes go with it. One that is in the proposal shows there. */
function lostReflexes(desk: Desk, { changes }: Item): string[] {
  const going = changes.filter(
    ({ kind, next, live }) => kind === 'skill' && next === null && live === undefined,
  );
  if (going.length === 0) return [];
  return listReflexes(desk).flatMap(({ name, path }) => {
    const skill = going.find((change) => path.startsWith(`${change.path}/`));
    return skill ? `The reflex ${name} is kept in ${skill.name}, and goes with it.` : [];
  });
}

/** A skill may run another's script, or read its notes, without Hermes counting a use. */
function lostToOtherSkills(desk: Desk, { changes }: Item): string[] {
  const going = changes.filter(({ kind, next, base }) => kind === 'skill' && base !== null && next === null);
  if (going.length === 0) return [];
  const changed = new Set(changes.map(({ subject_id }) => subject_id));
  const staying = installedSkills(desk).filter(({ id, disabled }) => !disabled && !changed.has(id));
  return staying.flatMap(({ name, snapshot }) => {
    const paths = (snapshotText(desk, snapshot, SKILL_FILE) ?? '').match(/(?:\.\.|skills)\/\S+/g) ?? [];
    return going
      .filter(({ path }) =>
        paths.some((one) => one.includes(`${path}/`) || one.includes(`../${posix.basename(path)}/`)),
      )
      .map((skill) => `${name} points to files in ${skill.path}, and after this change those are not there.`);
  });
}

function newDeadLinks(desk: Desk, { path, base, next }: Change): DeadLink[] {
  if (next === null || next === base) return [];
  const [before = [], after = []] = [base, next].map((snapshot) => [...readManifest(desk, snapshot).keys()]);
  const holds = (files: string[], file: string): boolean =>
    files.some((one) => one === file || one.startsWith(`${file}/`));
  // What is on disk and in neither snapshot is behind a link, too large to keep, or a cron script.
  const isElsewhere = (file: string): boolean =>
    [path, '.'].some((root) => existsSync(resolve(desk.home.path, root, file)));
  const deadIn = (snapshot: string | null, own: string[], other: string[]): DeadLink[] =>
    deadLinks(snapshotText(desk, snapshot, SKILL_FILE) ?? '', (file) =>
      file.includes('/')
        ? holds(own, file) || (!holds(other, file) && isElsewhere(file))
        : holds([...own, ...other], file),
    );
  const known = new Set(deadIn(base, before, after).map((link) => link.path));
  return deadIn(next, after, before).filter((link) => !known.has(link.path));
}

/** What a change to skills breaks elsewhere. A loss does not block: the operator may mean to change the job next. */
export function skillFindings(desk: Desk, item: Item): Finding[] {
  const reverting = item.form === 'unreviewed' && isWaiting(item) ? lossesBy(desk, item, true) : [];
  const losses = [
    ...lossesBy(desk, item, false),
    ...reverting.map((loss) => `If you revert it: ${loss.replace('after this change', 'then')}`),
    ...lostReflexes(desk, item),
    ...lostToOtherSkills(desk, item),
  ];
  const links = item.changes.flatMap((change) =>
    (change.kind === 'skill' ? newDeadLinks(desk, change) : []).map(
      ({ path, line }): Finding => ({
        check: 'links',
        blocks: false,
        path: prefixOf(item, change) + SKILL_FILE,
        line,
        detail: `It points to ${path}, which the skill does not have.`,
      }),
    ),
  );
  return [
    ...(isWaiting(item) ? obstacleFindings(desk, item) : []),
    ...losses.map((detail): Finding => ({ check: 'needed', blocks: false, detail })),
    ...links,
  ];
}
