import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { Refusal } from '../../shared/reason.ts';
import { isMapping, type Mapping } from './yaml.ts';

export const JOBS_FILE = 'cron/jobs.json';

const Schedule = z.union([
  z.object({ kind: z.literal('cron'), expr: z.string(), display: z.string() }),
  z.object({ kind: z.literal('interval'), minutes: z.number(), display: z.string() }),
]);

/** When a job runs and where its output goes, in Hermes's own fields. */
export const JobTiming = z.object({
  schedule: Schedule,
  deliver: z.string().catch('local'),
  origin: z.record(z.string(), z.unknown()).nullable().catch(null),
});
export type JobTiming = z.infer<typeof JobTiming>;

function documentOf(text: string | null): Mapping & { jobs: unknown[] } {
  try {
    const parsed: unknown = JSON.parse(text?.replace(/^\uFEFF/, '') ?? '[]');
    if (Array.isArray(parsed)) return { jobs: parsed };
    if (isMapping(parsed) && Array.isArray(parsed.jobs)) return { ...parsed, jobs: parsed.jobs };
  } catch {
    // Refused below.
  }
  throw new Refusal('bad_jobs', `${JOBS_FILE} is not a list of jobs that Hermes could read. Mend it first.`);
}

export function timingOfJob(text: string | null, id: string): JobTiming | undefined {
  return JobTiming.safeParse(documentOf(text).jobs.find((job) => isMapping(job) && job.id === id)).data;
}

export function cronTiming(expression: string): JobTiming {
  const expr = expression.trim().replace(/\s+/g, ' ');
  if (!/^([\d*,/-]+ ){4}[\d*,/-]+$/.test(expr)) {
    throw new Refusal(
      'bad_schedule',
      `"${expr}" is not a schedule. Give five cron fields, such as "0 7 * * *".`,
    );
  }
  return { schedule: { kind: 'cron', expr, display: expr }, deliver: 'local', origin: null };
}

/** The file with a paused job that runs `script` and no model; null if a job runs that script already. */
export function withPausedJob(
  text: string | null,
  script: string,
  timing: JobTiming,
  now: Date,
): string | null {
  const document = documentOf(text);
  if (document.jobs.some((job) => isMapping(job) && job.script === script)) return null;
  const at = now.toISOString().replace('Z', '+00:00');
  const job = {
    id: randomBytes(6).toString('hex'),
    name: script.replace(/\.\w+$/, ''),
    prompt: '',
    skills: [],
    script,
    no_agent: true,
    ...timing,
    schedule_display: timing.schedule.display,
    repeat: { times: null, completed: 0 },
    enabled: false,
    state: 'paused',
    paused_at: at,
    paused_reason: "It runs outside Hermes's approvals. Resume it when you are ready.",
    created_at: at,
    next_run_at: null,
    last_run_at: null,
    last_status: null,
  };
  return JSON.stringify({ ...document, jobs: [...document.jobs, job], updated_at: at }, null, 2);
}
