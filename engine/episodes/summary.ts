import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { HistorySummary } from '../../shared/contract/episodes.ts';
import type { Desk } from '../store/desk.ts';
import { PARTS } from '../store/migrate.ts';
import { retention } from './forget.ts';
import { searchBacklog } from './search.ts';

export function historySummary(desk: Desk): HistorySummary {
  const one = <T>(sql: string) => desk.store.sql<T>(sql).pluck().get();
  return {
    episodes: one<number>("SELECT count(*) FROM episode_rows WHERE kind <> 'subagent'") ?? 0,
    pruned:
      one<number>(
        'SELECT count(*) FROM read_sessions s CROSS JOIN episode_rows e ON e.session_id = s.id WHERE s.pruned_at IS NOT NULL',
      ) ?? 0,
    first_at: one<string | null>('SELECT min(at) FROM episode_rows') ?? null,
    bytes: ['', '-wal'].reduce(
      (sum, suffix) =>
        sum + (statSync(join(desk.dir, PARTS.history.file + suffix), { throwIfNoEntry: false })?.size ?? 0),
      0,
    ),
    search_backlog: searchBacklog(desk),
    keep_days: retention.read(desk).keep_days,
  };
}
