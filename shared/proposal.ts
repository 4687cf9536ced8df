import { z } from 'zod';
import { Reason } from './reason.ts';
import { Time } from './time.ts';

export const ProposalState = z.enum(['pending', 'approved', 'rejected', 'expired', 'stale']);
export type ProposalState = z.infer<typeof ProposalState>;

export const ProposalKind = z.enum(['reflex', 'skill', 'memory', 'job']);
export type ProposalKind = z.infer<typeof ProposalKind>;

/**
 * What a decision does. Approving a `change` or a `rollback` writes its bytes. An `unreviewed` change is
 * on disk already: approving keeps it and rejecting reverts it. The two offers move a reflex's state.
 */
export const ProposalForm = z.enum(['change', 'rollback', 'unreviewed', 'go_live', 'reapprove']);
export type ProposalForm = z.infer<typeof ProposalForm>;

/** A snapshot that waits for a human. */
export const Proposal = z.object({
  id: z.string(),
  kind: ProposalKind,
  form: ProposalForm,
  /** The subject's name. */
  subject: z.string(),
  /** The skill that a reflex belongs to. */
  skill: z.string().nullable(),
  state: ProposalState,
  origin: z.string(),
  summary: z.string(),
  /** Names the exact bytes under review; an approval quotes it. */
  hash: z.string(),
  /** Hermes staged it in `pending/`. */
  staged: z.boolean(),
  /** The operator has changed the bytes that arrived. */
  edited: z.boolean(),
  /** Why a staged record gives no bytes to approve. */
  fault: Reason.nullable(),
  /** A candidate, as mined, whose back-test fails. It can be read and edited, but asks for nobody's time. */
  backtest_failed: z.boolean(),
  /** What approving it does to a reflex that is approved already, in words for before and after. */
  effect: z.object({ before: z.string(), after: z.string() }).optional(),
  created_at: Time,
  /** When the guard will expire it or, with the guard off, would. */
  expires_at: Time.nullable(),
  decided_at: Time.nullable(),
  decided_by: z.string().nullable(),
  reason: z.string().nullable(),
  /** Why it was approved without an evaluation, or in spite of its back-test. */
  waiver: z.string().nullable(),
});
export type Proposal = z.infer<typeof Proposal>;

export const ProposalEvidence = z.object({ episodes: z.array(z.string()), notes: z.array(Reason) });
export type ProposalEvidence = z.infer<typeof ProposalEvidence>;

/** Something found in a proposal's bytes. One that `blocks` stops the approval; the others ask for a look. */
export const Finding = z.object({
  check: z.enum([
    'format',
    'secrets',
    'commands',
    'hidden',
    'duplicates',
    'protected',
    'needed',
    'links',
    'reflex',
  ]),
  blocks: z.boolean(),
  detail: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  /** The near-duplicate that it could be merged into. */
  similar_to: z.object({ id: z.string(), name: z.string() }).optional(),
});
export type Finding = z.infer<typeof Finding>;

export const EvaluationResult = z.object({
  /** Runs that gave a verdict. One lost to a provider's outage counts in neither figure. */
  passed: z.number().int().nonnegative(),
  total: z.number().int().nonnegative(),
  /** The failing cases that are marked as fixed rules. */
  fixed_rules_failed: z.array(z.string()),
  /** The approved suite that it was run against. */
  suite_hash: z.string().optional(),
});
export type EvaluationResult = z.infer<typeof EvaluationResult>;

/** Where a proposal's exact bytes stand with evaluation. */
export const EvaluationGate = z.object({
  status: z.enum(['not_needed', 'passed', 'failed', 'waiver', 'waiver_with_reason', 'waiver_forbidden']),
  detail: z.string(),
});
export type EvaluationGate = z.infer<typeof EvaluationGate>;

export function isWaiting({ state }: { state: ProposalState }): boolean {
  return state === 'pending' || state === 'stale';
}

/** What badges count and notifications tell. */
export function needsYou(proposal: Pick<Proposal, 'state' | 'backtest_failed'>): boolean {
  return isWaiting(proposal) && !proposal.backtest_failed;
}

export const OFFERS: ProposalForm[] = ['go_live', 'reapprove'];

export function isOffer({ form }: { form: ProposalForm }): boolean {
  return OFFERS.includes(form);
}
