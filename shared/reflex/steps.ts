import { z } from 'zod';
import { Checks } from './checks.ts';

/** A named part of a step's output, which later steps use as `{{step.name}}`. */
export const Capture = z.union([
  z.strictObject({ json: z.string() }),
  z.strictObject({ field: z.int().positive(), separator: z.string().optional() }),
  z.strictObject({ pattern: z.string() }),
]);
export type Capture = z.infer<typeof Capture>;

export const ReflexStep = z.strictObject({
  id: z.string(),
  tool: z.string().min(1),
  args: z.record(z.string(), z.unknown()),
  capture: z.record(z.string(), Capture).optional(),
  expect: Checks.optional(),
  confirm: z.boolean().optional(),
});
export type ReflexStep = z.infer<typeof ReflexStep>;

/** A named value read from the local clock, such as yesterday's date. */
export const ClockValue = z.strictObject({
  days: z.int().min(-36_500).max(36_500).default(0),
  months: z.int().min(-1200).max(1200).optional(),
  /** Goes back to the period's first day, after `months` and before `days`. A week begins on Monday. */
  start_of: z.enum(['week', 'month', 'quarter', 'year']).optional(),
  /** As for strftime: `%Y-%m-%d`. */
  format: z.string().min(1),
});
export type ClockValue = z.infer<typeof ClockValue>;

/** A step with its placeholders filled in. */
export const ToolCall = z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()) });
export type ToolCall = z.infer<typeof ToolCall>;

/** What a step does to the world. `unknown` marks a program or tool that the desk cannot see into. */
export const Effect = z.object({
  kind: z.enum(['reads', 'writes', 'network', 'sends', 'destroys', 'unknown']),
  detail: z.string(),
});
export type Effect = z.infer<typeof Effect>;
