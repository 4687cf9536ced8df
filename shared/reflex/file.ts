import { z } from 'zod';
import { Slot } from './slots.ts';
import { ClockValue, ReflexStep } from './steps.ts';

export const Scope = z.strictObject({
  /** `owner`, or `platform:sender`. */
  person: z.string().default('owner'),
  cwd: z.string().optional(),
  cron_job: z.string().optional(),
});
export type Scope = z.infer<typeof Scope>;

/** `<skill>/reflexes/<name>.yaml`. */
export const ReflexFile = z.strictObject({
  format: z.literal(1),
  name: z.string().regex(/^[a-z0-9][a-z0-9._-]{0,63}$/),
  when: z.strictObject({ requests: z.array(z.string()).min(1), scope: Scope }),
  slots: z.record(z.string(), Slot).default({}),
  clock: z.record(z.string(), ClockValue).default({}),
  steps: z.array(ReflexStep),
  /** A template, or `model`: the model goes on from the results. */
  answer: z.string(),
});
export type ReflexFile = z.infer<typeof ReflexFile>;
