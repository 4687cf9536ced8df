import { z } from 'zod';
import { Confidence, ConfidenceGate, Tier } from './confidence.ts';
import { OutcomeKind } from './outcome.ts';
import { Time } from './time.ts';

/** What a track record belongs to: a skill by its name, or a cron job by its id. */
export const RecordKey = z.object({ kind: z.enum(['skill', 'cron']), name: z.string().min(1) });
export type RecordKey = z.infer<typeof RecordKey>;

export const FailureSource = z.enum(['skill', 'surroundings', 'unclear']);
export type FailureSource = z.infer<typeof FailureSource>;

const Counts = z.object({
  success_count: z.number(),
  failure_count: z.number(),
  unknown_count: z.number(),
});
export type Counts = z.infer<typeof Counts>;

/** What the uses in a window add up to. */
export const UseFigures = Counts.extend({
  use_count: z.number(),
  confirmed_count: z.number(),
  last_used_at: Time.nullable(),
  last_success_at: Time.nullable(),
  last_failure_at: Time.nullable(),
  known_failure_modes: z.array(z.object({ summary: z.string(), count: z.number() })),
  common_tools: z.array(z.object({ name: z.string(), count: z.number() })),
  avg_api_calls: z.number().nullable(),
  avg_tool_calls: z.number().nullable(),
  /** Estimates: Hermes counts tokens and cost per session. Null where it did not count, or knew no price. */
  avg_tokens: z.number().nullable(),
  avg_cost_usd: z.number().nullable(),
  avg_duration_ms: z.number().nullable(),
});
export type UseFigures = z.infer<typeof UseFigures>;

export const Flag = z.object({
  code: z.enum(['never_used', 'stale', 'heavy', 'overclaimed', 'duplicate_name', 'dead_links']),
  detail: z.string(),
});
export type Flag = z.infer<typeof Flag>;

/** Confidence always rests on all history, whatever the window of the figures beside it. */
const TrackRecord = UseFigures.extend({
  name: z.string(),
  confidence_score: z.number().nullable(),
  confidence_low: z.number().nullable(),
  confidence_high: z.number().nullable(),
  /** The latest outcomes, oldest first. */
  recent: z.array(OutcomeKind),
  /** Set when it is failing now: "has failed 5 of its last 6 uses, since the edit of 2 Dec". */
  failing: z.string().nullable(),
});
export type TrackRecord = z.infer<typeof TrackRecord>;

export const SkillRow = TrackRecord.extend({
  tier: Tier,
  /** Its record is good enough to be verified, but no success of this version has been confirmed. */
  needs_confirmation: z.boolean(),
  description: z.string(),
  /** Its folder, or its one file; null for a skill that is known only from history. */
  path: z.string().nullable(),
  /** It has no path because a plugin keeps it where the desk does not look. */
  by_plugin: z.boolean(),
  /** Its last use whatever the window, by an episode or by Hermes's own counter. */
  last_loaded_at: Time.nullable(),
  disabled: z.boolean(),
  /** The agent's `skill_view` and `skill_manage` calls, as Hermes counts them. `use_count` covers every way to load it. */
  view_count: z.number(),
  manage_count: z.number(),
  flags: z.array(Flag),
});
export type SkillRow = z.infer<typeof SkillRow>;

export const CronRow = TrackRecord.extend({
  id: z.string(),
  /** False for a job that has been removed and left its runs behind. */
  present: z.boolean(),
  enabled: z.boolean(),
  /** It runs a script and no model, so it leaves no episodes. */
  script_only: z.boolean(),
  schedule: z.string().nullable(),
  prompt: z.string(),
  skills: z.array(z.string()),
  /** What Hermes says of the last run: `ok` even when the task failed. */
  hermes_status: z.string().nullable(),
});
export type CronRow = z.infer<typeof CronRow>;

export const VersionRecord = Counts.extend({
  /** Its number in the skill's history; null for a version known only from transcripts. */
  version: z.number().nullable(),
  label: z.string(),
  /** Names its SKILL.md text. */
  text_hash: z.string().nullable(),
  since: Time,
  first_used_at: Time.nullable(),
  last_used_at: Time.nullable(),
  current: z.boolean(),
  confidence: Confidence.nullable(),
});
export type VersionRecord = z.infer<typeof VersionRecord>;

export const FailureMode = z.object({
  id: z.string(),
  /** One of the desk's own names, such as "Sign-in refused": never transcript text. */
  name: z.string(),
  /** The line that says what went wrong, the latest time. */
  summary: z.string(),
  /** The same without what varies, for a note that must fit the next time too. */
  pattern: z.string(),
  /** Episodes that failed this way. */
  count: z.number(),
  /** Episodes that met the same error and got past it. */
  recovered_count: z.number(),
  last_at: Time,
  fault: FailureSource,
  fault_reason: z.string(),
  /** The episodes of each sort, oldest first. */
  episodes: z.array(z.string()),
  recovered_episodes: z.array(z.string()),
  /** The episode that shows what worked instead. */
  recovery_episode: z.string().nullable(),
});
export type FailureMode = z.infer<typeof FailureMode>;

export const Recovery = z.object({
  episode_id: z.string(),
  /** The step that failed, or null where a person had to correct the work. */
  failed: z.string().nullable(),
  correction: z.string().nullable(),
  steps: z.array(z.string()),
  /** False when some of it was masked or cut, so that it cannot be written into a skill. */
  exact: z.boolean(),
});
export type Recovery = z.infer<typeof Recovery>;

export const Drift = z.object({
  /** The first use after the shift. */
  episode_id: z.string(),
  at: Time,
  /** "success fell from 9 of 9 to 1 of 8". */
  shifts: z.array(z.string()),
  /** "the edit of 2 Dec", or null when no edit or model change came before. */
  cause: z.string().nullable(),
});
export type Drift = z.infer<typeof Drift>;

export function driftInWords({ shifts, cause }: Drift): string {
  return `${shifts.join(', and ')}${cause ? ` after ${cause}` : ', with no edit or change of model before it'}`;
}

export const Suggestion = z.object({
  id: z.string(),
  kind: z.enum(['script_backed_skill', 'patch_skill', 'deterministic_helper']),
  skill: z.string(),
  message: z.string(),
  episodes: z.array(z.string()),
  /** What its button says. */
  action: z.string(),
  /** Where history holds no fix: the failure mode that Improve should work on. */
  improve: z.string().optional(),
});
export type Suggestion = z.infer<typeof Suggestion>;

export const ConfidencePoint = Confidence.extend({
  at: Time,
  episode_id: z.string(),
  outcome: OutcomeKind,
  /** The label of the version that was used. */
  version: z.string(),
});
export type ConfidencePoint = z.infer<typeof ConfidencePoint>;

export const WaitingProposal = z.object({ id: z.string(), summary: z.string() });
export type WaitingProposal = z.infer<typeof WaitingProposal>;

export const ExplainedMode = FailureMode.extend({
  recovery: Recovery.nullable(),
  /** `related` when what it adds mentions this failure. */
  proposals: z.array(WaitingProposal.extend({ related: z.boolean() })),
});
export type ExplainedMode = z.infer<typeof ExplainedMode>;

/** What a skill's page and a cron job's page have in common. */
export const RecordDetail = z.object({
  gate: ConfidenceGate,
  curve: z.array(ConfidencePoint),
  versions: z.array(VersionRecord),
  modes: z.array(ExplainedMode),
  drift: Drift.nullable(),
  used_with: z.array(z.object({ name: z.string(), count: z.number() })),
});
export type RecordDetail = z.infer<typeof RecordDetail>;
