import { DAY_MS } from '../../shared/time.ts';
import type { Totals, Trend, TrendGroup, TrendQuery } from '../../shared/trend.ts';
import { peopleOf } from '../episodes/people.ts';
import type { Desk } from '../store/desk.ts';
import { groupBy } from './statistics.ts';
import { timeOf } from './use.ts';

/** As many as a chart has colours for. */
const MOST_SERIES = 6;
const MOST_PERIODS = 45;

const GROUP_KEY: Record<TrendGroup, string> = {
  none: 'NULL',
  skill: 'name',
  model: 'model',
  platform: 'platform',
  person: 'json_array(platform, sender, shared_chat)',
};

const SUMS = `count(*) AS episodes, sum(outcome = 'success') AS successes, sum(outcome = 'failure') AS failures,
  sum(errors) AS errors, sum(api_calls) AS api_calls, sum(tool_calls) AS tool_calls, sum(tokens) AS tokens,
  sum(cost_usd) AS cost_usd, count(cost_usd) AS priced, sum(duration_ms) AS duration_ms, count(duration_ms) AS timed,
  sum(tokens IS NOT NULL AND NOT usage_exact) AS estimated`;

interface Cell {
  key: string | null;
  period: number;
  totals: Totals;
}

function sumOf(cells: Cell[]): Totals {
  return cells
    .map((cell) => cell.totals)
    .reduce((sum, next) => {
      const added = (Object.keys(sum) as (keyof Totals)[]).map((field) => {
        const [a, b] = [sum[field], next[field]];
        return [field, a === null && b === null ? null : (a ?? 0) + (b ?? 0)];
      });
      return Object.fromEntries(added) as Totals;
    });
}

function scopeOf({ by, of }: TrendQuery): { where: string; values: string[] } {
  if (of) return { where: 'kind = ? AND name = ?', values: [of.kind, of.name] };
  const everySkill = "kind = 'skill' AND name IN (SELECT name FROM records WHERE kind = 'skill')";
  return { where: by === 'skill' ? everySkill : "kind = 'all' AND name = ''", values: [] };
}

/** Periods of whole local days that end tonight, or with the last episode if a clock ran ahead. */
function periodsOf(
  desk: Desk,
  query: TrendQuery,
): { since: number; start: number; length: number; count: number } {
  const { kind, name } = query.of ?? { kind: 'all', name: '' };
  const edge = (side: 'min' | 'max') =>
    desk.store.sql(`SELECT ${side}(at) FROM uses WHERE kind = ? AND name = ?`).pluck().get(kind, name) as
      | number
      | null;
  const now = desk.now().getTime();
  const offset = query.utc_offset * 60_000;
  const since = query.days === undefined ? (edge('min') ?? now) : now - query.days * DAY_MS;
  const end = (Math.floor((Math.max(now, edge('max') ?? 0) + offset) / DAY_MS) + 1) * DAY_MS - offset;
  const days = Math.ceil((end - since) / DAY_MS);
  const length = (days <= MOST_PERIODS ? 1 : 7 * Math.ceil(days / 7 / MOST_PERIODS)) * DAY_MS;
  const count = Math.ceil((end - since) / length);
  return { since, start: end - count * length, length, count };
}

type Frame = ReturnType<typeof periodsOf>;
type CellRow = Totals & Omit<Cell, 'totals'>;

/** One record's uses are stored in order of time, so taking a period at a time saves sorting them all. */
function cellRows(desk: Desk, query: TrendQuery, { since, start, length, count }: Frame): CellRow[] {
  const { where, values } = scopeOf(query);
  const sums = (rest: string) =>
    desk.store.sql<CellRow>(
      `SELECT ${GROUP_KEY[query.by]} AS key, CAST((at - ?) / ? AS INTEGER) AS period, ${SUMS}
       FROM uses WHERE ${where} AND at >= ? ${rest}`,
    );
  if (query.by === 'skill') return sums('GROUP BY 1, 2').all(start, length, ...values, since);
  const within = sums(`AND at < ? ${query.by === 'none' ? 'HAVING episodes > 0' : 'GROUP BY 1'}`);
  return Array.from({ length: count }, (_, index) => start + index * length)
    .flatMap((from) => within.all(start, length, ...values, Math.max(since, from), from + length))
    .sort((a, b) => Number((a.key ?? '') > (b.key ?? '')) - Number((a.key ?? '') < (b.key ?? '')));
}

function cellsOf(desk: Desk, query: TrendQuery, frame: Frame): Cell[] {
  const cells = cellRows(desk, query, frame).map(({ key, period, ...totals }) => ({ key, period, totals }));
  if (query.by !== 'person') return cells;
  const personOf = peopleOf(desk);
  return cells.map((cell) => {
    const [platform, sender, shared] = JSON.parse(cell.key ?? '[]') as [string, string | null, number];
    return { ...cell, key: personOf({ platform, sender, shared_chat: shared === 1 }) };
  });
}

export function trendOf(desk: Desk, query: TrendQuery): Trend {
  const frame = periodsOf(desk, query);
  const periods = Array.from({ length: frame.count }, (_, index) => ({
    since: timeOf(Math.max(frame.since, frame.start + index * frame.length)),
    until: timeOf(frame.start + (index + 1) * frame.length),
  }));
  const all = [...groupBy(cellsOf(desk, query, frame), (cell) => cell.key)]
    .map(([key, cells]) => ({ key, total: sumOf(cells), byPeriod: groupBy(cells, (cell) => cell.period) }))
    .sort((a, b) => b.total.episodes - a.total.episodes);
  const series = all.slice(0, MOST_SERIES).map(({ key, total, byPeriod }) => ({
    key,
    total,
    points: periods.map((_, index) => {
      const cells = byPeriod.get(index);
      return cells ? sumOf(cells) : null;
    }),
  }));
  return { period_days: frame.length / DAY_MS, periods, series, more: all.length - series.length };
}
