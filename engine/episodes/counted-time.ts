import { z } from 'zod';
import { DAY_MS } from '../../shared/time.ts';
import type { Desk } from '../store/desk.ts';

const SAVED_EVERY_MS = 3_600_000;

/** What the machine's clock said when it was last looked at, and the counted time then. */
const Look = z.object({ clock: z.number(), counted: z.number() });

function lastLook({ store }: Desk): z.infer<typeof Look> | undefined {
  const kept = store.sql<string>("SELECT value FROM reading WHERE name = 'time'").pluck().get();
  return kept === undefined ? undefined : Look.parse(JSON.parse(kept));
}

/**
 * The time by which pruned history ages. It never runs back, and gains a day at most between two looks,
 * because a clock that is wrong by a year cannot be told from a desk that was shut for one.
 */
export function countedTime(desk: Desk): Date {
  const clock = desk.now().getTime();
  const last = lastLook(desk);
  // Sessions that were found gone before the first look bear the clock's own time.
  const first = (): string | null | undefined =>
    desk.store
      .sql<string | null>('SELECT max(pruned_at) FROM read_sessions WHERE pruned_at IS NOT NULL')
      .pluck()
      .get();
  const counted = last
    ? last.counted + Math.min(Math.max(0, clock - last.clock), DAY_MS)
    : new Date(first() ?? clock).getTime();
  if (!last || Math.abs(clock - last.clock) >= SAVED_EVERY_MS)
    desk.store
      .sql("INSERT OR REPLACE INTO reading VALUES ('time', ?)")
      .run(JSON.stringify({ clock, counted }));
  return new Date(counted);
}
