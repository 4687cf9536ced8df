import { groupBy } from '../../shared/group-by.ts';
import type { Figures, RecordKey } from '../../shared/record.ts';
import type { Incident } from '../outcomes/incident.ts';
import type { Desk } from '../store/desk.ts';
import { MOST_MODES, summaryOf } from './modes.ts';
import { commonest } from './statistics.ts';
import { timeOf } from './use.ts';

const MOST_TOOLS = 10;
const USES = 'FROM uses WHERE kind = @kind AND name = @name AND at >= @since';

export const NO_FIGURES: Figures = {
  use_count: 0,
  success_count: 0,
  confirmed_count: 0,
  failure_count: 0,
  unknown_count: 0,
  last_used_at: null,
  last_success_at: null,
  last_failure_at: null,
  known_failure_modes: [],
  common_tools: [],
  avg_api_calls: null,
  avg_tool_calls: null,
  avg_tokens: null,
  avg_cost_usd: null,
  avg_duration_ms: null,
};

type Scope = RecordKey & { since: number };
type Times = 'last_used_at' | 'last_success_at' | 'last_failure_at';
type Sums = Omit<Figures, Times | 'known_failure_modes' | 'common_tools'> & Record<Times, number | null>;

function commonTools(desk: Desk, scope: Scope): Figures['common_tools'] {
  const lists = desk.store.sql<string>(`SELECT tools ${USES}`).pluck().all(scope);
  const counts = new Map<string, number>();
  // Most uses call the same tools, so each distinct list is unpacked once.
  for (const { name: list, count } of commonest(lists))
    for (const tool of JSON.parse(list) as string[]) counts.set(tool, (counts.get(tool) ?? 0) + count);
  return [...counts]
    .sort(([a, times], [b, others]) => others - times || (a < b ? -1 : 1))
    .slice(0, MOST_TOOLS)
    .map(([name, count]) => ({ name, count }));
}

function knownModes(desk: Desk, scope: Scope): Figures['known_failure_modes'] {
  const incidents = desk.store
    .sql<string>(`SELECT incident ${USES} AND outcome = 'failure' AND incident IS NOT NULL`)
    .pluck()
    .all(scope)
    .map((text) => JSON.parse(text) as Incident);
  return [...groupBy(incidents, (incident) => incident.pattern).values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_MODES)
    .map((alike) => ({ summary: summaryOf(alike), count: alike.length }));
}

const windowed = new WeakMap<Figures, { first: number; figures: Figures }>();

/** The part of a record's stored figures that is from a time on. It is added up again only if they, or its first use, differ. */
export function figuresSince(desk: Desk, key: RecordKey, whole: Figures, since: number): Figures {
  if (since === 0 || whole.use_count === 0) return whole;
  const firstFrom = desk.store
    .sql<number | null>('SELECT min(at) FROM uses WHERE kind = ? AND name = ? AND at >= ?')
    .pluck();
  const first = firstFrom.get(key.kind, key.name, since) ?? null;
  if (first === null) return NO_FIGURES;
  const known = windowed.get(whole);
  if (known?.first === first) return known.figures;
  const figures = first === firstFrom.get(key.kind, key.name, 0) ? whole : figuresOf(desk, key, since);
  windowed.set(whole, { first, figures });
  return figures;
}

/** What a record's uses add up to, from a time on. */
export function figuresOf(desk: Desk, key: RecordKey, since = 0): Figures {
  const scope = { ...key, since };
  const sums = desk.store
    .sql<Sums>(
      `SELECT count(*) AS use_count, sum(outcome = 'success') AS success_count, sum(confirmed) AS confirmed_count,
         sum(outcome = 'failure') AS failure_count, sum(outcome = 'unknown') AS unknown_count, max(at) AS last_used_at,
         max(iif(outcome = 'success', at, NULL)) AS last_success_at, max(iif(outcome = 'failure', at, NULL)) AS last_failure_at,
         avg(api_calls) AS avg_api_calls, avg(tool_calls) AS avg_tool_calls, avg(tokens) AS avg_tokens,
         avg(cost_usd) AS avg_cost_usd, avg(duration_ms) AS avg_duration_ms ${USES}`,
    )
    .get(scope);
  if (!sums?.use_count) return NO_FIGURES;
  const when = (at: number | null) => (at === null ? null : timeOf(at));
  return {
    ...sums,
    last_used_at: when(sums.last_used_at),
    last_success_at: when(sums.last_success_at),
    last_failure_at: when(sums.last_failure_at),
    known_failure_modes: sums.failure_count === 0 ? [] : knownModes(desk, scope),
    common_tools: commonTools(desk, scope),
  };
}
