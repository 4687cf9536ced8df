import { toolFor } from '../../shared/hermes/tools.ts';
import type { RecordKey } from '../../shared/record.ts';
import type { Failure } from '../outcomes/failure.ts';
import type { Desk } from '../store/desk.ts';
import type { RecordedUse } from './use.ts';

const SKILL_LOAD = JSON.stringify(toolFor('view_skill'));

/** Rows are read as arrays, which is quicker for a job with ten thousand runs. */
type Row = [
  failure: string | null,
  at: number,
  outcome: RecordedUse['outcome'],
  confirmed: number,
  tools: string,
  tool_calls: number,
  api_calls: number,
  duration_ms: number | null,
  tokens: number | null,
  cost_usd: number | null,
  episode_id: string,
  session_id: string,
  text_hash: string | null,
  carried: number,
  model: string | null,
  by_reflex: number,
];

const SELECT = `SELECT failure, at, outcome, confirmed, tools, tool_calls, api_calls, duration_ms, tokens, cost_usd,
    episode_id, session_id, text_hash, carried, model, by_reflex
  FROM uses WHERE kind = ? AND name = ? AND at >= ? ORDER BY at, position`;

function recordedUse(row: Row): RecordedUse {
  return {
    failure: row[0] === null ? null : (JSON.parse(row[0]) as Failure),
    at: row[1],
    outcome: row[2],
    confirmed: row[3] === 1,
    tools: row[4],
    tool_calls: row[5],
    api_calls: row[6],
    duration_ms: row[7],
    tokens: row[8],
    cost_usd: row[9],
    episode_id: row[10],
    session_id: row[11],
    text_hash: row[12],
    carried: row[13] === 1,
    model: row[14],
    by_reflex: row[15] === 1,
    steps: row[5] - Number(row[4].includes(SKILL_LOAD)),
  };
}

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
