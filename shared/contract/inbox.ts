import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Guard, GuardPolicies } from '../guard.ts';
import { SkillAction } from '../library.ts';
import { ProposalEvidence, Finding, EvaluationGate, Proposal } from '../proposal.ts';
import { FileDiff } from '../version.ts';

const Id = z.object({ id: z.string() });
const Text = z.string().max(4_000_000);
/** The hash that was shown. */
const expect = z.string().optional();
const Why = z.string().trim().min(1, 'Give a reason.').max(2000);

export const ProposalFile = FileDiff.extend({
  /** False for binary files and links, whose sides describe them. */
  editable: z.boolean(),
});
export type ProposalFile = z.infer<typeof ProposalFile>;

/** What the operator reads before deciding. */
export const Review = z.object({
  proposal: Proposal,
  /** The files that change, then those of the same skill that can also be edited. */
  files: z.array(ProposalFile),
  /** The skills that it archives, disables or enables. */
  actions: z.array(SkillAction),
  /** What approving a reflex binds besides its file, with the hash of each. */
  bound: z.record(z.string(), z.string()),
  unsaved: z.record(z.string(), z.string()),
  findings: z.array(Finding),
  gate: EvaluationGate,
  evidence: ProposalEvidence,
  /** Hermes's staged record as it was written, masked, when it gives no bytes. */
  record: z.string().nullable(),
  tokens: z.object({ before: z.number(), after: z.number() }),
  /** The installed skills that it touches. */
  skills: z.array(z.object({ id: z.string(), name: z.string() })),
  /** The cron jobs that it changes, or whose script it changes. */
  jobs: z.array(z.object({ id: z.string(), name: z.string() })),
});
export type Review = z.infer<typeof Review>;

/** What stands to gain or lose by a change to a skill. */
export const SkillContext = z.object({
  successes: z.number(),
  failures: z.number(),
  confidence_score: z.number().nullable(),
  failure_mode: z.string().nullable(),
  cron_jobs: z.array(z.object({ id: z.string(), name: z.string() })),
  reflexes: z.array(z.object({ name: z.string(), state: z.string() })),
  sections: z.array(z.object({ heading: z.string(), protected: z.boolean() })),
});
export type SkillContext = z.infer<typeof SkillContext>;

export const BulkResult = z.object({
  done: z.array(z.string()),
  refused: z.array(z.object({ id: z.string(), subject: z.string(), message: z.string() })),
});
export type BulkResult = z.infer<typeof BulkResult>;

export const inbox = {
  /** Listing a staged change to the operator starts its time to expiry. */
  list: oc
    .input(z.object({ decided: z.number().int().min(0).max(100_000).default(0) }))
    .output(z.array(Proposal)),
  counts: oc.output(
    z.object({
      waiting: z.number(),
      reflex: z.number(),
      skill: z.number(),
      memory: z.number(),
      job: z.number(),
    }),
  ),
  diff: oc.input(Id).output(z.object({ hash: z.string(), files: z.array(FileDiff), proposal: Proposal })),
  review: oc.input(Id).output(Review),
  duplicates: oc.input(Id).output(z.array(Finding)),
  skillContext: oc.input(Id).output(SkillContext),

  approve: oc.input(Id.extend({ expect, waiver: Why.optional() })).output(Proposal),
  reject: oc.input(Id.extend({ expect, reason: Why })).output(Proposal),
  reopen: oc.input(Id).output(Proposal),
  /** Takes back a decision, and whatever it wrote. */
  undo: oc.input(Id).output(Proposal),
  decideMany: oc
    .input(
      z.object({
        items: z.array(Id.extend({ expect: z.string() })).max(5000),
        decision: z.discriminatedUnion('action', [
          z.object({ action: z.literal('approve') }),
          z.object({ action: z.literal('reject'), reason: Why }),
          z.object({ action: z.literal('reopen') }),
        ]),
      }),
    )
    .output(BulkResult),

  /** Starts a proposal from a skill, reflex or memory file as it is now, with `files` laid over it. */
  startEdit: oc
    .input(z.object({ subject: z.string(), files: z.record(z.string(), Text.nullable()).default({}) }))
    .output(Proposal),
  edit: oc.input(Id.extend({ expect, files: z.record(z.string(), Text.nullable()) })).output(Proposal),
  /** Keeps what is in the editor, without changing the proposal. */
  keepUnsaved: oc.input(Id.extend({ files: z.record(z.string(), Text) })).output(z.void()),
  merge: oc.input(Id).output(Proposal),
  mergeInto: oc.input(Id.extend({ skill: z.string() })).output(Proposal),
  recover: oc.input(z.object({ skill: z.string(), text_hash: z.string().optional() })).output(Proposal),
  protect: oc.input(z.object({ skill: z.string(), heading: z.string(), on: z.boolean() })).output(z.void()),

  guard: oc.output(Guard),
  switchGuard: oc.input(z.object({ on: z.boolean() })).output(Guard),
  changePolicies: oc.input(GuardPolicies.partial()).output(Guard),
};
