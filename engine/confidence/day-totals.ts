import { DAY_MS } from '../../shared/time.ts';
import type { Desk } from '../store/desk.ts';

/** Each total, as it is added up from uses. */
const TOTALS = {
  episodes: 'count(*)',
  successes: "sum(outcome = 'success')",
  failures: "sum(outcome = 'failure')",
  unanswered: 'sum(unanswered)',
  errors: 'sum(errors)',
  api_calls: 'sum(api_calls)',
  tool_calls: 'sum(tool_calls)',
  tokens: 'sum(tokens)',
  cost_usd: 'sum(cost_usd)',
  priced: 'count(cost_usd)',
  duration_ms: 'sum(duration_ms)',
  timed: 'count(duration_ms)',
  estimated: 'sum(tokens IS NOT NULL AND NOT usage_exact)',
};

export const TOTALS_OF_USES = Object.entries(TOTALS)
  .map(([name, sum]) => `${sum} AS ${name}`)
  .join();
export const TOTALS_OF_DAYS = Object.keys(TOTALS)
  .map((name) => `sum(${name}) AS ${name}`)
  .join();

const GROUPS = 'model, platform, sender, shared_chat, cron_job';

const ADD_UP = `INSERT INTO day_totals (kind, name, at, ${GROUPS}, ${Object.keys(TOTALS).join()})
  SELECT kind, name, @day, ${GROUPS}, ${TOTALS_OF_USES}
  FROM uses WHERE kind = @kind AND name = @name AND at >= @day AND at < @day + ${DAY_MS}
  GROUP BY ${GROUPS}`;

/** The UTC day that begins at `day`, in one record or, with kind `all`, in the whole home. */
export interface RecordDay {
  kind: string;
  name: string;
  day: number;
}

/** Adds these days up again, so that a trend reads days and not every episode. */
export function retotalDays({ store }: Desk, days: RecordDay[]): void {
  for (const day of new Map(days.map((each) => [JSON.stringify(each), each])).values()) {
    store.sql('DELETE FROM day_totals WHERE kind = @kind AND name = @name AND at = @day').run(day);
    store.sql(ADD_UP).run(day);
  }
}
