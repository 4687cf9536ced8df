import { z } from 'zod';
import { DateRange } from './date-range.ts';
import { RecordKey } from './record.ts';
import { Time } from './time.ts';

export const TrendGroup = z.enum(['none', 'job', 'skill', 'model', 'platform', 'person']);
export type TrendGroup = z.infer<typeof TrendGroup>;

export const MeasureId = z.enum([
  'episodes',
  'success',
  'errors',
  'api_calls',
  'tool_calls',
  'tokens',
  'cost',
  'duration',
]);
export type MeasureId = z.infer<typeof MeasureId>;

export const TrendQuery = DateRange.extend({
  /** What the groups are ranked by. */
  measure: MeasureId.default('episodes'),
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
  /** The model gave no answer. That says nothing of the instructions, so the outcome is `unknown`. */
  unanswered: z.number(),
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

/** One job, skill, model, platform or person. `key` is null for the episodes that have none. */
export const Group = z.object({ key: z.string().nullable(), label: z.string(), total: Totals });
export type Group = z.infer<typeof Group>;

export const Trend = z.object({
  by: TrendGroup,
  period_days: z.number(),
  periods: z.array(z.object({ since: Time, until: Time })),
  /** Each episode once, though one with two skills is in two groups. Null when there are none. */
  total: Totals.nullable(),
  /** All of them, the largest by the measure first. */
  groups: z.array(Group),
  /** The largest groups, and then the rest as one. */
  series: z.array(Group.extend({ points: z.array(Totals.nullable()) })),
});
export type Trend = z.infer<typeof Trend>;
