import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';

const PAGE = 1000;

/** An outcome changes without its episode; and a sender's episodes change, when she says who that is, without their outcomes. */
const SOURCES = [
  { name: 'outcomes', table: 'outcomes', joined: 'outcomes o CROSS JOIN episodes e', revision: 'o.revision' },
  {
    name: 'episodes',
    table: 'episode_rows',
    joined: 'episodes e CROSS JOIN outcomes o',
    revision: 'e.revision',
  },
] as const;
type Source = (typeof SOURCES)[number];

/** Something that keeps up with judged episodes. Its SQL sees an episode as `e` and the outcome as `o`. */
export interface Follower<Row> {
  name: string;
  columns: string;
  /** Which changes of each kind concern it. */
  where: Record<Source['name'], string>;
  /** Must call `done`, which moves the cursor. */
  take(desk: Desk, rows: Row[], done: () => void): void;
}

function placeIn(desk: Desk, follower: string, { name, table }: Source) {
  const cursor = `${follower}:${name}`;
  const latest = desk.store.sql<number | null>(`SELECT max(revision) FROM ${table}`).pluck().get() ?? 0;
  return { cursor, after: Number(readCursor(desk, cursor) ?? 0), latest };
}

/** How many changes a follower has yet to see, at most. */
export function backlogOf(desk: Desk, { name }: { name: string }): number {
  return Math.max(
    ...SOURCES.map((source) => placeIn(desk, name, source)).map(({ after, latest }) => latest - after),
  );
}

function followPage<Row>(desk: Desk, follower: Follower<Row>, source: Source): boolean {
  const { cursor, after, latest } = placeIn(desk, follower.name, source);
  if (after >= latest) return false;
  const through = Math.min(latest, after + PAGE);
  const rows = desk.store
    .sql<Row>(
      `SELECT ${follower.columns} FROM ${source.joined} ON e.id = o.episode_id
       WHERE ${source.revision} > ? AND ${source.revision} <= ? AND (${follower.where[source.name]})
       ORDER BY ${source.revision}`,
    )
    .all(after, through);
  follower.take(desk, rows, () => writeCursor(desk, cursor, String(through)));
  return through < latest;
}

export function follow<Row>(desk: Desk, pass: Pass, follower: Follower<Row>): PassResult {
  while (SOURCES.some((source) => followPage(desk, follower, source))) {
    if (pass.shouldYield()) return { more: true };
  }
  return {};
}
