import { type Count, countTime } from '../store/counted-time.ts';
import type { Desk } from '../store/desk.ts';

const PRUNED: Count = {
  load: ({ store }) => store.sql<string>("SELECT value FROM reading WHERE name = 'time'").pluck().get(),
  save: ({ store }, look) => store.sql("INSERT OR REPLACE INTO reading VALUES ('time', ?)").run(look),
  start: ({ store }) =>
    store
      .sql<string | null>('SELECT max(pruned_at) FROM read_sessions WHERE pruned_at IS NOT NULL')
      .pluck()
      .get(),
};

/** The time by which pruned history ages. */
export function countedTime(desk: Desk): Date {
  return countTime(desk, PRUNED);
}
