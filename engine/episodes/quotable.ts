import type { Episode } from '../../shared/episode.ts';
import { Refusal } from '../../shared/reason.ts';
import { readStateDb } from '../hermes/state-db.ts';
import type { Desk } from '../store/desk.ts';

function goneFromHermes(desk: Desk, sessions: string[]): string[] {
  if (sessions.length === 0) return [];
  try {
    return readStateDb(desk.home.path, (state) => sessions.filter((id) => !state.session(id)));
  } catch (error) {
    if (error instanceof Refusal) return sessions;
    throw error;
  }
}

/**
 * The episodes that may be shown to a model: a session that was deleted or pruned in Hermes never is.
 * Hermes's own database is asked, since the desk may not notice a deletion for an hour. While it cannot be read, none may.
 */
export function quotable<T extends Pick<Episode, 'session_id'>>(desk: Desk, episodes: T[]): T[] {
  const read = desk.store
    .sql<string>('SELECT id FROM read_sessions WHERE id IN (SELECT value FROM json_each(?))')
    .pluck()
    .all(JSON.stringify(episodes.map(({ session_id }) => session_id)));
  const gone = new Set(goneFromHermes(desk, read));
  return episodes.filter(({ session_id }) => !gone.has(session_id));
}

/** The same as far as the desk has noticed, as a condition on a column of session ids. It keeps a query's limit for those that count. */
export const notPruned = (column: string): string =>
  `NOT EXISTS (SELECT 1 FROM read_sessions s WHERE s.id = ${column} AND s.pruned_at IS NOT NULL)`;
