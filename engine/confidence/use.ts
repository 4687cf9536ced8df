import type { OutcomeKind } from '../../shared/outcome.ts';
import type { Counts } from '../../shared/record.ts';
import type { Time } from '../../shared/time.ts';
import type { Failure } from '../outcomes/failure.ts';

/** The little that scoring needs of one episode that used a skill, or ran a cron job. */
export interface RecordedUse {
  episode_id: string;
  session_id: string;
  /** Milliseconds since 1970. */
  at: number;
  outcome: OutcomeKind;
  confirmed: boolean;
  /** Names the instructions that the model saw, where the transcript holds them. */
  text_hash: string | null;
  /** It goes on with the work of an earlier turn, so its steps and cost are not those of a whole use. */
  carried: boolean;
  model: string | null;
  by_reflex: boolean;
  /** Tool calls, loading a skill aside. */
  steps: number;
  /** The tools that it called, in order, as JSON. */
  tools: string;
  tool_calls: number;
  api_calls: number;
  duration_ms: number | null;
  tokens: number | null;
  cost_usd: number | null;
  failure: Failure | null;
}

export function timeOf(at: number): Time {
  return new Date(at).toISOString();
}

export function isJudged(use: { outcome: OutcomeKind }): boolean {
  return use.outcome !== 'unknown';
}

const COUNT = { success: 'success_count', failure: 'failure_count', unknown: 'unknown_count' } as const;

export function countsOf(uses: readonly { outcome: OutcomeKind }[]): Counts {
  const counts = { success_count: 0, failure_count: 0, unknown_count: 0 };
  for (const { outcome } of uses) counts[COUNT[outcome]]++;
  return counts;
}

/** A use that shows what the work takes. A failure stops short, and a reflex is cheap by design. */
export function isTypical(use: RecordedUse): boolean {
  return use.outcome === 'success' && !use.by_reflex && !use.carried;
}
