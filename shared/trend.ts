import { z } from 'zod';
import { RecordKey } from './record.ts';
import { Time, Window } from './time.ts';

export const TrendGroup = z.enum(['none', 'skill', 'model', 'platform', 'person']);
export type TrendGroup = z.infer<typeof TrendGroup>;

export const TrendQuery = Window.extend({
  by: TrendGroup.default('none'),
  /** Only this skill's or cron job's episodes. */
  of: RecordKey.optional(),
  /** Minutes east of UTC, so that a day is the operator's day. */
  utc_offset: z.number().int().min(-900).max(900).default(0),
});
export type TrendQuery = z.infer<typeof TrendQuery>;

/** Sums over some episodes. */
export const Totals = z.object({
  episodes: z.number(),
  successes: z.number(),
  failures: z.number(),
  /** Tool calls that failed, whether or not the agent recovered. */
  errors: z.number(),
  api_calls: z.number(),
  tool_calls: z.number(),
  tokens: z.number().nullable(),
  /** Of the `priced` episodes alone; null when no price is known. */
  cost_usd: z.number().nullable(),
  priced: z.number(),
  /** Of the `timed` episodes alone. */
  duration_ms: z.number().nullable(),
  timed: z.number(),
  /** Episodes whose tokens and cost are a share of their session's. */
  estimated: z.number(),
});
export type Totals = z.infer<typeof Totals>;

export const Trend = z.object({
  period_days: z.number(),
  periods: z.array(z.object({ since: Time, until: Time })),
  /** The busiest first. `key` is null for all episodes, or for those with no model or no known person. */
  series: z.array(
    z.object({ key: z.string().nullable(), total: Totals, points: z.array(Totals.nullable()) }),
  ),
  /** Series left out for being too many. */
  more: z.number(),
});
export type Trend = z.infer<typeof Trend>;
