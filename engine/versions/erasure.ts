import type { Desk } from '../store/desk.ts';
import { blobOf, readManifest } from './snapshots.ts';

function hashesIn({ store }: Desk, sql: string): Set<string> {
  const texts = store.sql<string | null>(sql).pluck().all();
  return new Set(texts.flatMap((text) => text?.match(/\b[\da-f]{64}\b/g) ?? []));
}

const blobsOf = (desk: Desk, snapshot: string): string[] =>
  [...readManifest(desk, snapshot).values()].flatMap((entry) => blobOf(entry) ?? []);

/** Deletes those of `snapshots` that no version, proposal or write names, and the files that only they held. */
export function dropUnusedSnapshots(desk: Desk, snapshots: string[]): void {
  const { store } = desk;
  store.transaction('desk', () => {
    const named = hashesIn(
      desk,
      `SELECT snapshot FROM versions UNION SELECT previous FROM versions UNION SELECT snapshot FROM subjects
       UNION SELECT changes FROM proposals UNION SELECT record FROM proposals UNION SELECT intent FROM intents`,
    );
    const blobs = snapshots.flatMap((hash) => {
      if (named.has(hash) || !store.sql('SELECT 1 FROM snapshots WHERE hash = ?').get(hash)) return [];
      const own = blobsOf(desk, hash);
      store.sql('DELETE FROM snapshots WHERE hash = ?').run(hash);
      return own;
    });
    const held = hashesIn(
      desk,
      `SELECT manifest FROM snapshots UNION ALL SELECT intent FROM intents
       UNION ALL SELECT hash FROM reflex_approvals UNION ALL SELECT binding FROM reflex_approvals`,
    );
    for (const hash of blobs) if (!held.has(hash)) store.sql('DELETE FROM blobs WHERE hash = ?').run(hash);
  });
}

const HELD_BY_OTHERS = `SELECT 1 FROM versions v JOIN subjects s ON s.id = v.subject_id JOIN snapshots ON hash = v.snapshot
  WHERE s.kind <> 'suite' AND instr(manifest, ?)`;

/**
 * Empties a past version of a suite. It stays in its history, but can no longer be shown or restored.
 * Bytes that a skill holds too, as a copy, stay: without them that skill could not be rolled back.
 */
export function eraseText(desk: Desk, snapshot: string): void {
  for (const hash of blobsOf(desk, snapshot))
    if (!desk.store.sql(HELD_BY_OTHERS).get(hash))
      desk.store.sql("UPDATE blobs SET deflated = x'' WHERE hash = ?").run(hash);
}
