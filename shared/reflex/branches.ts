import { z } from 'zod';
import { Checks } from './checks.ts';

/** The answer that leaves the rest to the model. */
export const MODEL = 'model';
/** The answer that delivers nothing, as a file writes it and as Hermes reads it. */
export const SILENT = 'silent';
export const SILENT_REPLY = '[SILENT]';

export const Branch = z.strictObject({
  name: z.string().optional(),
  /** The ids of the steps that it runs, in the file's order; all of them unless given. */
  run: z.array(z.string()).optional(),
  /** Checks by step id, or by input, such as `script`, or `job_<id>` for another job's output. */
  when: z.record(z.string(), Checks).default({}),
  /** Only if the last run fitted this branch too: the change itself is news. */
  repeats: z.boolean().optional(),
  /** A template, `silent` or `model`. */
  answer: z.string(),
  /** What the model also answered on such outputs. It is never used: the review offers it in place of `answer`. */
  or: z.string().optional(),
});
export type Branch = z.infer<typeof Branch>;

/** A file without `branches` has one, with its steps' own checks and its `answer`. */
export function branchesOf({ branches, answer }: { branches?: Branch[]; answer: string }): Branch[] {
  return branches ?? [{ when: {}, answer }];
}

export function isInputName(name: string): boolean {
  return /^(script|job_[\w-]+|previous_run|notepad|run_context|monitor_change)$/.test(name);
}
