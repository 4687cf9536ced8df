import { posix } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import type { FileDiff, Subject } from '../../shared/version.ts';
import { homeSkillPath, SKILLS_FOLDER } from '../hermes/layout.ts';
import { isSkillName } from '../hermes/skill-limits.ts';
import type { Desk } from '../store/desk.ts';
import { diffSnapshots } from '../versions/diff.ts';
import { historyOf } from '../versions/history.ts';
import { jobIdOf } from '../versions/jobs.ts';
import { readManifest } from '../versions/snapshots.ts';
import { getSubject, subjectAt } from '../versions/subjects.ts';
import { checkSkillTree, locate, type Target } from '../versions/target.ts';
import { snapshotOnDisk } from '../versions/write.ts';
import type { Change, Item } from './items.ts';
import { type Files, overlay } from './overlay.ts';
import { actionOf } from './skill-actions.ts';

/** A subject as it is now, with nothing changed yet. */
export function unchanged({ id, kind, name, path, snapshot }: Subject): Change {
  return { kind, name, subject_id: id, path, base: snapshot, next: snapshot };
}

/** One file, which need not exist yet. */
export function fileAt(desk: Desk, kind: Change['kind'], path: string): Change {
  const subject = kind === 'file' ? undefined : subjectAt(desk, path);
  if (subject) return unchanged(subject);
  const base = kind === 'file' ? snapshotOnDisk(desk, { kind, path }) : null;
  return { kind, name: posix.basename(path), subject_id: null, path, base, next: base };
}

export function newSkill(desk: Desk, name: string, category?: string | null): Change {
  const folders = [category?.trim() ?? '', name].filter((folder, at) => at > 0 || folder);
  const bad = folders.find((folder) => !isSkillName(folder));
  if (bad !== undefined) {
    throw new Refusal(
      'bad_name',
      `${JSON.stringify(bad)} cannot name a skill or a category: use up to 64 lowercase letters, digits, dots, hyphens and underscores.`,
    );
  }
  const { path } = locate(desk, { kind: 'skill', path: homeSkillPath(...folders) });
  return { kind: 'skill', name, subject_id: null, path, base: null, next: null };
}

/** Reflexes, suites and exported scripts quote history, so only the operator may read a new one. */
const NEW_MODES: Partial<Record<Change['kind'], number>> = { file: 0o700, script: 0o700, skill: 0o644 };

export function withFiles(desk: Desk, change: Change, files: Files): Change {
  const next = overlay(desk, change.next, files, NEW_MODES[change.kind] ?? 0o600);
  if (change.kind === 'skill') checkSkillTree(readManifest(desk, next));
  return { ...change, next };
}

/** For the changes that are one file. */
export function withText(desk: Desk, change: Change, text: string | null): Change {
  return withFiles(desk, change, { [posix.basename(change.path)]: text });
}

/** Where a reflex's file must move to have the name that it has in `snapshot`, if it was renamed on disk. */
export function renamedTo(desk: Desk, change: Change, snapshot: string | null): string | undefined {
  const { path, present } = subjectOf(desk, change) ?? {};
  const [name] = readManifest(desk, snapshot).keys();
  if (change.kind !== 'reflex' || !present || !path || !name || name === posix.basename(path))
    return undefined;
  return posix.join(posix.dirname(path), name);
}

export function targetOf({ subject_id, kind, path }: Change): Target {
  return subject_id ? { subject: subject_id } : { kind, path };
}

/** The subject that a change is about as the last scan saw it, wherever it has moved; or what has taken a new one's place. */
export function subjectOf(desk: Desk, change: Change): Subject | undefined {
  if (change.kind === 'file') return undefined;
  return change.subject_id ? getSubject(desk, change.subject_id) : subjectAt(desk, change.path);
}

export function currentSnapshot(desk: Desk, change: Change): string | null {
  if (change.kind === 'file') return snapshotOnDisk(desk, targetOf(change));
  return subjectOf(desk, change)?.snapshot ?? null;
}

/** A job's name as a folder's, with its id where another has that name too. */
function jobFolder(changes: Change[], job: Change): string {
  const folderOf = ({ name }: Change): string => name.replace(/[\\/\p{Cc}]/gu, ' ');
  const isShared = changes.some((other) => other.path !== job.path && folderOf(other) === folderOf(job));
  return isShared ? `${folderOf(job)} (${jobIdOf(job.path)})` : folderOf(job);
}

/** What stands before a change's own paths in a proposal's list of files. */
export function prefixOf({ changes }: Pick<Item, 'changes'>, change: Change): string {
  const folder = posix.dirname(change.path);
  if (change.kind === 'job') return changes.length > 1 ? `${jobFolder(changes, change)}/` : '';
  if (change.kind === 'file' || change.kind === 'script') return folder === '.' ? '' : `${folder}/`;
  if (change.kind === 'memory') return '';
  const skillPath = (of: Change): string =>
    of.kind === 'skill'
      ? of.path
      : of.path.slice(0, of.path.lastIndexOf(of.kind === 'reflex' ? '/reflexes/' : '/evals/'));
  const inner = change.kind === 'skill' ? '' : `${folder.slice(skillPath(change).length + 1)}/`;
  const alone = changes.every((other) => skillPath(other) === skillPath(change));
  return alone ? inner : `${skillPath(change).replace(new RegExp(`^${SKILLS_FOLDER}/`), '')}/${inner}`;
}

/** Whether what went without review went into Hermes's archive. */
export function wasArchived(desk: Desk, { subject_id: id, live, next }: Change): boolean {
  if (!id || live !== null || next !== null) return false;
  const going = historyOf(desk, { id }).findLast(
    ({ snapshot, actor }) => snapshot === null && actor === null,
  );
  return going?.change === 'archived';
}

export function filesOf(desk: Desk, item: Pick<Item, 'changes'>, only = item.changes): FileDiff[] {
  return only.flatMap((change) => {
    // Its folder moves, and no file of it changes.
    if (actionOf(change) === 'archive' || change.base === change.next) return [];
    const prefix = prefixOf(item, change);
    const archived = wasArchived(desk, change);
    return diffSnapshots(desk, change.base, change.next).map((file) => ({
      ...file,
      path: prefix + file.path,
      ...(archived && { archived }),
    }));
  });
}

export function isEmpty({ changes }: Pick<Item, 'changes'>): boolean {
  return changes.every(
    ({ base, next, moved_from, disabled }) =>
      base === next && moved_from === undefined && disabled === undefined,
  );
}

export function namesOf(changes: Change[]): string {
  const skills = changes.filter(({ kind }) => kind === 'skill');
  const names = (skills.length > 0 ? skills : changes).map(({ name }) => name);
  return names.length > 2 ? `${names.length} ${skills.length > 0 ? 'skills' : 'files'}` : names.join(', ');
}
