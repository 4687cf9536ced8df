import type { Episode } from '../../shared/episode.ts';
import { nextSession, previousSession } from '../episodes/episodes.ts';
import type { Desk } from '../store/desk.ts';

const SAME_PERSON = "session_id = @session AND kind = 'turn' AND sender IS @sender AND NOT undone";

function firstAfter(
  desk: Desk,
  session: string,
  sender: string | null,
  position: number,
): string | undefined {
  // Past a forgotten turn, the next one answers something that the desk no longer has.
  return desk.store
    .sql<string>(
      `SELECT id FROM (SELECT id, position FROM episodes WHERE ${SAME_PERSON} AND position > @position
                       ORDER BY position LIMIT 1) next
       WHERE NOT EXISTS (SELECT 1 FROM forgotten_episodes f
                         WHERE f.session_id = @session AND f.position > @position AND f.position < next.position)`,
    )
    .pluck()
    .get({ session, sender, position });
}

function lastBefore(
  desk: Desk,
  session: string,
  sender: string | null,
  position: number,
): string | undefined {
  return desk.store
    .sql<string>(
      `SELECT id FROM episodes WHERE ${SAME_PERSON} AND position < @position ORDER BY position DESC LIMIT 1`,
    )
    .pluck()
    .get({ session, sender, position });
}

/** The same person's next turn, across a compaction or a branch too. */
export function nextTurnId(desk: Desk, { kind, session_id, sender, position }: Episode): string | undefined {
  if (kind !== 'turn') return undefined;
  const within = firstAfter(desk, session_id, sender, position);
  if (within) return within;
  const later = nextSession(desk, session_id);
  return later && firstAfter(desk, later, sender, -1);
}

/** The turn whose outcome this one may revise. */
export function previousTurnId(
  desk: Desk,
  { kind, session_id, sender, position }: Episode,
): string | undefined {
  if (kind !== 'turn') return undefined;
  const within = lastBefore(desk, session_id, sender, position);
  const earlier = within ? undefined : previousSession(desk, session_id);
  return earlier ? lastBefore(desk, earlier, sender, Number.MAX_SAFE_INTEGER) : within;
}

/** Every episode whose evidence may quote one of this session's. */
export function idsAround(desk: Desk, sessionId: string): string[] {
  return desk.store
    .sql<string>('SELECT id FROM episodes WHERE session_id IN (?, ?)')
    .pluck()
    .all(sessionId, previousSession(desk, sessionId) ?? sessionId);
}
