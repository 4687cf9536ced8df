import type { Desk } from './desk.ts';

/** How far a stage has got. Cursors live in the index, so they vanish with the rows that they describe. */
export function readCursor(desk: Desk, name: string): string | undefined {
  return desk.store.sql<{ value: string }>('SELECT value FROM cursors WHERE name = ?').get(name)?.value;
}

export function writeCursor(desk: Desk, name: string, value: string): void {
  if (readCursor(desk, name) !== value)
    desk.store.sql('INSERT OR REPLACE INTO cursors VALUES (?, ?)').run(name, value);
}
