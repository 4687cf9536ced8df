import type { Activity } from '../hermes/state-reader.ts';
import { CRON_RUNS } from '../hermes/transcript.ts';
import type { Desk } from '../store/desk.ts';

/** So many of a cron job's runs, the latest, are read along with everything else. */
export const LATEST_RUNS = 120;

const IN_ORDER = 'FROM unread_sessions WHERE failure IS NULL ORDER BY put_off, last_at DESC';

/** Sessions that wait to be read. The queue is stored, so a first index resumes where it was stopped. */
export function queueSessions({ store }: Desk, sessions: Activity[]): void {
  const insert = store.sql('INSERT OR REPLACE INTO unread_sessions (id, last_at) VALUES (?, ?)');
  for (const { session_id, last_at } of sessions) insert.run(String(session_id), Number(last_at) || 0);
}

/** Most of a large home is old cron runs. Reading them last lets everything else be scored meanwhile. */
export function putOffOldRuns({ store }: Desk): void {
  store
    .sql(
      `UPDATE unread_sessions SET put_off = 1 WHERE NOT put_off AND id IN (SELECT id FROM (
         SELECT id, row_number() OVER (PARTITION BY substr(id, 1, length(id) - ${CRON_RUNS.stampLength}) ORDER BY last_at DESC) AS nth
         FROM unread_sessions WHERE id GLOB '${CRON_RUNS.glob}') WHERE nth > ${LATEST_RUNS})`,
    )
    .run();
}

/** Whether all that waits is what `putOffOldRuns` put off. */
export function onlyOldRunsWait({ store }: Desk): boolean {
  return store.sql(`SELECT put_off ${IN_ORDER} LIMIT 1`).pluck().get() === 1;
}

export function nextUnread({ store }: Desk, limit: number): string[] {
  return store.sql<string>(`SELECT id ${IN_ORDER} LIMIT ?`).pluck().all(limit);
}

/** The last of those that were put off, newest first. There are none unless `apart` others stand before them. */
export function oldestPutOff({ store }: Desk, limit: number, apart: number): string[] {
  const ids = store
    .sql<string>(
      'SELECT id FROM unread_sessions WHERE failure IS NULL AND put_off = 1 ORDER BY last_at LIMIT ?',
    )
    .pluck()
    .all(limit + apart);
  return ids.slice(0, Math.max(0, ids.length - apart)).reverse();
}

export function isPutOff({ store }: Desk, sessionId: string): boolean {
  return store.sql('SELECT put_off FROM unread_sessions WHERE id = ?').pluck().get(sessionId) === 1;
}

/** The last activity in any session that has been read. A new turn raises it, and an old run does not. */
export function newestRead({ store }: Desk): number {
  return store.sql<number | null>('SELECT max(last_at) FROM read_sessions').pluck().get() ?? 0;
}

export function markRead({ store }: Desk, sessionId: string): void {
  store.sql('DELETE FROM unread_sessions WHERE id = ?').run(sessionId);
}

/** The session is passed over until it changes or the next sweep finds it. */
export function markUnreadable({ store }: Desk, sessionId: string, failure: string): void {
  store.sql('UPDATE unread_sessions SET failure = ? WHERE id = ?').run(failure, sessionId);
}

export function unreadable({ store }: Desk): { failure: string; count: number; example: string }[] {
  return store
    .sql<{ failure: string; count: number; example: string }>(
      `SELECT failure, count(*) AS count, max(id) AS example FROM unread_sessions
       WHERE failure IS NOT NULL GROUP BY failure LIMIT 5`,
    )
    .all();
}

export function queueProgress({ store }: Desk): { done: number; total: number } {
  const count = (table: string) => store.sql<number>(`SELECT count(*) FROM ${table}`).pluck().get() ?? 0;
  const done = count('read_sessions');
  return { done, total: done + count('unread_sessions') };
}
