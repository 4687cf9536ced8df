import { z } from 'zod';

/** A named part of a step's output, which later steps use as `{{step.name}}`. */
export const Capture = z.union([
  z.strictObject({ json: z.string() }),
  z.strictObject({ field: z.int().positive(), separator: z.string().optional() }),
  z.strictObject({ pattern: z.string() }),
]);
export type Capture = z.infer<typeof Capture>;

export const Checks = z.strictObject({
  exit_code: z.int().optional(),
  lines: z.int().min(0).optional(),
  not_empty: z.boolean().optional(),
  contains: z.array(z.string()).optional(),
  matches: z.string().optional(),
  json_keys: z.array(z.string()).optional(),
});
export type Checks = z.infer<typeof Checks>;

export const ReflexStep = z.strictObject({
  id: z.string(),
  tool: z.string(),
  args: z.record(z.string(), z.unknown()),
  capture: z.record(z.string(), Capture).optional(),
  expect: Checks.optional(),
  confirm: z.boolean().optional(),
});
export type ReflexStep = z.infer<typeof ReflexStep>;

/** A named value read from the local clock, such as yesterday's date. */
export const ClockValue = z.strictObject({ days: z.int().default(0), format: z.string() });
export type ClockValue = z.infer<typeof ClockValue>;
