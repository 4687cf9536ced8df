import { z } from 'zod';
import { Time } from './time.ts';

export const ToolResult = z.object({
  /** The JSON object that the result starts with, such as `{output, exit_code}`; null when it has none. */
  fields: z.record(z.string(), z.unknown()).nullable(),
  /** What follows that object (Hermes's hints and warnings), or the whole of a result that is not JSON. */
  text: z.string(),
  /** False when what the tool gave was masked or cut, by Hermes or by the desk. Hermes's hints do not count. */
  exact: z.boolean(),
});
export type ToolResult = z.infer<typeof ToolResult>;

export const Step = z.object({
  call_id: z.string(),
  tool: z.string(),
  args: z.record(z.string(), z.unknown()),
  /** False when an argument was masked, cut or unreadable. Such a step is never compiled. */
  exact: z.boolean(),
  /** Which model reply of the episode asked for it, from 0; parallel calls share one. */
  round: z.number(),
  /** What the agent said along with the call. */
  said: z.string(),
  result: ToolResult.nullable(),
  duration_ms: z.number().nullable(),
});
export type Step = z.infer<typeof Step>;

export const SkillLoad = z.object({
  name: z.string(),
  via: z.enum(['skill_view', 'slash', 'stacked', 'bundle', 'cron', 'channel', 'preload', 'carried']),
  /** Identifies the SKILL.md text that the model saw, where the transcript holds it. */
  text_hash: z.string().nullable(),
});
export type SkillLoad = z.infer<typeof SkillLoad>;

/** What came beside the request: the data around a cron job's prompt, or the person's words in mid-turn. */
export const PromptInput = z.object({
  /** `script`, `job_<id>`, `previous_run`, `notepad`, `run_context`, `monitor_change`; or `steer`. */
  name: z.string(),
  output: z.string(),
  /** The script failed, and `output` is its error. */
  failed: z.boolean(),
  /** False when it was masked or cut. */
  exact: z.boolean(),
});
export type PromptInput = z.infer<typeof PromptInput>;

/** As a sentence names them. Any other is another job's output. */
export const INPUT_NAMES: Partial<Record<string, string>> = {
  script: "the script's output",
  previous_run: "the previous run's output",
  notepad: "the job's notepad",
  run_context: 'the words given for this run',
  monitor_change: 'the change that the monitor saw',
  steer: 'what the person added in mid-turn',
};

/** What Hermes said of a run that could not go as it should. */
export const RunNotice = z.enum(['skill_skipped', 'iteration_limit', 'turn_failed']);
export type RunNotice = z.infer<typeof RunNotice>;

/** One request and all the agent's work until the next. Secrets in it are already masked. */
export const Episode = z.object({
  /** The desk's own permanent id: Hermes's row ids change when it rewrites a session. */
  id: z.string(),
  session_id: z.string(),
  /** The request's row in Hermes's `messages`. */
  message_id: z.number(),
  /** Its place among its session's episodes, from 0. */
  position: z.number(),
  kind: z.enum(['turn', 'cron', 'subagent']),
  at: Time,
  duration_ms: z.number().nullable(),
  platform: z.string(),
  sender: z.string().nullable(),
  shared_chat: z.boolean(),
  cron_job: z.string().nullable(),
  cwd: z.string().nullable(),
  model: z.string().nullable(),
  /** The person's own words or the cron job's prompt, without Hermes's wrappers. */
  request: z.string(),
  /** False when the request was masked or cut, or came with more than its words (an image, a file, a quote). */
  request_exact: z.boolean(),
  /** In the order in which they came. */
  inputs: z.array(PromptInput),
  notices: z.array(RunNotice),
  /** What in its rows the desk does not know, such as `row kind "poll"`. Such an episode is not judged or mined. */
  unknown_shape: z.string().nullable(),
  skills: z.array(SkillLoad),
  steps: z.array(Step),
  reply: z.string().nullable(),
  ending: z.enum(['replied', 'interrupted', 'no_reply', 'running']),
  undone: z.boolean(),
  /** The person had Hermes try this request again; the new attempt is its own episode. */
  retried: z.boolean(),
  /** A reflex issued steps here, so the episode is never mined. */
  by_reflex: z.boolean(),
  api_calls: z.number(),
  /** Hermes counts tokens and cost per session, so these are shares unless `usage_exact`. */
  tokens: z.number().nullable(),
  /** Null when the model's price is unknown. */
  cost_usd: z.number().nullable(),
  usage_exact: z.boolean(),
});
export type Episode = z.infer<typeof Episode>;
