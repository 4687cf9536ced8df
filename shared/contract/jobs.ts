import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Incident, Job, JobDay, ReportedRun } from '../job.ts';
import { Time } from '../time.ts';

const id = z.string().min(1);

export const JobDetail = z.object({
  job: Job,
  /** Newest first. */
  incidents: z.array(Incident),
  /** The days on which it ran, oldest first. */
  days: z.array(JobDay),
});
export type JobDetail = z.infer<typeof JobDetail>;

export const RunsQuery = z.object({
  id,
  /** `reported` runs had something to say. */
  show: z.enum(['all', 'bad', 'reported', 'silent']).default('all'),
  since: Time.optional(),
  /** Exclusive. */
  until: Time.optional(),
  offset: z.number().int().min(0).default(0),
  limit: z.number().int().min(1).max(500).default(50),
});
export type RunsQuery = z.infer<typeof RunsQuery>;

export const RunsPage = z.object({ runs: z.array(ReportedRun), total: z.number() });
export type RunsPage = z.infer<typeof RunsPage>;

export const jobs = {
  /** Those in trouble first, then by tokens; paused and removed ones last. */
  list: oc.output(z.array(Job)),
  detail: oc.input(z.object({ id })).output(JobDetail),
  /** Newest first. */
  runs: oc.input(RunsQuery).output(RunsPage),
  /** The open ones first, then newest first. */
  incidents: oc.input(z.object({ open: z.boolean().default(false) })).output(z.array(Incident)),
};
