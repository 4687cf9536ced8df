import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, type Problem } from '../../shared/reason.ts';
import { fileText } from '../text/decode.ts';
import type { JobPrompt } from './cron-prompt.ts';
import { isRecord } from './messages.ts';

const text = z.string().nullable().catch(null);

const Job = z
  .object({
    id: z.string(),
    name: text,
    prompt: text,
    skills: z
      .union([z.array(z.string()), z.string()])
      .nullable()
      .catch(null),
    skill: text,
    script: text,
    no_agent: z.boolean().catch(false),
    schedule: z.object({ display: text }).nullable().catch(null),
    schedule_display: text,
    enabled: z.boolean().catch(true),
    state: text,
    workdir: text,
    last_run_at: text,
    last_status: text,
  })
  .transform(({ skill, skills, schedule, schedule_display, ...job }) => ({
    ...job,
    name: job.name || job.id,
    prompt: job.prompt ?? '',
    skills: [skills ?? skill ?? []].flat(),
    schedule: schedule_display ?? schedule?.display ?? '',
  }));

/** A job of `cron/jobs.json`. Its `last_status` is `ok` even when the task failed. Secrets are not masked. */
export type CronJob = z.output<typeof Job>;

const jobsFile = (homePath: string): string => join(homePath, 'cron', 'jobs.json');

/** Hermes keeps the file when its last job is removed. */
export function hasJobsFile(homePath: string): boolean {
  return existsSync(jobsFile(homePath));
}

/** A job that is known only from its runs. */
export function unlistedJob(id: string): CronJob {
  return Job.parse({ id });
}

/** With `only`, just that job, for a request that is waiting. */
export function readCronJobs(homePath: string, only?: string): { jobs: CronJob[]; problems: Problem[] } {
  const file = jobsFile(homePath);
  try {
    const document: unknown = JSON.parse(fileText(file));
    const entries = isRecord(document) ? document.jobs : document;
    if (!Array.isArray(entries)) throw new Error('it has no "jobs" list');
    const wanted = only ? entries.filter((entry) => isRecord(entry) && entry.id === only) : entries;
    const jobs = wanted.flatMap((entry) => Job.safeParse(entry).data ?? []);
    const skipped = wanted.length - jobs.length;
    return {
      jobs,
      problems: skipped ? [{ file, message: `${skipped} of its jobs have no id, and are left out.` }] : [],
    };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { jobs: [], problems: [] };
    return { jobs: [], problems: [{ file, message: `The cron jobs cannot be read: ${messageOf(error)}` }] };
  }
}

export function promptOfJob(homePath: string, job: string | null): JobPrompt {
  return () => (job ? readCronJobs(homePath, job).jobs[0]?.prompt : undefined);
}

export function cronJobNames(homePath: string): Map<string, string> {
  return new Map(readCronJobs(homePath).jobs.map(({ id, name }) => [id, name]));
}
