import { Refusal } from '../../shared/reason.ts';
import { plural } from '../../shared/words.ts';
import { readConfig } from './config.ts';
import { cronJobOf } from './cron.ts';
import { changedFields, definitionOf, type JobDefinition, type JobField } from './cron-definition.ts';
import { type JobsDocument, parseJobsFile } from './cron-jobs-file.ts';
import { type HermesClock, hermesTime, runAfter, storedSchedule, timingOf } from './cron-schedule-text.ts';
import { isMapping, type Mapping, valueAt } from './yaml.ts';

/** What an edit reads besides the job. */
export interface EditContext extends HermesClock {
  homePath: string;
}

const NOT_ASCII = /[\u007f-\uffff]/g;
const BIG_INTEGER = '\uE000integer ';

/** `parseJobsFile` for a file that will be written back. A chat's id may have more digits than a double holds. */
export function parseJobsExactly(text: string): JobsDocument {
  const quoted = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/gs, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${BIG_INTEGER}${token}"` : token,
  );
  return parseJobsFile(quoted);
}

/** Hermes 0.19 escapes every letter outside ASCII and later releases none, so the file stays as it `was`. */
export function jobsFileText(document: JobsDocument, was: string, clock: HermesClock): string {
  const json = JSON.stringify({ ...document, updated_at: hermesTime(clock.now, clock) }, null, 2);
  const text = json.replace(new RegExp(`"${BIG_INTEGER}(-?\\d+)"`, 'g'), '$1');
  if (was.search(NOT_ASCII) >= 0) return text;
  return text.replace(NOT_ASCII, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** By id. Of two entries with one id, Hermes's commands find the first. */
export function entriesOf({ jobs }: JobsDocument): Map<string, Mapping> {
  const entries = new Map<string, Mapping>();
  for (const entry of jobs) {
    const id = cronJobOf(entry)?.id;
    if (id !== undefined && isMapping(entry) && !entries.has(id)) entries.set(id, entry);
  }
  return entries;
}

const OF_RUNS =
  /^(last_|manual_run_|quota_hold_)|^(fire_claim|run_claim|pending_slot|monitor_state|preflight_alerted|unreachable_retry)$/;

/**
 * What a removed job is restored from: its entry, unknown fields included, without what each run rewrites.
 * A counted job keeps its count and its next run, which tell whether it was spent.
 */
export function lastingPart(entry: Mapping): Mapping {
  const kept = Object.fromEntries(Object.entries(entry).filter(([key]) => !OF_RUNS.test(key)));
  if ('failure_streak' in kept) kept.failure_streak = 0;
  if (cronJobOf(entry)?.repeat.times) return kept;
  return { ...kept, next_run_at: null, repeat: { times: null, completed: 0 } };
}

/** Without the fields that may hold a secret, which the job's definition has. */
export function withoutFreeText({
  prompt: _prompt,
  name: _name,
  base_url: _base,
  monitor_url: _monitor,
  ...rest
}: Mapping): Mapping {
  return rest;
}

const MOST_RUNS_COUNTED = 10_000;

/** Whether a job that was last seen as `entry` could have had its last run by now, after which Hermes removes it. */
export function couldBeSpent(entry: Mapping, { now, zone }: HermesClock): boolean {
  const job = cronJobOf(entry);
  if (!job || job.state === 'completed') return true;
  if (definitionOf(entry).paused) return false;
  const { timing, repeat } = job;
  const left = (repeat.times ?? 0) - repeat.completed;
  if (timing?.kind === 'once')
    return (
      (repeat.times !== null && left <= 0) || Math.min(timing.run_at, job.next_run_at ?? Infinity) <= now
    );
  if (!repeat.times || left > MOST_RUNS_COUNTED) return false;
  // Hermes moves the next run on before it starts the one that is due, and counts that one only when it ends.
  let at = job.next_run_at;
  for (let run = 2; run < left && at !== null && at <= now; run++) at = runAfter(timing, at, zone);
  return left <= 1 || (at !== null && at <= now);
}

/** The providers that Hermes is known to resolve to their own name. */
const PLAIN_PROVIDERS = new Set(['custom', 'openrouter', 'anthropic', 'nous', 'openai-codex']);

/**
 * Hermes 0.19 skips an unpinned job once the configuration differs from these, and takes them anew when its model
 * is edited. A wrong one would stop the job, so where only Hermes could resolve it, it stays or is left empty.
 */
function modelSnapshots(entry: Mapping, homePath: string): Mapping {
  const { values } = readConfig(homePath);
  const setting = (...path: string[]): string | null => {
    const value = valueAt(values, path);
    return (typeof value === 'string' && !value.includes('${') && value.trim()) || null;
  };
  const model = setting('model') ?? setting('model', 'default') ?? setting('model', 'model');
  const named =
    setting('model', 'provider')
      ?.toLowerCase()
      .replace(/^custom:.*/, 'custom') ?? '';
  const provider = entry.base_url ? null : PLAIN_PROVIDERS.has(named) ? named : entry.provider_snapshot;
  return {
    provider_snapshot: entry.no_agent || entry.provider ? null : (provider ?? null),
    model_snapshot: entry.no_agent || entry.model ? null : model,
  };
}

function fieldsFor(name: JobField, value: unknown, entry: Mapping, clock: HermesClock): Mapping {
  switch (name) {
    case 'paused': {
      const paused_at = value ? hermesTime(clock.now, clock) : null;
      return { enabled: !value, state: value ? 'paused' : 'scheduled', paused_at, paused_reason: null };
    }
    case 'schedule': {
      const schedule =
        typeof value === 'string' ? storedSchedule(value, clock) : valueAt(value, ['unusable']);
      return { schedule, schedule_display: valueAt(schedule, ['display']) ?? null };
    }
    case 'repeat':
      return { repeat: { completed: 0, ...(isMapping(entry.repeat) && entry.repeat), times: value ?? null } };
    case 'skills':
      return { skills: value ?? [], skill: (value as string[] | undefined)?.[0] ?? null };
    case 'prompt':
      return { prompt: value ?? '' };
    case 'no_agent':
      return { no_agent: Boolean(value) };
    default:
      return { [name]: value ?? null };
  }
}

function nextRunOf({ schedule }: Mapping, clock: HermesClock): unknown {
  const timing = timingOf(schedule);
  const at = runAfter(timing, clock.now, clock.zone);
  // For a recurring job that has none, Hermes works it out on its next tick.
  if (at === null) return null;
  return timing?.kind === 'once' ? valueAt(schedule, ['run_at']) : hermesTime(at, clock);
}

const isMissed = (entry: Mapping): boolean => timingOf(entry.schedule)?.kind === 'once' && !entry.next_run_at;

/** From 0.21, which counts failures in the entry, a run that fell due during a pause is still due after it. */
function isStillDue(entry: Mapping, now: number): boolean {
  const job = cronJobOf(entry);
  return 'failure_streak' in entry && job?.timing?.kind !== 'once' && (job?.next_run_at ?? Infinity) <= now;
}

function withFields(entry: Mapping, wanted: JobDefinition, context: EditContext) {
  const changed = changedFields(definitionOf(entry), wanted);
  const touches = (...names: JobField[]): boolean => names.some((name) => changed.includes(name));
  const next = { ...entry };
  for (const name of changed) Object.assign(next, fieldsFor(name, wanted[name], entry, context));
  if (touches('model', 'provider', 'base_url', 'no_agent') && 'model_snapshot' in entry)
    Object.assign(next, modelSnapshots(next, context.homePath));
  return { next, touches };
}

/** Does to an entry what Hermes's `update_job`, `pause_job` and `resume_job` do, for the fields that differ. */
export function editedEntry(entry: Mapping, wanted: JobDefinition, context: EditContext): Mapping {
  const { next, touches } = withFields(entry, wanted, context);
  const { name = 'The job', repeat } = cronJobOf(next) ?? {};
  if (touches('repeat') && repeat?.times && repeat.times <= repeat.completed)
    throw new Refusal(
      'bad_job',
      `${name} has run ${plural(repeat.completed, 'time')} already, so with repeat: ${repeat.times} Hermes would end it.`,
    );
  if (!touches('schedule', 'paused')) return next;
  if (entry.state === 'completed')
    throw new Refusal('job_finished', `${name} has had its last run, so it cannot be paused or scheduled.`);
  delete next.pending_slot;
  if (touches('schedule')) for (const key of ['quota_hold_until', 'quota_hold_cron_expr']) delete next[key];
  if (wanted.paused || (!touches('schedule') && isStillDue(entry, context.now))) return next;
  next.next_run_at = nextRunOf(next, context);
  if (isMissed(next))
    throw new Refusal(
      'bad_schedule',
      `${name} would never run: its time has passed. Give it a new schedule.`,
    );
  return next;
}

/** A removed job, from its `lastingPart`. One that has no run left comes back as finished. */
export function restoredEntry(kept: Mapping, wanted: JobDefinition, context: EditContext): Mapping {
  const next: Mapping = {
    prompt: '',
    last_run_at: null,
    last_status: null,
    ...withFields(kept, wanted, context).next,
  };
  if (wanted.paused || next.state === 'completed') return next;
  next.next_run_at = nextRunOf(next, context);
  return isMissed(next) ? { ...next, enabled: false, state: 'completed' } : next;
}
