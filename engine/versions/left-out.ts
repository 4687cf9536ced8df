import type { Desk } from '../store/desk.ts';
import type { Manifest } from './snapshots.ts';

const keyOf = (skillId: string, snapshot: string | null): string => `left_out:${skillId}:${snapshot}`;

/** The files and folders that a skill had while it was at a snapshot, and that the snapshot does not hold, with the cause. */
export function leftOutOf(
  { store }: Desk,
  skillId: string,
  snapshot: string | null,
): [path: string, cause: string][] {
  const kept = store
    .sql<string>('SELECT value FROM settings WHERE key = ?')
    .pluck()
    .get(keyOf(skillId, snapshot));
  return JSON.parse(kept ?? '[]');
}

/** A file that has since gone stays on record, since its going made no version. */
export function rememberLeftOut(
  desk: Desk,
  skillId: string,
  {
    snapshot,
    manifest,
    leftOut,
  }: { snapshot: string | null; manifest: Manifest; leftOut: Map<string, string> },
): void {
  const known = leftOutOf(desk, skillId, snapshot);
  const all = new Map([...known.filter(([path]) => !manifest.has(path)), ...leftOut]);
  const text = JSON.stringify([...all].sort(([a], [b]) => (a < b ? -1 : 1)));
  if (text !== JSON.stringify(known))
    desk.store.sql('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(keyOf(skillId, snapshot), text);
}
