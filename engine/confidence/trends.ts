import { groupBy } from '../../shared/group-by.ts';
import { DAY_MS } from '../../shared/time.ts';
import type { Totals, Trend, TrendGroup, TrendQuery } from '../../shared/trend.ts';
import { peopleOf } from '../episodes/people.ts';
import type { Desk } from '../store/desk.ts';
import { TOTALS_OF_DAYS, TOTALS_OF_USES } from './day-totals.ts';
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

interface Scope {
  kind: string;
  name: string;
}

const EVERYTHING: Scope = { kind: 'all', name: '' };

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

/** Periods of whole local days that end tonight, or with the last episode if a clock ran ahead. */
function periodsOf(
  desk: Desk,
  query: TrendQuery,
): { since: number; start: number; length: number; count: number } {
  const { kind, name } = query.of ?? EVERYTHING;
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
type CellRow = Totals & Pick<Cell, 'key'>;

/** Whole days of all episodes are added up already; only what lies beside them is read use by use. */
function totalsIn(desk: Desk, scope: Scope, by: TrendGroup, from: number, until: number): CellRow[] {
  const sums = (totals: string, source: string, start: number, end: number): CellRow[] =>
    start >= end
      ? []
      : desk.store
          .sql<CellRow>(
            `SELECT ${GROUP_KEY[by]} AS key, ${totals} FROM ${source} at >= @start AND at < @end
             ${by === 'none' || by === 'skill' ? '' : 'GROUP BY 1'} HAVING count(*) > 0`,
          )
          .all({ ...scope, start, end });
  const ofUses = (start: number, end: number): CellRow[] =>
    sums(TOTALS_OF_USES, 'uses WHERE kind = @kind AND name = @name AND', start, end);
  const [first, last] = [Math.ceil(from / DAY_MS) * DAY_MS, Math.floor(until / DAY_MS) * DAY_MS];
  if (scope !== EVERYTHING || first >= last) return ofUses(from, until);
  return [
    ...ofUses(from, first),
    ...sums(TOTALS_OF_DAYS, 'day_totals WHERE', first, last),
    ...ofUses(last, until),
  ];
}

function cellsIn(desk: Desk, scope: Scope, by: TrendGroup, { since, start, length, count }: Frame): Cell[] {
  return Array.from({ length: count }, (_, period) => start + period * length).flatMap((from, period) =>
    totalsIn(desk, scope, by, Math.max(since, from), from + length).map(({ key, ...totals }) => ({
      key,
      period,
      totals,
    })),
  );
}

/** The skills used since a time, the most used first. */
function skillsUsed(desk: Desk, since: number): Scope[] {
  return desk.store
    .sql<Scope & { times: number }>(
      `SELECT kind, name, (SELECT count(*) FROM uses u WHERE u.kind = r.kind AND u.name = r.name AND at >= ?) AS times
       FROM records r WHERE kind = 'skill' ORDER BY times DESC, name`,
    )
    .all(since)
    .filter(({ times }) => times > 0);
}

function cellsOf(desk: Desk, query: TrendQuery, scopes: Scope[], frame: Frame): Cell[] {
  const cells = scopes
    .flatMap((scope) => cellsIn(desk, scope, query.by, frame))
    .sort((a, b) => Number((a.key ?? '') > (b.key ?? '')) - Number((a.key ?? '') < (b.key ?? '')));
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
  const scopes = query.by === 'skill' && !query.of ? skillsUsed(desk, frame.since) : [query.of ?? EVERYTHING];
  const drawn = scopes.slice(0, MOST_SERIES);
  const all = [...groupBy(cellsOf(desk, query, drawn, frame), (cell) => cell.key)]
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
  const more = all.length - series.length + scopes.length - drawn.length;
  return { period_days: frame.length / DAY_MS, periods, series, more };
}
