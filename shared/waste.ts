import { z } from 'zod';
import { JobEdit } from './job-edit.ts';

/** Tokens that a job spends for nothing. A job's findings overlap, so they do not add up. */
export const Waste = z.object({
  id: z.string(),
  kind: z.enum(['silent_runs', 'digging', 'unused_skill', 'too_frequent']),
  job: z.string(),
  job_name: z.string(),
  /** What was seen, as a sentence. */
  message: z.string(),
  /** An estimate for the last 30 days, from the job's latest runs. */
  tokens: z.number(),
  cost_usd: z.number().nullable(),
  /** The latest runs that show it. */
  episodes: z.array(z.string()),
  /** What would end it, as a sentence. */
  remedy: z.string(),
  /** What its button says. */
  action: z.string(),
  /** Where the button leads, unless it proposes `edit`. */
  link: z.string(),
  edit: JobEdit.nullable(),
});
export type Waste = z.infer<typeof Waste>;
