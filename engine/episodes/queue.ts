import type { Activity } from '../hermes/state-reader.ts';
import type { Desk } from '../store/desk.ts';

/** Sessions that wait to be read. The queue is stored, so a first index resumes where it was stopped. */
export function queueSessions({ store }: Desk, sessions: Activity[]): void {
  const insert = store.sql('INSERT OR REPLACE INTO unread_sessions (id, last_at) VALUES (?, ?)');
  for (const { session_id, last_at } of sessions) insert.run(String(session_id), Number(last_at) || 0);
}

/** Sessions are read newest first, so a new turn never waits behind old history. */
export function nextUnread({ store }: Desk, limit: number): string[] {
  return store
    .sql<string>('SELECT id FROM unread_sessions WHERE failure IS NULL ORDER BY last_at DESC LIMIT ?')
    .pluck()
    .all(limit);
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
