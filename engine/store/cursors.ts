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

/** The tables that can be followed, each with the column in which every new or changed row gets the next number. */
const REVISION_IN = {
  episode_rows: 'revision',
  forgotten_episodes: 'revision',
  cron_entries: 'revision',
  model_errors: 'revision',
  outcomes: 'revision',
  verdicts: 'seq',
  versions: 'seq',
} as const;

/** Keeps up with the changes to a table. */
export interface Follower {
  cursor: string;
  table: keyof typeof REVISION_IN;
  /** The most rows to take at once. Without it, all are taken together. */
  batch?: number;
  /** A batch and its cursor are otherwise one transaction. With this, `take` commits for itself and must bear repeating. */
  writesDesk?: true;
  /** On `retry`, the cursor stays, and the same rows come again in the next pass. */
  take(desk: Desk, revisions: Revisions): void | 'retry';
}

const position = (desk: Desk, { cursor }: Follower): number => Number(readCursor(desk, cursor) ?? 0);

/** Has a follower take every row again. */
export function rewind(desk: Desk, { cursor }: Follower): void {
  writeCursor(desk, cursor, '0');
}

/** How many changes a follower has yet to take, at most. */
export function backlogOf(desk: Desk, follower: Follower): number {
  const { table } = follower;
  const latest = desk.store
    .sql<number | null>(`SELECT max(${REVISION_IN[table]}) FROM ${table}`)
    .pluck()
    .get();
  return Math.max(0, (latest ?? 0) - position(desk, follower));
}

/** Says whether the cursor has moved. */
function takeBatch(desk: Desk, follower: Follower): boolean {
  const { table, batch = -1 } = follower;
  const column = REVISION_IN[table];
  // The cursor is read in the transaction that moves it, since another thread may rewind it.
  const take = (): boolean => {
    const after = position(desk, follower);
    const through = desk.store
      .sql<number | null>(
        `SELECT max(${column}) FROM (SELECT ${column} FROM ${table} WHERE ${column} > ? ORDER BY ${column} LIMIT ?)`,
      )
      .pluck()
      .get(after, batch);
    if (!through || follower.take(desk, { after, through }) === 'retry') return false;
    writeCursor(desk, follower.cursor, String(through));
    return true;
  };
  return follower.writesDesk ? take() : desk.store.transaction('derived', take);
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
      if (!takeBatch(desk, follower)) break;
      hasWorked = true;
    }
  }
  return {};
}

/** Brings the followers up to date, however long that takes. */
export function followToTheEnd(desk: Desk, followers: Follower[]): void {
  follow(desk, { shouldYield: () => false, progress: () => {} }, followers);
}
