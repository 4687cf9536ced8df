import { posix } from 'node:path';
import type { SuiteFile } from '../../shared/contract/evaluation.ts';
import type { Subject } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';
import { snapshotText } from '../versions/snapshots.ts';
import { childrenOf } from '../versions/subjects.ts';
import { type Change, digest, type Item } from './items.ts';
import { unreviewedItems, versionsAhead } from './unreviewed.ts';

export const SUITE_PATH = /^evals\/[^/]+\.(ya?ml|YA?ML)$/;

/** A file that changed on disk without review counts as it was before, so nobody can write their own test. */
export function approvedSuites(desk: Desk, skill: Subject): SuiteFile[] {
  const files = childrenOf(desk, skill.id).filter(({ kind }) => kind === 'suite');
  if (files.length === 0) return [];
  const unreviewed = unreviewedItems(desk);
  // A scan may have seen a change that has no item yet.
  const unlisted = versionsAhead(desk).filter(
    ({ actor, origin }) => actor === null && origin !== 'first_seen',
  );
  return files.flatMap(({ id, path: full, snapshot }) => {
    const path = posix.relative(skill.path, full);
    if (!SUITE_PATH.test(path)) return [];
    const isOwn = ({ subject_id }: { subject_id: string | null }): boolean => subject_id === id;
    const item = unreviewed.findLast(({ changes }) => changes.some(isOwn));
    const [change, version] = [item?.changes.find(isOwn), unlisted.find(isOwn)];
    const text = snapshotText(desk, change ? change.base : version ? version.previous : snapshot);
    return text === null && !item
      ? []
      : [{ path, text: text ?? '', base: snapshot, unreviewed: item?.id ?? null }];
  });
}

/** The skills that a proposal would create, or bring back with other bytes. */
export function newSkillsOf({ form, changes }: Item): Change[] {
  if (form !== 'change') return [];
  return changes.filter(({ kind, base, next }) => kind === 'skill' && base === null && next !== null);
}

export function suitesBrought({ changes }: Item, skill: Change): Change[] {
  return changes.filter(
    ({ kind, path, next }) =>
      kind === 'suite' && next !== null && SUITE_PATH.test(posix.relative(skill.path, path)),
  );
}

/** Of those, only what the operator has approved judges, and an edit since undoes that. */
export function approvedAhead(desk: Desk, item: Item, skill: Change): { path: string; text: string }[] {
  return suitesBrought(item, skill)
    .filter(({ approved, next }) => approved === next)
    .map(({ path, next }) => ({ path, text: snapshotText(desk, next) ?? '' }));
}

function approvedTexts(desk: Desk, skills: Subject[], item?: Item): string[] {
  const ahead = item ? newSkillsOf(item).flatMap((skill) => approvedAhead(desk, item, skill)) : [];
  return [...skills.flatMap((skill) => approvedSuites(desk, skill)), ...ahead]
    .map(({ text }) => text)
    .filter(Boolean);
}

export function hasSuite(desk: Desk, skills: Subject[], item?: Item): boolean {
  return approvedTexts(desk, skills, item).length > 0;
}

export function suiteHash(desk: Desk, skills: Subject[], item?: Item): string {
  return digest(approvedTexts(desk, skills, item));
}
