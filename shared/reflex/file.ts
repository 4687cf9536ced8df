import { z } from 'zod';
import { Branch, MODEL } from './branches.ts';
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
  format: z.literal([1, 2]),
  name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, 'Use up to 64 lower-case letters, digits, dots and dashes'),
  description: z.string().optional(),
  when: z.strictObject({ requests: z.array(z.string()).min(1), scope: Scope.prefault({}) }),
  slots: z.record(z.string(), Slot).default({}),
  clock: z.record(z.string(), ClockValue).default({}),
  steps: z.array(ReflexStep),
  /** The first whose checks hold is taken. */
  branches: z.array(Branch).min(1).optional(),
  /** Without `branches`: a template, `silent`, or `model`, which goes on from the results. */
  answer: z.string().default(MODEL),
});
export type ReflexFile = z.infer<typeof ReflexFile>;

/** What is wrong with a reflex file, and where. Lines and columns count from 1. */
export const FileError = z.object({
  message: z.string(),
  line: z.number(),
  column: z.number(),
  end_line: z.number(),
  end_column: z.number(),
});
export type FileError = z.infer<typeof FileError>;

export const ReflexState = z.enum(['shadow', 'supervised', 'live', 'suspended', 'disabled']);
export type ReflexState = z.infer<typeof ReflexState>;
