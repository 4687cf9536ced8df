import type { Follower } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';

/** Something that keeps up with judged episodes. Its SQL sees an episode as `e` and the outcome as `o`. */
interface JudgedFollower<Row> extends Pick<Follower, 'writesDesk'> {
  name: string;
  columns: string;
  /** Which changes of each kind concern it. */
  where: Record<'outcomes' | 'episodes', string>;
  take(desk: Desk, rows: Row[]): void;
}

/** An outcome changes without its episode; and a sender's episodes change, when the operator says who that is, without their outcomes. */
const SOURCES = [
  { name: 'outcomes', table: 'outcomes', joined: 'outcomes o CROSS JOIN episodes e', revision: 'o.revision' },
  {
    name: 'episodes',
    table: 'episode_rows',
    joined: 'episodes e CROSS JOIN outcomes o',
    revision: 'e.revision',
  },
] as const;

export function followersOfJudged<Row>(follower: JudgedFollower<Row>): Follower[] {
  return SOURCES.map(({ name, table, joined, revision }) => {
    const select = `SELECT ${follower.columns} FROM ${joined} ON e.id = o.episode_id
      WHERE ${revision} > @after AND ${revision} <= @through AND (${follower.where[name]}) ORDER BY ${revision}`;
    return {
      cursor: `${follower.name}:${name}`,
      table,
      batch: 1000,
      writesDesk: follower.writesDesk,
      take: (desk, revisions) => follower.take(desk, desk.store.sql<Row>(select).all(revisions)),
    };
  });
}
