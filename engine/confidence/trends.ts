import { boundsOf } from '../../shared/date-range.ts';
import { groupBy } from '../../shared/group-by.ts';
import { DAY_MS } from '../../shared/time.ts';
import type { MeasureId, Totals, Trend, TrendGroup, TrendQuery } from '../../shared/trend.ts';
import { peopleOf } from '../episodes/people.ts';
import type { Desk } from '../store/desk.ts';
import { TOTALS_OF_DAYS, TOTALS_OF_USES } from './day-totals.ts';
import { timeOf } from './use.ts';

/** As many as a chart has colours for. */
const MOST_SERIES = 6;
const MOST_PERIODS = 45;

const GROUPS: Record<TrendGroup, { key: string; nameless: string }> = {
  none: { key: 'NULL', nameless: 'All episodes' },
  job: { key: "nullif(cron_job, '')", nameless: 'Not a job' },
  skill: { key: 'name', nameless: 'No skill' },
  model: { key: 'model', nameless: 'Unknown model' },
  platform: { key: 'platform', nameless: 'Unknown platform' },
  person: { key: 'json_array(platform, sender, shared_chat)', nameless: 'Unknown senders and shared chats' },
};

/** What makes a group large. A rate or a mean is weighed by what it rests on. */
const SIZE: Record<MeasureId, (totals: Totals) => number | null> = {
  episodes: (t) => t.episodes,
  success: (t) => t.successes + t.failures + t.unanswered,
  errors: (t) => t.errors,
  api_calls: (t) => t.api_calls,
  tool_calls: (t) => t.tool_calls,
  tokens: (t) => t.tokens,
  cost: (t) => t.cost_usd,
  duration: (t) => t.duration_ms,
};

/** Without a name, every record of the kind. */
interface Scope {
  kind: string;
  name?: string;
}

const EVERYTHING: Scope = { kind: 'all', name: '' };

interface Cell {
  key: string | null;
  period: number;
  totals: Totals;
}

function sumOf([first, ...rest]: Cell[]): Totals | null {
  if (!first) return null;
  const sum = { ...first.totals };
  for (const field of Object.keys(sum) as (keyof Totals)[])
    for (const { totals } of rest) if (totals[field] !== null) sum[field] = (sum[field] ?? 0) + totals[field];
  return sum;
}

interface Frame {
  periods: { from: number; until: number }[];
  days: number;
}

/** Periods of whole local days. An open end is tonight, or the last episode if a clock ran ahead. */
function frameOf(desk: Desk, query: TrendQuery): Frame {
  const { kind, name } = query.of ?? EVERYTHING;
  const edge = (side: 'min' | 'max'): number | undefined =>
    desk.store
      .sql<number>(`SELECT ${side}(at) FROM uses WHERE kind = ? AND name = ?`)
      .pluck()
      .get(kind, name);
  const now = desk.now();
  const offset = query.utc_offset * 60_000;
  const midnightFrom = (at: number): number => Math.ceil((at + offset) / DAY_MS) * DAY_MS - offset;
  const bounds = boundsOf(query, now);
  const since = bounds.since ? Date.parse(bounds.since) : (edge('min') ?? now.getTime());
  const tonight = midnightFrom(Math.max(now.getTime(), edge('max') ?? 0) + 1);
  const until = query.until ? Math.min(Date.parse(query.until), tonight) : tonight;
  const end = midnightFrom(until);
  const span = Math.ceil((end - since) / DAY_MS);
  const days = span <= MOST_PERIODS ? 1 : 7 * Math.ceil(span / 7 / MOST_PERIODS);
  const count = since < until ? Math.ceil(span / days) : 0;
  const periods = Array.from({ length: count }, (_, index) => ({
    from: Math.max(since, end - (count - index) * days * DAY_MS),
    until: Math.min(until, end - (count - index - 1) * days * DAY_MS),
  }));
  return { periods, days };
}

type CellRow = Totals & Pick<Cell, 'key'>;

/** Whole UTC days are added up already; only what lies beside them is read use by use. */
function totalsIn(desk: Desk, scope: Scope, by: TrendGroup, from: number, until: number): CellRow[] {
  const names = scope.name === undefined ? 'IN (SELECT name FROM records WHERE kind = @kind)' : '= @name';
  const sums = (totals: string, table: string, start: number, end: number): CellRow[] =>
    start >= end
      ? []
      : desk.store
          .sql<CellRow>(
            `SELECT ${GROUPS[by].key} AS key, ${totals} FROM ${table}
             WHERE kind = @kind AND name ${names} AND at >= @start AND at < @end
             ${by === 'none' ? '' : 'GROUP BY 1'} HAVING count(*) > 0`,
          )
          .all({ ...scope, start, end });
  const [first, last] = [Math.ceil(from / DAY_MS) * DAY_MS, Math.floor(until / DAY_MS) * DAY_MS];
  if (first >= last) return sums(TOTALS_OF_USES, 'uses', from, until);
  return [
    ...sums(TOTALS_OF_USES, 'uses', from, first),
    ...sums(TOTALS_OF_DAYS, 'day_totals', first, last),
    ...sums(TOTALS_OF_USES, 'uses', last, until),
  ];
}

function cellsIn(desk: Desk, scope: Scope, by: TrendGroup, { periods }: Frame): Cell[] {
  return periods.flatMap(({ from, until }, period) =>
    totalsIn(desk, scope, by, from, until).map(({ key, ...totals }) => ({ key, period, totals })),
  );
}

function groupedCells(desk: Desk, { by, of }: TrendQuery, frame: Frame): Cell[] {
  const cells = cellsIn(desk, of ?? (by === 'skill' ? { kind: 'skill' } : EVERYTHING), by, frame);
  if (by !== 'person') return cells;
  const personOf = peopleOf(desk);
  return cells.map((cell) => {
    const [platform, sender, shared] = JSON.parse(cell.key ?? '[]') as [string, string | null, number];
    return { ...cell, key: personOf({ platform, sender, shared_chat: shared === 1 }) };
  });
}

/** `jobNames` is asked only for a split by job. */
export function trendOf(desk: Desk, query: TrendQuery, jobNames: () => Map<string, string>): Trend {
  const { by, measure, of } = query;
  const frame = frameOf(desk, query);
  const cells = groupedCells(desk, query, frame);
  const names = by === 'job' ? jobNames() : undefined;
  const size = (total: Totals): number => SIZE[measure](total) ?? 0;
  const groups = [...groupBy(cells, (cell) => cell.key)]
    .map(([key, own]) => ({
      key,
      label: key === null ? GROUPS[by].nameless : (names?.get(key) ?? key),
      total: sumOf(own) as Totals,
      own,
    }))
    .sort(
      (a, b) =>
        size(b.total) - size(a.total) || b.total.episodes - a.total.episodes || (a.label < b.label ? -1 : 1),
    );
  const drawn = groups.slice(0, groups.length > MOST_SERIES ? MOST_SERIES - 1 : MOST_SERIES);
  const rest = groups.slice(drawn.length).flatMap(({ own }) => own);
  const other = sumOf(rest);
  if (other)
    drawn.push({ key: null, label: `Other (${groups.length - drawn.length})`, total: other, own: rest });
  return {
    by,
    period_days: frame.days,
    periods: frame.periods.map(({ from, until }) => ({ since: timeOf(from), until: timeOf(until) })),
    total: sumOf(by === 'skill' && !of ? cellsIn(desk, EVERYTHING, 'none', frame) : cells),
    groups: groups.map(({ key, label, total }) => ({ key, label, total })),
    series: drawn.map(({ own, ...group }) => {
      const byPeriod = groupBy(own, (cell) => cell.period);
      return { ...group, points: frame.periods.map((_, index) => sumOf(byPeriod.get(index) ?? [])) };
    }),
  };
}
