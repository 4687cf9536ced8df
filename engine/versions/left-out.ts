import { lstatSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Subject } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';
import type { Manifest } from './snapshots.ts';

/** A path, and why there is no copy of it; null for an empty folder, which needs none. */
type LeftOut = [path: string, cause: string | null];

/** The files and folders that a skill had while it was at a snapshot, and that the snapshot does not hold. */
export function leftOutOf({ store }: Desk, skillId: string, snapshot: string | null): LeftOut[] {
  return store
    .sql<{ path: string; cause: string | null }>(
      'SELECT path, cause FROM left_out WHERE subject_id = ? AND snapshot = ? ORDER BY path',
    )
    .all(skillId, snapshot)
    .map(({ path, cause }) => [path, cause]);
}

/** Snapshots hold only files, so these are made apart; never through a link, or in a file's place. */
export function restoreEmptyFolders(
  desk: Desk,
  skill: Pick<Subject, 'id' | 'path'>,
  snapshot: string | null,
): void {
  for (const [path] of leftOutOf(desk, skill.id, snapshot).filter(([, cause]) => cause === null)) {
    let folder = resolve(desk.home.path, skill.path);
    for (const name of path.split('/')) {
      folder = join(folder, name);
      const found = lstatSync(folder, { throwIfNoEntry: false });
      if (!found) mkdirSync(folder);
      else if (!found.isDirectory()) break;
    }
  }
}

/** A file that has since gone stays on record, since its going made no version. */
export function rememberLeftOut(
  desk: Desk,
  skillId: string,
  {
    snapshot,
    manifest,
    leftOut,
  }: { snapshot: string | null; manifest: Manifest; leftOut: Map<string, string | null> },
): void {
  const known = new Map(leftOutOf(desk, skillId, snapshot));
  for (const [path, cause] of known)
    if (!leftOut.has(path) && (cause === null || manifest.has(path)))
      desk.store
        .sql('DELETE FROM left_out WHERE subject_id = ? AND snapshot = ? AND path = ?')
        .run(skillId, snapshot, path);
  for (const [path, cause] of leftOut)
    if (known.get(path) !== cause)
      desk.store
        .sql('INSERT OR REPLACE INTO left_out VALUES (?, ?, ?, ?)')
        .run(skillId, snapshot, path, cause);
}
