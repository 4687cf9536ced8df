import { z } from 'zod';
import { Time } from './time.ts';
import { plural } from './words.ts';

/** What to change in a cron job. What is left out stays as it is. */
export const JobEdit = z.object({
  paused: z.boolean().optional(),
  /** `every 30m`, `weekdays at 9am`, five cron fields, `in 2h`, or a date and time. */
  schedule: z.string().max(200).optional(),
  prompt: z.string().max(1_000_000).optional(),
  /** A paragraph to put after the prompt. */
  add_to_prompt: z.string().max(10_000).optional(),
  /** Null follows Hermes's configuration. */
  model: z.string().max(200).nullable().optional(),
  provider: z.string().max(200).nullable().optional(),
  drop_skills: z.array(z.string()).optional(),
});
export type JobEdit = z.infer<typeof JobEdit>;

/** What an edit starts from. The prompt is exact, so its secrets are not masked. */
export const EditableJob = z.object({
  /** The id of its subject, which has its versions. */
  subject: z.string(),
  name: z.string(),
  /** `finished` is a one-shot or a counted job that has had its last run. */
  state: z.enum(['scheduled', 'paused', 'finished', 'removed']),
  schedule: z.string(),
  prompt: z.string(),
  model: z.string().nullable(),
  provider: z.string().nullable(),
  skills: z.array(z.string()),
  /** False for a job that only runs a script. */
  uses_model: z.boolean(),
  /** Those of its scripts that have versions. */
  scripts: z.array(z.object({ subject: z.string(), name: z.string() })),
  /** The proposals about it or its scripts that wait in the inbox. */
  waiting: z.array(z.object({ id: z.string(), summary: z.string() })),
});
export type EditableJob = z.infer<typeof EditableJob>;

/** An inbox item for jobs or scripts whose removal is unlikely to have been meant. */
const JobLoss = z.object({ id: z.string(), subject: z.string(), at: Time });
export type JobLoss = z.infer<typeof JobLoss>;

export const MissingJobs = z.object({
  /** While the jobs file is damaged, how many jobs it last held. */
  in_damaged_file: z.number(),
  losses: z.array(JobLoss),
});
export type MissingJobs = z.infer<typeof MissingJobs>;

export const RestoredJobs = z.object({
  /** Where the damaged file now is. */
  kept_as: z.string(),
  restored: z.array(z.string()),
  /** Jobs that may have had their last run, and are left out so that they do not run again. */
  spent: z.array(z.string()),
});
export type RestoredJobs = z.infer<typeof RestoredJobs>;

export function restoredInWords({ kept_as, restored, spent }: RestoredJobs): string {
  const left = spent.length > 0 ? ` Left out, since their last run was due: ${spent.join(', ')}.` : '';
  return `Restored ${plural(restored.length, 'job')}.${left} The damaged file is kept as ${kept_as}.`;
}
