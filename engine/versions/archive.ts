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

function movesIntoArchive(desk: Desk, skills: Subject[]): ArchiveMove[] {
  const taken = new Set<string>();
  return skills.map((skill) => {
    const plain = `${ARCHIVE}/${posix.basename(skill.path)}`;
    let folder = plain;
    // Hermes tells a second folder of one name by such a stamp.
    for (let at = desk.now().getTime(); taken.has(folder.toLowerCase()) || !isFree(desk, folder); at += 1000)
      folder = `${plain}-${new Date(at).toISOString().replace(/\D/g, '').slice(0, 14)}`;
    taken.add(folder.toLowerCase());
    return { skill, folder, direction: 'in' };
  });
}

/** An archived skill that is written comes out of the archive. One goes in when asked, or when its coming out is `undone`. */
export function archiveMoves(desk: Desk, changes: FileSetChange[], undone: boolean): ArchiveMove[] {
  const skills = changes.flatMap((change) => {
    const { kind, subject } = locate(desk, change);
    return kind === 'skill' && subject ? { subject, change } : [];
  });
  const goesIn = ({ subject, change }: (typeof skills)[number]): boolean =>
    subject.present &&
    change.next === null &&
    (!!change.archive || (undone && historyOf(desk, subject).at(-2)?.change === 'archived'));
  return [
    ...movesOutOfArchive(
      desk,
      skills.flatMap(({ subject, change }) => (change.next === null ? [] : subject)),
    ),
    ...movesIntoArchive(
      desk,
      skills.filter(goesIn).map(({ subject }) => subject),
    ),
  ];
}

/** What makes the curator's own files agree with the moves. */
export function curatorChanges(desk: Desk, moves: ArchiveMove[]): FileSetChange[] {
  if (moves.length === 0) return [];
  const moving = new Set(moves.map(({ skill }) => skill.id));
  // Those files go by name, and a namesake that stays is not archived.
  const staying = new Set(
    listSubjects(desk, 'skill').flatMap(({ id, name, present }) => (present && !moving.has(id) ? name : [])),
  );
  const archived = new Map(
    moves
      .filter(({ skill, direction }) => direction === 'out' || !staying.has(skill.name))
      .map(({ skill, direction }) => [skill.name, direction === 'in']),
  );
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
