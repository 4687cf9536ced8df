import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { Subject } from '../../shared/version.ts';
import { bundledDigests } from '../hermes/authors.ts';
import { SUPPRESSED_FILE, suppressedWith, USAGE_FILE, usageWith } from '../hermes/curator.ts';
import { ARCHIVE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { captureAt } from './capture.ts';
import { archivedCopies } from './changes.ts';
import { historyOf } from './history.ts';
import type { FileSetChange } from './plan.ts';
import { fileTree, modeOf, saveSnapshot, snapshotText } from './snapshots.ts';
import { listSubjects } from './subjects.ts';
import { isLink, locate } from './target.ts';

/** A skill's whole folder, on its way out of Hermes's archive or into it. A copy would leave a twin there, and lack what snapshots leave out. */
export interface ArchiveMove {
  skill: Subject;
  /** Its folder in the archive, from the home's root. */
  folder: string;
  direction: 'out' | 'in';
}

function isFree(desk: Desk, path: string): boolean {
  const full = resolve(desk.home.path, path);
  return !existsSync(full) && !isLink(full);
}

function isArchived(desk: Desk, skill: Subject): boolean {
  return !skill.present && historyOf(desk, skill).at(-1)?.change === 'archived';
}

/** Those of `skills` that would come back by a move. */
export function movesOutOfArchive(desk: Desk, skills: Subject[]): ArchiveMove[] {
  const wanted = skills.filter((skill) => isArchived(desk, skill) && isFree(desk, skill.path));
  if (wanted.length === 0) return [];
  // All are paired, so that none takes another's folder.
  const copies = archivedCopies(
    desk,
    listSubjects(desk, 'skill').filter((skill) => isArchived(desk, skill)),
  );
  return wanted.flatMap((skill) => {
    const copy = copies.get(skill.id);
    return copy?.skill?.name === skill.name ? { skill, folder: copy.path, direction: 'out' } : [];
  });
}

function moveIntoArchive(desk: Desk, skill: Subject): ArchiveMove[] {
  if (!skill.present || historyOf(desk, skill).at(-2)?.change !== 'archived') return [];
  const plain = `${ARCHIVE}/${posix.basename(skill.path)}`;
  // Hermes tells a second folder of one name by such a stamp.
  const stamped = `${plain}-${desk.now().toISOString().replace(/\D/g, '').slice(0, 14)}`;
  const folder = [plain, stamped].find((path) => isFree(desk, path));
  return folder ? [{ skill, folder, direction: 'in' }] : [];
}

/** An archived skill that is written comes out of the archive, and goes back in when that is `undone`. */
export function archiveMoves(desk: Desk, changes: FileSetChange[], undone: boolean): ArchiveMove[] {
  const skills = (removed: boolean): Subject[] =>
    changes.flatMap((change) => {
      const { kind, subject } = locate(desk, change);
      return kind === 'skill' && subject && removed === (change.next === null) ? subject : [];
    });
  return [
    ...movesOutOfArchive(desk, skills(false)),
    ...(undone ? skills(true).flatMap((skill) => moveIntoArchive(desk, skill)) : []),
  ];
}

/** What makes the curator's own files agree with the moves. */
export function curatorChanges(desk: Desk, moves: ArchiveMove[]): FileSetChange[] {
  if (moves.length === 0) return [];
  const archived = new Map(moves.map(({ skill, direction }) => [skill.name, direction === 'in']));
  const bundled = bundledDigests(desk.home.path);
  const edited = (path: string, edit: (text: string) => string): FileSetChange[] => {
    const { snapshot: base, manifest } = captureAt(desk, 'file', path, null);
    const [name, before] = [posix.basename(path), snapshotText(desk, base) ?? ''];
    const after = edit(before);
    if (after === before) return [];
    const next = saveSnapshot(desk, fileTree(name, after, modeOf(manifest.get(name)) ?? 0o600));
    return [{ kind: 'file', path, base, next }];
  };
  return [
    ...edited(USAGE_FILE, (text) => usageWith(text, archived, desk.now())),
    ...edited(SUPPRESSED_FILE, (text) => suppressedWith(text, archived, (name) => bundled.has(name))),
  ];
}
