import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Memo } from '../../shared/memo.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import { fileText } from '../text/decode.ts';
import { type Clock, clockOf } from './cron-clock.ts';
import { type CronEntry, endingOfError } from './cron-entries.ts';
import { JOBS_FILE, parseJobsFile } from './cron-jobs-file.ts';
import { maskedJobName } from './cron-name.ts';
import type { JobPrompt } from './cron-prompt.ts';
import { namedTimeZone } from './time-zone.ts';
import { isMapping } from './yaml.ts';

const text = z.string().nullable().catch(null);
const count = z.coerce.number().int().nonnegative();
/** A time without an offset is the machine's, for Hermes as for `Date.parse`. */
const instant = z.string().transform(Date.parse).pipe(z.number());
const time = instant.nullable().catch(null);
const names = z
  .union([z.array(z.unknown()), z.string().transform((name) => [name])])
  .transform((list) => [...new Set(list.flatMap((name) => (typeof name === 'string' && name.trim()) || []))])
  .nullable()
  .catch(null);

const Timing = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('cron'), expr: z.string() }),
  z.object({ kind: z.literal('interval'), minutes: z.coerce.number().positive() }),
  z.object({ kind: z.literal('once'), run_at: instant }),
]);

/** When a job runs. An interval counts from the end of the last run; an expression is in Hermes's time zone. */
export type JobTiming = z.output<typeof Timing>;

const Job = z
  .object({
    id: z.union([z.string().min(1), z.number().transform(String)]),
    name: text,
    prompt: text,
    skills: names,
    skill: names,
    script: text,
    no_agent: z.unknown().optional().transform(Boolean),
    context_from: names,
    schedule: z.unknown().optional(),
    schedule_display: text,
    repeat: z
      .object({ times: count.nullable().catch(null), completed: count.catch(0) })
      .catch({ times: null, completed: 0 }),
    enabled: z.unknown().default(true).transform(Boolean),
    state: text,
    paused_at: time,
    paused_reason: text,
    model: text,
    provider: text,
    deliver: names,
    origin: z.object({ platform: text }).nullable().catch(null),
    workdir: text,
    created_at: time,
    next_run_at: time,
    last_run_at: time,
    last_status: text,
    last_error: text,
    last_delivery_error: text,
  })
  .transform(({ skill, skills, schedule, schedule_display, context_from, deliver, origin, ...job }) => ({
    ...job,
    name: maskedJobName(job.name?.trim() || job.id, job.prompt ?? ''),
    prompt: job.prompt ?? '',
    skills: skills ?? skill ?? [],
    context_from: context_from ?? [],
    /** The schedule in words. */
    schedule: schedule_display || displayOf(schedule),
    /** Null if Hermes cannot work out a next run from it, as with a schedule that is a bare string. */
    timing: Timing.safeParse(schedule).data ?? null,
    /** Where its reports go, as written: `local` (nowhere), `origin`, or platforms with commas between. */
    deliver: deliver?.join(',') || 'local',
    /** The platform of the chat that it was made in. */
    origin: origin?.platform ?? null,
  }));

function displayOf(schedule: unknown): string {
  const forms = isMapping(schedule)
    ? [schedule.display, schedule.value, schedule.expr, schedule.run_at]
    : [schedule];
  return forms.find((form): form is string => typeof form === 'string' && form !== '') ?? '';
}

/**
 * A job of `cron/jobs.json`, with its times in milliseconds. `last_run_at` is when the run ended. `last_status` is
 * `ok` even when the task, or in 0.19 its delivery, failed. Only its name is masked.
 */
export type CronJob = z.output<typeof Job>;

export const jobsFile = (homePath: string): string => join(homePath, JOBS_FILE);

/** Hermes keeps the file when its last job is removed. */
export function hasJobsFile(homePath: string): boolean {
  return existsSync(jobsFile(homePath));
}

/** A job that is known only from its runs. */
export function unlistedJob(id: string): CronJob {
  return Job.parse({ id });
}

/** One entry of `parseJobsFile`; undefined if it is no job. Hermes takes `job_id` for a missing `id`. */
export function cronJobOf(entry: unknown): CronJob | undefined {
  return isMapping(entry) ? Job.safeParse({ ...entry, id: entry.id || entry.job_id }).data : undefined;
}

// One screen asks several times, and checking every job took a seventh of the Overview's time.
const lastRead = new Memo<(CronJob | undefined)[]>(1);

/** With `only`, just that job, for a request that is waiting. Callers share the jobs, so none may alter one. */
export function readCronJobs(homePath: string, only?: string): { jobs: CronJob[]; problems: Problem[] } {
  const file = jobsFile(homePath);
  try {
    const text = fileText(file);
    const entries = parseJobsFile(text).jobs;
    const wanted = only ? entries.filter((entry) => isMapping(entry) && entry.id === only) : entries;
    const read = only ? wanted.map(cronJobOf) : lastRead.get(text, () => wanted.map(cronJobOf));
    const problems = read.flatMap((job, index) =>
      job ? [] : { file, message: `${labelOf(wanted[index], index)} has no id, and is left out.` },
    );
    return { jobs: read.filter((job) => job !== undefined), problems };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { jobs: [], problems: [] };
    return { jobs: [], problems: [{ file, message: `The cron jobs cannot be read: ${messageOf(error)}` }] };
  }
}

/** What `jobs.json` says of a job's last run. It alone has the text of a delivery's error for certain. */
export function lastRunOf(job: CronJob): CronEntry | undefined {
  const {
    id,
    last_run_at: at,
    last_status: status,
    last_error: error,
    last_delivery_error: delivery_error,
  } = job;
  if (at === null) return undefined;
  const failed = status === 'error' || status === 'blocked_config';
  const sent =
    status === 'ok' && job.deliver !== 'local' && (job.deliver !== 'origin' || job.origin !== null);
  return {
    job: id,
    source: 'status',
    key: String(at),
    at,
    ending: failed ? endingOfError(error) : status ? 'completed' : 'unknown',
    error: failed ? error : null,
    delivery: delivery_error || status === 'delivery_failed' ? 'failed' : sent ? 'delivered' : null,
    delivery_error,
  };
}

/** The clocks of the home's output files and session ids, and of its logs, which ignore Hermes's time zone. */
export function clocksOf(homePath: string): { cron: Clock; logs: Clock } {
  const zone = namedTimeZone(homePath);
  const sample = latestRunTime(homePath);
  return { cron: clockOf(zone, sample), logs: clockOf(undefined, zone ? undefined : sample) };
}

function latestRunTime(homePath: string): string | undefined {
  try {
    const times = parseJobsFile(fileText(jobsFile(homePath))).jobs.map(
      (job) => isMapping(job) && job.last_run_at,
    );
    return times
      .filter((each) => typeof each === 'string')
      .sort()
      .at(-1);
  } catch {
    // `readCronJobs` reports it.
    return undefined;
  }
}

const labelOf = (entry: unknown, index: number): string =>
  isMapping(entry) && typeof entry.name === 'string'
    ? `The job "${maskedJobName(entry.name)}"`
    : `Job number ${index + 1}`;

export function promptOfJob(homePath: string, job: string | null): JobPrompt {
  return () => (job ? readCronJobs(homePath, job).jobs[0]?.prompt : undefined);
}
