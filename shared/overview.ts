import { z } from 'zod';
import { Suggestion } from './record.ts';
import { Time } from './time.ts';
import { Waste } from './waste.ts';

/** What a line can be about, the most harmful first. */
export const LineKind = z.enum([
  'unreadable',
  'incident',
  'failing',
  'alert',
  'review',
  'saving',
  'upkeep',
  'notice',
]);
export type LineKind = z.infer<typeof LineKind>;

/** While there is a line of these kinds, snoozed or not, all is not well. */
export const TROUBLE: LineKind[] = ['unreadable', 'incident', 'failing', 'alert'];

const Link = z.object({ label: z.string(), link: z.string() });

export const LineAction = z.discriminatedUnion('does', [
  Link.extend({ does: z.literal('open') }),
  z.object({ does: z.literal('suggestion'), suggestion: Suggestion }),
  z.object({ does: z.literal('remedy'), waste: Waste }),
  z.object({ does: z.literal('show_problems') }),
  z.object({ does: z.literal('dismiss') }),
]);
export type LineAction = z.infer<typeof LineAction>;

/** One cause, with its evidence and one thing to do about it. */
export const OverviewLine = z.object({
  id: z.string(),
  kind: LineKind,
  title: z.string(),
  /** The page of what it is about. */
  link: z.string().nullable(),
  evidence: z.string().nullable(),
  /** The episodes or runs behind it. */
  source: Link.nullable(),
  at: Time.nullable(),
  action: LineAction,
  /** The alerts that it stands for, where dismissing them ends it. */
  alerts: z.array(z.string()),
  /** Against the last visit. */
  change: z.enum(['new', 'worse']).nullable(),
  snoozed_until: Time.nullable(),
});
export type OverviewLine = z.infer<typeof OverviewLine>;

export const Overview = z.object({
  /** `snoozed`: there is trouble, and all of it is snoozed. */
  state: z.enum(['reading', 'trouble', 'snoozed', 'well']),
  lines: z.array(OverviewLine),
  snoozed: z.array(OverviewLine),
  last_visit: Time.nullable(),
  skills: z.number(),
  jobs: z.number(),
  /** Whether any episode has been read and judged. */
  used: z.boolean(),
});
export type Overview = z.infer<typeof Overview>;
