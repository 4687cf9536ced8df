import { z } from 'zod';
import { Reason } from './reason.ts';
import { ToolCall } from './reflex/steps.ts';
import { Time } from './time.ts';

/**
 * Only `agreed` and `wrong` count as fired. `learned`: it taught the reflex something, so it cannot also test it.
 * `earlier`: the model did otherwise before the pattern began. `failed`: the same steps ran and the episode failed.
 * `declined`: a look-alike on which the reflex does not fire. `handed_over`: it fitted, and its checks left the run to the model.
 */
export const CaseVerdict = z.enum([
  'agreed',
  'wrong',
  'learned',
  'earlier',
  'failed',
  'declined',
  'handed_over',
]);
export type CaseVerdict = z.infer<typeof CaseVerdict>;

export const BacktestCase = z.object({
  /** Null for a request that the operator marked as wrong, with no episode. */
  episode_id: z.string().nullable(),
  at: Time,
  request: z.string(),
  verdict: CaseVerdict,
  detail: z.string(),
  slots: z.record(z.string(), z.string()),
  /** The branch that it took, from 0. */
  branch: z.number().nullable(),
  /** The line of an output that no check accepted. */
  line: z.string().nullable(),
  /** The candidate as it would have been at the time, where that was wrong and today's file is not. */
  draft: z.string().optional(),
});
export type BacktestCase = z.infer<typeof BacktestCase>;

export const BacktestFigures = z.object({
  fired: z.number(),
  agreed: z.number(),
  wrong: z.number(),
  gate: z.enum(['passed', 'failed', 'untested']),
  reason: Reason,
  calls_saved: z.number(),
  /** The runs that it would have served with no model. */
  answered: z.number(),
  /** All the runs that it fitted. */
  runs: z.number(),
});
export type BacktestFigures = z.infer<typeof BacktestFigures>;

/** Of the runs that it fitted; null if none. Rounded down, so that one run left to the model never reads as 100%. */
export function shareWithNoModel({ answered, runs }: BacktestFigures): number | null {
  return runs === 0 ? null : Math.floor((100 * answered) / runs) / 100;
}

export const Backtest = BacktestFigures.extend({
  /** Oldest first. */
  cases: z.array(BacktestCase),
});
export type Backtest = z.infer<typeof Backtest>;

export const SideBySide = z.object({
  pairings: z.array(
    z.object({
      reflex: ToolCall.nullable(),
      model: ToolCall.nullable(),
      /** `aside`: exploration, or what the model does once the reflex has handed over. */
      status: z.enum(['same', 'differs', 'aside']),
    }),
  ),
  /** Null where the model words the answer. */
  answer: z.string().nullable(),
  reply: z.string().nullable(),
});
export type SideBySide = z.infer<typeof SideBySide>;

export const EpisodeRef = z.object({ id: z.string(), session_id: z.string(), message_id: z.number() });
export type EpisodeRef = z.infer<typeof EpisodeRef>;

/** A repeated, successful pattern of episodes, compiled into a draft reflex. */
export const Candidate = z.object({
  /** Also its proposal's. It stays the same as the pattern grows. */
  id: z.string(),
  name: z.string(),
  skill: z.string().nullable(),
  cron_job: z.string().nullable(),
  summary: z.string(),
  yaml: z.string(),
  episodes: z.array(EpisodeRef),
  slots: z.array(z.string()),
  backtest: BacktestFigures,
  calls_saved_per_month: z.number(),
  /** At a job's own pace, or the pace of the requests so far. Candidates are ranked by it. */
  tokens_saved_per_month: z.number(),
  /** Changes with the steps, the phrasings or the gate, and not with one more run of the same. */
  evidence_key: z.string(),
});
export type Candidate = z.infer<typeof Candidate>;

export const ListedCandidate = Candidate.extend({ job_name: z.string().nullable() });
export type ListedCandidate = z.infer<typeof ListedCandidate>;

/** A frequent pattern that gave no candidate. */
export const NotOffered = z.object({
  request: z.string(),
  skill: z.string().nullable(),
  count: z.number(),
  /** The newest of them. */
  episodes: z.array(z.string()),
  reason: Reason,
});
export type NotOffered = z.infer<typeof NotOffered>;

export const HandDraft = z.object({
  name: z.string(),
  skill: z.string().nullable(),
  yaml: z.string(),
  /** Every value of the request that could be a slot; `chosen` unless the operator keeps it constant. */
  suggestions: z.array(
    z.object({ name: z.string(), type: z.string(), value: z.string(), chosen: z.boolean() }),
  ),
  notes: z.array(z.string()),
});
export type HandDraft = z.infer<typeof HandDraft>;
