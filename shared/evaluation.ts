import { z } from 'zod';
import { Reason } from './reason.ts';
import { Time } from './time.ts';

/** One play of one case. */
export const TrialRun = z.object({
  /** `lost` is the provider's doing, and counts neither way. */
  verdict: z.enum(['passed', 'failed', 'lost']),
  /** The assertions that failed (`rubric` is the model's opinion), or why it was lost. */
  reasons: z.array(Reason),
  steps: z.array(
    z.object({
      call: z.string(),
      result: z.string(),
      by: z.enum(['sandbox', 'recording', 'hermes', 'refused']),
    }),
  ),
  reply: z.string(),
  tokens: z.number(),
  duration_ms: z.number(),
});
export type TrialRun = z.infer<typeof TrialRun>;

export const EvaluationFigures = z.object({
  passed: z.number(),
  total: z.number(),
  lost: z.number(),
  /** With its 95% Wilson interval; null without a verdict. */
  pass_rate: z.number().nullable(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  /** Means over the runs with a verdict. */
  tokens: z.number().nullable(),
  duration_ms: z.number().nullable(),
});
export type EvaluationFigures = z.infer<typeof EvaluationFigures>;

const Side = EvaluationFigures.extend({ runs: z.array(TrialRun) });
export type Side = z.infer<typeof Side>;

export const CaseResult = z.object({
  name: z.string(),
  request: z.string(),
  fixed_rule: z.boolean(),
  model_graded: z.boolean(),
  /** Improve's search never saw it. */
  held_back: z.boolean(),
  change: z.enum(['regressed', 'improved', 'same']),
  current: Side,
  proposed: Side.nullable(),
});
export type CaseResult = z.infer<typeof CaseResult>;

export const Evaluation = z.object({
  id: z.string(),
  at: Time,
  skill: z.string(),
  model: z.string(),
  /** Null where the current version was run alone. */
  proposal_id: z.string().nullable(),
  /** The bytes tested: the proposal's hash, or else the skill's snapshot. */
  hash: z.string(),
  suite_hash: z.string(),
  verdict: z.enum(['passed', 'failed', 'incomplete']),
  detail: z.string(),
  current: EvaluationFigures,
  proposed: EvaluationFigures.nullable(),
  /** Regressions first. */
  cases: z.array(CaseResult),
});
export type Evaluation = z.infer<typeof Evaluation>;

/** One version that Improve tried, with its figures on the cases of the search. */
export const Variant = z.object({
  summary: z.string(),
  /** 0 is the current version. */
  round: z.number(),
  diagnosis: z.string(),
  figures: EvaluationFigures,
  on_front: z.boolean(),
  held_back: EvaluationFigures.nullable(),
  proposal_id: z.string().nullable(),
});
export type Variant = z.infer<typeof Variant>;

export const Improvement = z.object({
  variants: z.array(Variant),
  /** Edits that were never run, and replies that could not be used, each with the cause. */
  discarded: z.array(z.string()),
});
export type Improvement = z.infer<typeof Improvement>;

const whole = (min: number, max: number, usual: number) => z.number().int().min(min).max(max).default(usual);
const repeat = whole(1, 20, 3);

/** Work that spends the operator's tokens. */
export const Task = z.discriminatedUnion('kind', [
  /** `id` is a proposal's, or a skill's name to run its current version alone. */
  z.object({ kind: z.literal('evaluate'), id: z.string(), repeat }),
  z.object({
    kind: z.literal('improve'),
    skill: z.string(),
    mode: z.string().optional(),
    repeat,
    rounds: whole(1, 10, 2),
    edits: whole(1, 6, 3),
  }),
  z.object({
    kind: z.literal('opinion'),
    ids: z.array(z.string()).optional(),
    skill: z.string().optional(),
    limit: whole(1, 500, 20),
  }),
  /** A reflex for the pattern, among those not offered, that this episode belongs to. */
  z.object({ kind: z.literal('draft'), episode: z.string() }),
]);
export type Task = z.infer<typeof Task>;
export type TaskInput = z.input<typeof Task>;

export const Estimate = z.object({
  model: z.string(),
  runs: z.number(),
  tokens: z.number(),
  /** What the runs are, and where the figure for tokens comes from. */
  basis: z.string(),
  /** The budget that applies unless the operator gives one. */
  budget: z.number(),
});
export type Estimate = z.infer<typeof Estimate>;

export const TaskRun = z.object({
  id: z.string(),
  kind: z.enum(['evaluate', 'improve', 'opinion', 'draft']),
  subject: z.string(),
  proposal_id: z.string().nullable(),
  state: z.enum(['running', 'done', 'cancelled', 'over_budget', 'failed']),
  /** What it is doing, or how it ended. */
  note: z.string(),
  done: z.number(),
  total: z.number(),
  tokens: z.number(),
  budget: z.number(),
  started_at: Time,
  evaluation_id: z.string().nullable(),
  improvement: Improvement.nullable(),
});
export type TaskRun = z.infer<typeof TaskRun>;

/** "5 of 6 (83%, 44–97%)". */
export function passesInWords({ passed, total, pass_rate, low, high }: EvaluationFigures): string {
  if (pass_rate === null) return 'no verdict';
  const [rate, from, to] = [pass_rate, low, high].map((share) => Math.round(100 * (share ?? 0)));
  return `${passed} of ${total} (${rate}%, ${from}–${to}%)`;
}
