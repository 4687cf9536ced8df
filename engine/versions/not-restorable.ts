import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Subject } from '../../shared/version.ts';
import type { Desk } from '../store/desk.ts';
import { movesOutOfArchive } from './archive.ts';
import { leftOutOf } from './left-out.ts';
import { readManifest } from './snapshots.ts';

const MOST_NAMED = 20;

/** A sentence for each file that a skill had beside `snapshot`, and that going back to it cannot bring back. Ask before the write. */
export function notRestorable(desk: Desk, skill: Subject, snapshot: string | null): string[] {
  const leftOut = leftOutOf(desk, skill.id, snapshot).filter(([, cause]) => cause !== null);
  if (leftOut.length === 0) return [];
  const folder = movesOutOfArchive(desk, [skill])[0]?.folder ?? skill.path;
  const kept = readManifest(desk, snapshot);
  const notes = leftOut
    .filter(([path]) => !existsSync(resolve(desk.home.path, folder, path)))
    .map(([path, cause]) => {
      const loss = kept.has(path) ? 'has only an older copy' : 'has no copy, and cannot be restored';
      return `${skill.name}/${path} ${loss}: ${cause}.`;
    });
  const more = notes.length - MOST_NAMED;
  return more > 0 ? [...notes.slice(0, MOST_NAMED), `Nor can ${more} more of its files be restored.`] : notes;
}
