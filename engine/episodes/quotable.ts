import type { Episode } from '../../shared/episode.ts';
import { Refusal } from '../../shared/reason.ts';
import { readStateDb } from '../hermes/state-db.ts';
import type { Desk } from '../store/desk.ts';
import { getEpisodes } from './episodes.ts';

/** Hermes's own database is asked, since the desk may not notice a deletion for an hour. */
function goneSessions(desk: Desk, episodes: Pick<Episode, 'session_id'>[]): Set<string> {
  const read = desk.store
    .sql<string>('SELECT id FROM read_sessions WHERE id IN (SELECT value FROM json_each(?))')
    .pluck()
    .all(JSON.stringify(episodes.map(({ session_id }) => session_id)));
  if (read.length === 0) return new Set();
  return new Set(readStateDb(desk.home.path, (state) => read.filter((id) => !state.session(id))));
}

/** Those of these episodes whose sessions were deleted or pruned in Hermes. Refuses while that cannot be told. */
export function goneEpisodes(desk: Desk, ids: string[]): Set<string> {
  const episodes = getEpisodes(desk, ids);
  const gone = goneSessions(desk, episodes);
  return new Set(episodes.flatMap(({ id, session_id }) => (gone.has(session_id) ? id : [])));
}

/** The episodes that may be shown to a model: none of a session that is gone, and none while that cannot be told. */
export function quotable<T extends Pick<Episode, 'session_id'>>(desk: Desk, episodes: T[]): T[] {
  try {
    const gone = goneSessions(desk, episodes);
    return episodes.filter(({ session_id }) => !gone.has(session_id));
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** The same as far as the desk has noticed, as a condition on a column of session ids. It keeps a query's limit for those that count. */
export const notPruned = (column: string): string =>
  `NOT EXISTS (SELECT 1 FROM read_sessions s WHERE s.id = ${column} AND s.pruned_at IS NOT NULL)`;
