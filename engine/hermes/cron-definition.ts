import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { cronJobOf } from './cron.ts';
import { scheduleText } from './cron-schedule-text.ts';
import { isMapping, type Mapping } from './yaml.ts';

const [text, list] = [z.string(), z.array(z.string())];

/**
 * What says what a job does, in the order shown. It is a list of what counts, since each release of Hermes
 * keeps more notes of its own in a job's entry, and none of those is a change.
 */
const FIELDS = {
  name: text,
  schedule: text,
  paused: z.boolean(),
  repeat: z.int().positive(),
  skills: list,
  model: text,
  provider: text,
  base_url: text,
  reasoning_effort: text,
  script: text,
  no_agent: z.boolean(),
  interpreter: text,
  monitor_script: text,
  monitor_url: text,
  context_from: list,
  enabled_toolsets: list,
  workdir: text,
  deliver: text,
  failure_deliver: text,
  attach_to_session: z.boolean(),
  prompt: text,
};
export type JobField = keyof typeof FIELDS;
const NAMES = Object.keys(FIELDS) as JobField[];

/** A job without the bookkeeping of its runs. A file edited by hand may hold any value in any field. */
export type JobDefinition = Partial<Record<JobField, unknown>>;

/** A definition is shown, compared and edited as these two files. */
export const [SETTINGS_FILE, PROMPT_FILE] = ['job.yaml', 'prompt.md'];

/** Two definitions that mean the same to Hermes come out equal. */
export function normalised(fields: JobDefinition): JobDefinition {
  const skills = cronJobOf({ id: 'any', skills: fields.skills })?.skills ?? [];
  const all: JobDefinition = {
    ...fields,
    paused: Boolean(fields.paused),
    skills: skills.length > 0 ? skills : null,
    no_agent: Boolean(fields.no_agent) || null,
    deliver: fields.deliver || 'local',
  };
  return Object.fromEntries(NAMES.flatMap((name) => ((all[name] ?? '') === '' ? [] : [[name, all[name]]])));
}

export function definitionOf(entry: Mapping): JobDefinition {
  const job = cronJobOf(entry);
  // Hermes also disables a job that has had its last run.
  const paused = job?.state === 'completed' ? job.paused_at : !job?.enabled;
  return normalised({
    ...entry,
    schedule: scheduleText(entry.schedule),
    paused,
    repeat: job?.repeat.times || null,
    skills: job?.skills,
    prompt: job?.prompt,
  });
}

export function changedFields(before: JobDefinition, after: JobDefinition): JobField[] {
  return NAMES.filter((name) => !isDeepStrictEqual(before[name], after[name]));
}

/** `onto`, with each field that differs between `before` and `after` as it is in `after`. */
export function withChangedFields(
  onto: JobDefinition,
  before: JobDefinition,
  after: JobDefinition,
): JobDefinition {
  const changed = changedFields(before, after).map((name) => [name, after[name]]);
  return normalised({ ...onto, ...Object.fromEntries(changed) });
}

export function definitionFiles({ prompt, ...settings }: JobDefinition): Record<string, string> {
  return {
    [SETTINGS_FILE]: stringify(settings, { lineWidth: 0 }),
    ...(typeof prompt === 'string' && { [PROMPT_FILE]: prompt }),
  };
}

const badJob = (detail: string): Refusal => new Refusal('bad_job', detail);

function parseSettings(settings: string): unknown {
  try {
    return parse(settings, { logLevel: 'error' });
  } catch (error) {
    throw badJob(`It is not YAML: ${messageOf(error).split('\n')[0]?.replace(/:$/, '.')}`);
  }
}

/** The way back from `definitionFiles`, which the operator may have edited. */
export function parseDefinition(settings: string, prompt: string | null): JobDefinition {
  const fields = parseSettings(settings);
  if (!isMapping(fields)) throw badJob('It must be a list of settings, such as "paused: true".');
  const known: string[] = NAMES.filter((name) => name !== 'prompt');
  const stranger = Object.keys(fields).find((key) => !known.includes(key));
  if (stranger) throw badJob(`A job has no setting "${stranger}". It has: ${known.join(', ')}.`);
  // `normalised` would take any value for these.
  for (const name of ['paused', 'no_agent', 'skills'] as const) requireType(name, fields[name]);
  return normalised({ ...fields, prompt });
}

function requireType(name: JobField, value: unknown): void {
  const issue = FIELDS[name].nullish().safeParse(value).error?.issues[0];
  if (issue) throw badJob(`${name}: ${issue.message}.`);
}

/** Refuses an edit that Hermes's own commands would. What was wrong already, and is not touched, passes. */
export function checkDefinition(before: JobDefinition, after: JobDefinition): void {
  const changed = changedFields(before, after);
  for (const name of changed) requireType(name, after[name]);
  if (changed.includes('schedule') && !after.schedule) throw badJob('A job needs a schedule.');
  if (!changed.some((name) => /^(prompt|skills|script|no_agent|monitor_\w+)$/.test(name))) return;
  if (after.no_agent && !after.script) throw badJob('A job with no model needs a script.');
  if ([after.monitor_script, after.monitor_url, after.no_agent].filter(Boolean).length > 1)
    throw badJob('A job can have only one of monitor_script, monitor_url and no_agent.');
  if (!(typeof after.prompt === 'string' && after.prompt.trim()) && !after.script && !after.skills)
    throw badJob('The job would have nothing to run: it needs a prompt, a script or a skill.');
}

/** The scripts that a job runs, as it names them. */
export function scriptsNamed({ script, monitor_script }: JobDefinition): string[] {
  return [script, monitor_script].flatMap((name) =>
    typeof name === 'string' && name.trim() ? posix.normalize(name.trim()) : [],
  );
}
