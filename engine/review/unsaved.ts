import type { Desk } from '../store/desk.ts';
import { getItem } from './items.ts';

export function unsavedEdits(desk: Desk, id: string): Record<string, string> {
  const rows = desk.store
    .sql<{ path: string; text: string }>('SELECT path, text FROM unsaved_edits WHERE proposal_id = ?')
    .all(id);
  return Object.fromEntries(rows.map(({ path, text }) => [path, text]));
}

/** Replaces what is kept of the editor's contents. */
export function keepUnsaved(desk: Desk, id: string, files: Record<string, string>): void {
  desk.store.transaction('desk', () => {
    desk.store.sql('DELETE FROM unsaved_edits WHERE proposal_id = ?').run(getItem(desk, id).id);
    for (const [path, text] of Object.entries(files))
      desk.store.sql('INSERT INTO unsaved_edits VALUES (?, ?, ?)').run(id, path, text);
  });
}
