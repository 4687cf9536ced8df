import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { withoutBom } from '../../shared/line-endings.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { isMapping, type Mapping } from './yaml.ts';

export const JOBS_FILE = 'cron/jobs.json';

const Schedule = z.union([
  z.object({ kind: z.literal('cron'), expr: z.string(), display: z.string() }),
  z.object({ kind: z.literal('interval'), minutes: z.number(), display: z.string() }),
]);

const optionalText = z.string().nullish().catch(undefined);
const optionalList = z.array(z.string()).nullish().catch(undefined);

/** When a job runs, where its output goes, and what its model is given, in Hermes's own fields. */
export const JobSettings = z.object({
  schedule: Schedule,
  deliver: z.string().catch('local'),
  origin: z.record(z.string(), z.unknown()).nullable().catch(null),
  /** Without one the job has no model: its script's output is delivered. */
  prompt: optionalText,
  skills: optionalList,
  enabled_toolsets: optionalList,
  workdir: optionalText,
  model: optionalText,
  provider: optionalText,
});
export type JobSettings = z.infer<typeof JobSettings>;

/** `jobs.json` with its entries as they are written, whatever they are. */
export type JobsDocument = Mapping & { jobs: unknown[] };

/** Python's JSON reader, as Hermes calls it, takes control characters inside a string. */
const withControlsEscaped = (text: string): string =>
  text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/gs, (string) =>
    string.replace(/[^ -\uffff]/g, (control) => JSON.stringify(control).slice(1, -1)),
  );

/**
 * The file as Hermes reads it: with a byte order mark, with line breaks inside a string, as a bare list, or with the
 * jobs keyed by id. Null is a file that is not there.
 */
export function parseJobsFile(text: string | null): JobsDocument {
  const unreadable = (cause: string) =>
    new Refusal('bad_jobs', `${JOBS_FILE} is not a list of jobs that Hermes could read: ${cause}`);
  let parsed: unknown;
  try {
    parsed = JSON.parse(withControlsEscaped(withoutBom(text ?? '[]')));
  } catch (error) {
    throw unreadable(messageOf(error));
  }
  if (Array.isArray(parsed)) return { jobs: parsed };
  if (!isMapping(parsed)) throw unreadable('it has no "jobs" list');
  const { jobs = [] } = parsed;
  if (Array.isArray(jobs)) return { ...parsed, jobs };
  if (!isMapping(jobs)) throw unreadable('its "jobs" is not a list');
  const listed = Object.entries(jobs).map(([id, job]) =>
    isMapping(job) ? { ...job, id: job.id || id } : job,
  );
  return { ...parsed, jobs: listed };
}

/** `hasInputs`: its prompt comes with a script's or another job's output. */
export function settingsOfJob(
  text: string | null,
  id: string,
): { settings: Partial<JobSettings>; hasInputs: boolean } | undefined {
  const job = parseJobsFile(text).jobs.find((each) => isMapping(each) && each.id === id);
  if (!isMapping(job)) return undefined;
  return {
    settings: JobSettings.extend({ schedule: Schedule.optional().catch(undefined) }).parse(job),
    hasInputs: [job.script, job.context_from].flat().some(Boolean),
  };
}

export function cronSchedule(expression: string): JobSettings['schedule'] {
  const expr = expression.trim().replace(/\s+/g, ' ');
  if (!/^([\d*,/-]+ ){4}[\d*,/-]+$/.test(expr)) {
    throw new Refusal(
      'bad_schedule',
      `"${expr}" is not a schedule. Give five cron fields, such as "0 7 * * *".`,
    );
  }
  return { kind: 'cron', expr, display: expr };
}

/** The file with a paused job that runs `script`; null if a job runs that script already. */
export function withPausedJob(
  text: string | null,
  script: string,
  settings: JobSettings,
  now: Date,
): string | null {
  const document = parseJobsFile(text);
  if (document.jobs.some((job) => isMapping(job) && job.script === script)) return null;
  const at = now.toISOString().replace('Z', '+00:00');
  const job = {
    id: randomBytes(6).toString('hex'),
    name: script.replace(/\.\w+$/, ''),
    ...settings,
    prompt: settings.prompt ?? '',
    skills: settings.skills ?? [],
    script,
    no_agent: !settings.prompt,
    schedule_display: settings.schedule.display,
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
