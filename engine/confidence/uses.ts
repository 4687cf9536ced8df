import type { RecordKey } from '../../shared/record.ts';
import type { Incident } from '../outcomes/incident.ts';
import type { Desk } from '../store/desk.ts';
import type { RecordedUse } from './use.ts';

type Row = [
  episode_id: string,
  session_id: string,
  at: number,
  outcome: RecordedUse['outcome'],
  confirmed: number,
  text_hash: string | null,
  carried: number,
  model: string | null,
  by_reflex: number,
  tools: string,
  tool_calls: number,
  api_calls: number,
  duration_ms: number | null,
  tokens: number | null,
  cost_usd: number | null,
  incident: string | null,
];

function recordedUse([
  episode_id,
  session_id,
  at,
  outcome,
  confirmed,
  text_hash,
  carried,
  model,
  by_reflex,
  tools,
  tool_calls,
  api_calls,
  duration_ms,
  tokens,
  cost_usd,
  incident,
]: Row): RecordedUse {
  return {
    episode_id,
    session_id,
    at,
    outcome,
    confirmed: confirmed === 1,
    text_hash,
    carried: carried === 1,
    model,
    by_reflex: by_reflex === 1,
    steps: tool_calls - Number(tools.includes('"skill_view"')),
    tools,
    tool_calls,
    api_calls,
    duration_ms,
    tokens,
    cost_usd,
    incident: incident === null ? null : (JSON.parse(incident) as Incident),
  };
}

/** Rows are read as arrays, which is quicker for a job with ten thousand runs. */
const SELECT = `SELECT episode_id, session_id, at, outcome, confirmed, text_hash, carried, model, by_reflex,
  tools, tool_calls, api_calls, duration_ms, tokens, cost_usd, incident
  FROM uses WHERE kind = ? AND name = ? AND at >= ? ORDER BY at, position`;

/** A record's uses from a time on, oldest first. */
export function usesSince(desk: Desk, { kind, name }: RecordKey, since: number): RecordedUse[] {
  return desk.store.sql<Row>(SELECT).raw().all(kind, name, since).map(recordedUse);
}

export function sessionsUsing(desk: Desk, skill: string, since: number): string[] {
  const sessions = desk.store
    .sql("SELECT session_id FROM uses WHERE kind = 'skill' AND name = ? AND at >= ?")
    .pluck()
    .all(skill, since) as string[];
  return [...new Set(sessions)];
}

/** The other skills that were used in a record's latest sessions, with the number of sessions. */
export function skillsUsedWith(desk: Desk, key: RecordKey): { name: string; count: number }[] {
  return desk.store
    .sql<{ name: string; count: number }>(
      `SELECT other.name, count(DISTINCT other.session_id) AS count
       FROM episodes CROSS JOIN uses AS other INDEXED BY uses_by_episode ON other.episode_id = episodes.id
       WHERE episodes.session_id IN
         (SELECT session_id FROM uses WHERE kind = @kind AND name = @name ORDER BY at DESC LIMIT 500)
         AND other.kind = 'skill' AND NOT (@kind = 'skill' AND other.name = @name)
       GROUP BY other.name ORDER BY count DESC, other.name LIMIT 10`,
    )
    .all(key);
}
