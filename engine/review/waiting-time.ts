import type { Time } from '../../shared/time.ts';
import { type Count, clockLead, countTime } from '../store/counted-time.ts';
import type { Desk } from '../store/desk.ts';

const WAITING: Count = {
  load: ({ store }) =>
    store.sql<string>("SELECT value FROM settings WHERE key = 'waiting_time'").pluck().get(),
  save: ({ store }, look) =>
    store.sql("INSERT OR REPLACE INTO settings VALUES ('waiting_time', ?)").run(look),
  start: ({ store }) =>
    store
      .sql<string | null>("SELECT max(shown_at) FROM proposals WHERE state IN ('pending', 'stale')")
      .pluck()
      .get(),
};

/** The counted time, which `shown_at` is in. */
export function waitingTime(desk: Desk): Time {
  return countTime(desk, WAITING).toISOString();
}

/** When the clock will say that `ms` have been counted since `shownAt`. */
export function afterWaiting(desk: Desk, shownAt: Time, ms: number): Time {
  return new Date(Date.parse(shownAt) + ms + clockLead(desk, WAITING)).toISOString();
}
