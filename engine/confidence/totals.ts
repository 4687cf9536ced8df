import type { RecordKey } from '../../shared/record.ts';
import type { Incident } from '../outcomes/incident.ts';
import type { Desk } from '../store/desk.ts';
import { meanOf } from './statistics.ts';
import type { RecordedUse } from './use.ts';

/** What a record's figures are made from. */
export interface Totals {
  uses: number;
  successes: number;
  confirmed: number;
  failures: number;
  latest: Record<'use' | 'success' | 'failure', number | null>;
  means: Record<'api_calls' | 'tool_calls' | 'tokens' | 'cost_usd' | 'duration_ms', number | null>;
  /** Those of the failures, oldest first. */
  incidents: Incident[];
  /** Each use's list, as JSON. */
  tools: string[];
}

/** Of uses in hand, oldest first. */
export function totalsOf(uses: readonly RecordedUse[]): Totals {
  const successes = uses.filter(({ outcome }) => outcome === 'success');
  const failures = uses.filter(({ outcome }) => outcome === 'failure');
  const latest = (some: readonly RecordedUse[]) => some.at(-1)?.at ?? null;
  return {
    uses: uses.length,
    successes: successes.length,
    confirmed: successes.filter(({ confirmed }) => confirmed).length,
    failures: failures.length,
    latest: { use: latest(uses), success: latest(successes), failure: latest(failures) },
    means: {
      api_calls: meanOf(uses, (use) => use.api_calls),
      tool_calls: meanOf(uses, (use) => use.tool_calls),
      tokens: meanOf(uses, (use) => use.tokens),
      cost_usd: meanOf(uses, (use) => use.cost_usd),
      duration_ms: meanOf(uses, (use) => use.duration_ms),
    },
    incidents: failures.flatMap(({ incident }) => incident ?? []),
    tools: uses.map(({ tools }) => tools),
  };
}

const [SUCCEEDED, FAILED] = ["outcome = 'success'", "outcome = 'failure'"];
const ADD_UP = `SELECT count(*), total(${SUCCEEDED}), total(confirmed AND ${SUCCEEDED}), total(${FAILED}),
    max(at), max(at) FILTER (WHERE ${SUCCEEDED}), max(at) FILTER (WHERE ${FAILED}),
    avg(api_calls), avg(tool_calls), avg(tokens), avg(cost_usd), avg(duration_ms),
    group_concat(incident ORDER BY at, position, episode_id) FILTER (WHERE ${FAILED}), group_concat(tools, char(10))
  FROM uses WHERE kind = ? AND name = ? AND at >= ?`;

type Figure = number | null;
type Row = [
  ...counts: [number, number, number, number],
  ...latest: [Figure, Figure, Figure],
  ...means: [Figure, Figure, Figure, Figure, Figure],
  incidents: string | null,
  tools: string | null,
];

/** The same of a record's uses from a time on. SQLite adds up a busy one in a fraction of the time that reading them takes. */
export function totalsSince(desk: Desk, { kind, name }: RecordKey, since: number): Totals {
  const row = desk.store.sql<Row>(ADD_UP).raw().get(kind, name, since) as Row;
  return {
    uses: row[0],
    successes: row[1],
    confirmed: row[2],
    failures: row[3],
    latest: { use: row[4], success: row[5], failure: row[6] },
    means: { api_calls: row[7], tool_calls: row[8], tokens: row[9], cost_usd: row[10], duration_ms: row[11] },
    incidents: JSON.parse(`[${row[12] ?? ''}]`) as Incident[],
    tools: row[13]?.split('\n') ?? [],
  };
}
