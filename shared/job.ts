import { z } from 'zod';
import { Time } from './time.ts';

export const Health = z.enum(['healthy', 'failing', 'not_running', 'paused', 'removed']);
export type Health = z.infer<typeof Health>;

/** What can be wrong with one run. */
export const Trouble = z.enum([
  'error',
  'script_error',
  'skill_missing',
  'no_reply',
  'blocked',
  'idle',
  'undelivered',
]);
export type Trouble = z.infer<typeof Trouble>;

export const IncidentKind = z.enum([...Trouble.options, 'not_running']);
export type IncidentKind = z.infer<typeof IncidentKind>;

export const INCIDENT_TITLES: Record<IncidentKind, string> = {
  error: 'Runs fail',
  script_error: 'Script fails',
  skill_missing: 'Skill missing',
  no_reply: 'No answer from the model',
  blocked: 'Blocked',
  idle: 'Skips its work',
  undelivered: 'Not delivered',
  not_running: 'Not running',
};

/** `unknown` is a run that is under way, or that the desk cannot call good or bad. It counts neither way. */
export const RunStatus = z.enum(['ok', 'unknown', ...Trouble.options]);
export type RunStatus = z.infer<typeof RunStatus>;

export const isTrouble = (status: RunStatus): status is Trouble => status !== 'ok' && status !== 'unknown';

export const JobRun = z.object({
  id: z.string(),
  at: Time,
  status: RunStatus,
  /** The line that says what went wrong. */
  cause: z.string().nullable(),
  /** It had nothing to say, so Hermes delivered nothing. */
  silent: z.boolean(),
  /** Null for a run with no session: a script-only job's, or one that a gate skipped. */
  episode_id: z.string().nullable(),
  by_reflex: z.boolean(),
  duration_ms: z.number().nullable(),
  /** Model calls. */
  calls: z.number(),
  tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
});
export type JobRun = z.infer<typeof JobRun>;

export const ReportedRun = JobRun.extend({
  /** The start of what it gave Hermes to deliver; null if it was silent or gave nothing. */
  report: z.string().nullable(),
});
export type ReportedRun = z.infer<typeof ReportedRun>;

/** A stretch in which one job, or several with one cause, did not do their work. */
export const Incident = z.object({
  /** It stays the same as the incident grows, and when the index is rebuilt. */
  id: z.string(),
  kind: IncidentKind,
  /** Every job that it touched. */
  jobs: z.array(z.string()),
  /** In the order of `jobs`. */
  job_names: z.array(z.string()),
  /** Those of `jobs` that have had no good run since. */
  open_jobs: z.array(z.string()),
  /** The first bad run, or when the job was due. */
  from: Time,
  /** The good run that closed it; null while it is open. */
  to: Time.nullable(),
  /** Bad runs. */
  runs: z.number(),
  /** Chat turns that got no answer in the same outage. */
  chats: z.number(),
  cause: z.string(),
  /** One sentence that says it all, for an alert or a message. */
  summary: z.string(),
  /** The latest bad run that has an episode. */
  episode_id: z.string().nullable(),
});
export type Incident = z.infer<typeof Incident>;

/** Totals are over all history, and count unanswered runs. */
export const Job = z.object({
  id: z.string(),
  name: z.string(),
  health: Health,
  /** When it came to have this health, where that is known. */
  since: Time.nullable(),
  /** Why it is failing, not running or paused. */
  cause: z.string().nullable(),
  /** For a healthy job whose latest runs went wrong too seldom for an incident: "4 of its last 30 runs went wrong". */
  warning: z.string().nullable(),
  /** The open incident that decides its health. */
  incident: Incident.pick({ id: true, kind: true }).nullable(),
  schedule: z.string().nullable(),
  script_only: z.boolean(),
  last_run_at: Time.nullable(),
  /** In the past for a job that is overdue; null for one that will not run again as it stands. */
  next_run_at: Time.nullable(),
  /** The latest runs, oldest first. */
  recent: z.array(JobRun.pick({ id: true, at: true, status: true, silent: true, episode_id: true })),
  runs: z.number(),
  /** Runs with any trouble, the unanswered among them. */
  bad_runs: z.number(),
  unanswered_runs: z.number(),
  silent_runs: z.number(),
  total_calls: z.number(),
  total_tokens: z.number(),
  /** Null when no run has a known price. */
  total_cost_usd: z.number().nullable(),
  /** What went on the runs that had nothing to say. */
  silent_tokens: z.number(),
  silent_cost_usd: z.number().nullable(),
});
export type Job = z.infer<typeof Job>;

/** A job's runs on one day, in the local zone. */
export const JobDay = z.object({
  /** "2026-12-03". */
  day: z.string(),
  runs: z.number(),
  bad_runs: z.number(),
  /** Good ones only, so that no run counts twice. */
  silent_runs: z.number(),
  unknown_runs: z.number(),
  tokens: z.number(),
});
export type JobDay = z.infer<typeof JobDay>;
