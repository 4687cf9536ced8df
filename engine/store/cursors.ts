import type { Desk } from './desk.ts';
import type { Pass, PassResult } from './pass.ts';

/** How far a stage has got. Cursors live in the index, so they vanish with the rows that they describe. */
export function readCursor(desk: Desk, name: string): string | undefined {
  return desk.store.sql<{ value: string }>('SELECT value FROM cursors WHERE name = ?').get(name)?.value;
}

export function writeCursor(desk: Desk, name: string, value: string): void {
  if (readCursor(desk, name) !== value)
    desk.store.sql('INSERT OR REPLACE INTO cursors VALUES (?, ?)').run(name, value);
}

/** The rows whose revisions are above `after`, up to and including `through`. */
export interface Revisions {
  after: number;
  through: number;
}

/** Keeps up with a table in which every new or changed row gets the next `revision`. */
export interface Follower {
  cursor: string;
  table: 'episode_rows' | 'forgotten_episodes' | 'outcomes';
  /** The most rows to take at once. */
  batch: number;
  /** A batch and its cursor are otherwise one transaction. With this, `take` commits for itself and must bear repeating. */
  writesDesk?: true;
  take(desk: Desk, revisions: Revisions): void;
}

const position = (desk: Desk, { cursor }: Follower): number => Number(readCursor(desk, cursor) ?? 0);

/** How many changes a follower has yet to take, at most. */
export function backlogOf(desk: Desk, follower: Follower): number {
  const latest = desk.store.sql<number | null>(`SELECT max(revision) FROM ${follower.table}`).pluck().get();
  return Math.max(0, (latest ?? 0) - position(desk, follower));
}

function takeBatch(desk: Desk, follower: Follower): void {
  const after = position(desk, follower);
  const through = desk.store
    .sql<number | null>(
      `SELECT max(revision) FROM (SELECT revision FROM ${follower.table} WHERE revision > ? ORDER BY revision LIMIT ?)`,
    )
    .pluck()
    .get(after, follower.batch);
  if (!through) return;
  const take = (): void => {
    follower.take(desk, { after, through });
    writeCursor(desk, follower.cursor, String(through));
  };
  if (follower.writesDesk) take();
  else desk.store.transaction('derived', take);
}

/** Brings each follower up to date in turn, a batch at a time, for as long as the pass allows. */
export function follow(desk: Desk, pass: Pass, followers: Follower[]): PassResult {
  let hasWorked = false;
  for (const follower of followers) {
    for (let left = backlogOf(desk, follower); left > 0; left = backlogOf(desk, follower)) {
      if (hasWorked && pass.shouldYield()) {
        const done = position(desk, follower);
        pass.progress(done, done + left);
        return { more: true };
      }
      takeBatch(desk, follower);
      hasWorked = true;
    }
  }
  return {};
}
