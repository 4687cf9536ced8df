import type { RecordKey } from '../../shared/record.ts';
import type { Desk } from '../store/desk.ts';
import type { Incident, RecordedUse } from './use.ts';

type Flag = 'confirmed' | 'carried' | 'by_reflex';
type Row = Omit<RecordedUse, Flag | 'tools' | 'incident'> &
  Record<Flag, number> & { tools: string; incident: string | null };

/** A record's uses from a time on, oldest first. */
export function usesOf(desk: Desk, { kind, name }: RecordKey, since = 0): RecordedUse[] {
  // Most uses of a record call the same tools, so each list is parsed once.
  const toolLists = new Map<string, string[]>();
  return desk.store
    .sql<Row>(
      `SELECT episode_id, session_id, at, outcome, confirmed, text_hash, carried, model, by_reflex, api_calls, tools,
              tokens, cost_usd, duration_ms, incident
       FROM uses WHERE kind = ? AND name = ? AND at >= ? ORDER BY at, position`,
    )
    .all(kind, name, since)
    .map((row) => {
      const tools = toolLists.get(row.tools) ?? (JSON.parse(row.tools) as string[]);
      toolLists.set(row.tools, tools);
      return {
        ...row,
        tools,
        confirmed: row.confirmed === 1,
        carried: row.carried === 1,
        by_reflex: row.by_reflex === 1,
        incident: row.incident === null ? null : (JSON.parse(row.incident) as Incident),
      };
    });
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
