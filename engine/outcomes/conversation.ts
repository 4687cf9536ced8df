import type { ConversationTurn } from '../../shared/contract/episodes.ts';
import type { Episode } from '../../shared/episode.ts';
import { previousSession, sessionEpisodes } from '../episodes/episodes.ts';
import type { Desk } from '../store/desk.ts';
import { outcomeOf } from './outcomes.ts';
import { stepFailure } from './step-failure.ts';
import { requireEpisode } from './verdicts.ts';

interface Successor {
  session: string;
  /** Its first turn. It has none if it only finished a turn of the session before. */
  id: string | null;
  at: string | null;
}

/** The sessions that go on from this one, by compression or by a branch, earliest first. */
function successorsOf(desk: Desk, session: string): Successor[] {
  return desk.store
    .sql<Successor>(
      `SELECT s.id AS session, e.id, min(e.at) AS at
       FROM read_sessions s LEFT JOIN episode_rows e ON e.session_id = s.id
       WHERE continues = ? GROUP BY s.id ORDER BY at`,
    )
    .all(session);
}

/** By session, oldest first. What a session said after a branch left it is no part of that branch. */
function partsAround(desk: Desk, session: string): Map<string, Episode[]> {
  const earlier = new Map([[session, sessionEpisodes(desk, session)]]);
  let start = earlier.get(session)?.[0]?.at ?? '~';
  for (let id = previousSession(desk, session); id && !earlier.has(id); id = previousSession(desk, id)) {
    const turns = sessionEpisodes(desk, id).filter(({ at }) => at <= start);
    earlier.set(id, turns);
    start = turns[0]?.at ?? start;
  }
  const parts = new Map([...earlier].reverse());
  for (let id = session; ; ) {
    const end = parts.get(id)?.at(-1)?.at ?? '';
    const next = successorsOf(desk, id).find((each) => !parts.has(each.session) && (each.at ?? end) >= end);
    if (!next) return parts;
    id = next.session;
    parts.set(id, sessionEpisodes(desk, id));
  }
}

/** Every turn of the conversation that an episode belongs to, oldest first, across Hermes's sessions. */
export function conversationOf(desk: Desk, episodeId: string): ConversationTurn[] {
  const parts = partsAround(desk, requireEpisode(desk, episodeId).session_id);
  return [...parts].flatMap(([session, turns]) => {
    const branches = successorsOf(desk, session).filter((each) => !parts.has(each.session));
    return turns.map(({ id, at, session_id, request, reply, ending, undone, skills, steps }, n) => {
      const outcome = outcomeOf(desk, id);
      const until = turns[n + 1]?.at ?? '~';
      return {
        id,
        at,
        session_id,
        request,
        reply,
        ending,
        undone,
        skills: skills.map(({ name }) => name),
        steps: steps.length,
        failed_steps: steps.filter(stepFailure).length,
        outcome,
        outage: outcome?.evidence.some(({ code }) => code === 'provider_error') ?? false,
        branches: branches.flatMap((each) =>
          each.id && each.at && each.at >= at && each.at < until ? each.id : [],
        ),
      };
    });
  });
}
