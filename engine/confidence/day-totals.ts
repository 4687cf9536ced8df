import { DAY_MS } from '../../shared/time.ts';
import type { Desk } from '../store/desk.ts';

/** Each total, as it is added up from uses. */
const TOTALS = {
  episodes: 'count(*)',
  successes: "sum(outcome = 'success')",
  failures: "sum(outcome = 'failure')",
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

const ADD_UP = `INSERT INTO day_totals (at, model, platform, sender, shared_chat, ${Object.keys(TOTALS).join()})
  SELECT @day, model, platform, sender, shared_chat, ${TOTALS_OF_USES}
  FROM uses WHERE kind = 'all' AND name = '' AND at >= @day AND at < @day + ${DAY_MS}
  GROUP BY model, platform, sender, shared_chat`;

/** Adds up again the UTC days in which these times fall, so that a trend reads days and not every episode. */
export function retotalDays({ store }: Desk, times: number[]): void {
  for (const day of new Set(times.map((at) => Math.floor(at / DAY_MS) * DAY_MS))) {
    store.sql('DELETE FROM day_totals WHERE at = ?').run(day);
    store.sql(ADD_UP).run({ day });
  }
}
