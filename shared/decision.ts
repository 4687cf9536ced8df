import { z } from 'zod';
import { OutcomeKind } from './outcome.ts';
import { Reason } from './reason.ts';
import { NewValue } from './reflex/slots.ts';
import { ToolCall } from './reflex/steps.ts';
import { Time } from './time.ts';

export const Route = z.enum(['REFLEX', 'FAST', 'HYBRID', 'SLOW']);
export type Route = z.infer<typeof Route>;

/** One condition for firing: why it holds, or what would make it hold. */
export const GateCheck = Reason.extend({ open: z.boolean() });
export type GateCheck = z.infer<typeof GateCheck>;

export const RunnerUp = Reason.extend({ reflex: z.string() });
export type RunnerUp = z.infer<typeof RunnerUp>;

/** The reflex that a request fitted, whether or not it then ran. */
export const Fit = z.object({
  reflex: z.string(),
  /** Null when the request called it by name. */
  template: z.string().nullable(),
  slots: z.record(z.string(), z.string()),
  /** Those of the values that it did not know, if any. */
  new_values: z.array(NewValue).optional(),
  steps: z.array(ToolCall),
  /** Null for a candidate in a what-if. */
  approval: z.object({ version: z.number(), hash: z.string(), by: z.string(), at: Time }).nullable(),
  gates: z.array(GateCheck),
});
export type Fit = z.infer<typeof Fit>;

export const Hint = z.object({
  text: z.string(),
  episodes: z.array(z.string()),
  /** The model calls that the best of those episodes took. */
  calls_before: z.number(),
});
export type Hint = z.infer<typeof Hint>;

export const Decision = z.object({
  route: Route,
  /** With `slots` and `steps`: what runs, or in shadow would have. Otherwise empty. */
  reflex: z.string().nullable(),
  slots: z.record(z.string(), z.string()),
  steps: z.array(ToolCall),
  /** The deciding one first. */
  reasons: z.array(Reason),
  fit: Fit.nullable(),
  runners_up: z.array(RunnerUp),
  hint: Hint.nullable(),
});
export type Decision = z.infer<typeof Decision>;

export const RunState = z.enum(['running', 'answered', 'handed_over', 'fell_back', 'stopped']);
export type RunState = z.infer<typeof RunState>;

export const RunStep = ToolCall.extend({
  id: z.string(),
  call_id: z.string(),
  /** `issued` is written before Hermes is given the step. */
  status: z.enum(['issued', 'ok', 'failed', 'denied', 'unknown']),
  output: z.string(),
  detail: z.string(),
  duration_ms: z.number().nullable(),
});
export type RunStep = z.infer<typeof RunStep>;

/** Against the model's mean on the episodes that the reflex agreed with; null where that is not known. */
export const Saved = z.object({
  calls: z.number(),
  tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
  time_ms: z.number().nullable(),
});
export type Saved = z.infer<typeof Saved>;

export const ReflexRun = z.object({
  state: RunState,
  supervised: z.boolean(),
  steps: z.array(RunStep),
  /** Why it ended as it did. */
  detail: z.string(),
  /** The branch that it took, from 0. A run that is handed over without one met an output that no branch accepts. */
  branch: z.number().nullable(),
  /** The line of an output that no check accepted. */
  line: z.string().nullable(),
  outcome: OutcomeKind,
  /** What the person said, if it was reported as wrong. */
  wrong: z.string().nullable(),
  saved: Saved.nullable(),
});
export type ReflexRun = z.infer<typeof ReflexRun>;

/** The model took a request that a reflex fitted, and the two were compared. */
export const ShadowRun = z.object({
  /** True for a live reflex's turn to be checked for drift. */
  spot_check: z.boolean(),
  state: z.enum(['waiting', 'agreed', 'disagreed', 'not_compared']),
  detail: z.string(),
  branch: z.number().nullable(),
  line: z.string().nullable(),
  model_steps: z.array(ToolCall),
  /** They disagreed in a step that changes something, which the operator must acknowledge. */
  in_writing_step: z.boolean(),
  acknowledged_by: z.string().nullable(),
});
export type ShadowRun = z.infer<typeof ShadowRun>;

/** A branch, as the version that ran has it. */
export const Taken = z.object({
  /** From 1, as the review counts. */
  number: z.number(),
  of: z.number(),
  name: z.string().nullable(),
  /** A template, `silent` or `model`. */
  answer: z.string(),
});
export type Taken = z.infer<typeof Taken>;

export const RecordedDecision = Decision.extend({
  id: z.string(),
  at: Time,
  request: z.string(),
  session_id: z.string(),
  platform: z.string(),
  person: z.string().nullable(),
  episode_id: z.string().nullable(),
  /** Null until the turn ends. Hermes's side calls (titles, reviews) are not among them. */
  model_calls: z.number().nullable(),
  tokens: z.number().nullable(),
  duration_ms: z.number().nullable(),
  run: ReflexRun.nullable(),
  shadow: ShadowRun.nullable(),
  /** The branch that its run took, or its shadow run would have. */
  taken: Taken.nullable(),
  /** The values that are known because of what the model did with this request. */
  learned: z.array(z.object({ reflex: z.string(), slot: z.string(), value: z.string() })),
});
export type RecordedDecision = z.infer<typeof RecordedDecision>;

export const DecisionRow = RecordedDecision.pick({
  id: true,
  at: true,
  request: true,
  route: true,
  platform: true,
  taken: true,
}).extend({
  seq: z.number(),
  /** The reflex that fitted. */
  reflex: z.string().nullable(),
  /** How its run or its comparison ended. */
  result: z.string().nullable(),
  /** The line that no check accepted. */
  line: z.string().nullable(),
  /** Why its run or its comparison ended so. */
  detail: z.string().nullable(),
  reason: z.string(),
});
export type DecisionRow = z.infer<typeof DecisionRow>;

export const DecisionFilter = z.object({
  /** `declined`: a reflex fitted, or nearly, and did not run. */
  show: z.enum(['all', 'ran', 'answered', 'handed_over', 'hinted', 'compared', 'declined']).default('all'),
  reflex: z.string().optional(),
  search: z.string().max(500).optional(),
  /** The `seq` of the last row already shown. */
  before: z.number().optional(),
  limit: z.int().min(1).max(1000).default(100),
});
export type DecisionFilter = z.infer<typeof DecisionFilter>;
