import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Episode } from '../episode.ts';
import { Outcome } from '../outcome.ts';
import { Time } from '../time.ts';

/** One sender on one platform; all of a platform's shared chats are one entry. */
export const Sender = z.object({
  platform: z.string(),
  sender: z.string().nullable(),
  shared_chat: z.boolean(),
  name: z.string().nullable(),
  /** `owner`, `platform:sender`, or null for nobody. */
  person: z.string().nullable(),
  /** The operator can say whether this is their own account. */
  markable: z.boolean(),
  episodes: z.number(),
  last_at: Time,
});
export type Sender = z.infer<typeof Sender>;

/** How long an episode is kept after Hermes prunes it; null is for good. */
export const KeepDays = z.number().int().min(0).max(36_500).nullable();

export const HistorySummary = z.object({
  episodes: z.number(),
  /** Episodes that only the desk still has. */
  pruned: z.number(),
  first_at: Time.nullable(),
  bytes: z.number(),
  /** Changes that search does not cover yet. */
  search_backlog: z.number(),
  keep_days: KeepDays,
});
export type HistorySummary = z.infer<typeof HistorySummary>;

export const Forgetting = z.union([
  z.strictObject({ ids: z.array(z.string()).min(1) }),
  z.strictObject({ session_id: z.string() }),
  z.strictObject({ before: z.union([z.iso.date(), z.iso.datetime({ offset: true })]) }),
  z.strictObject({ person: z.string().min(1) }),
  z.strictObject({ pruned: z.literal(true) }),
]);
export type Forgetting = z.infer<typeof Forgetting>;

export const Forgot = z.object({
  episodes: z.number(),
  /** Runs of jobs that have no episode, such as a script-only job's. */
  runs: z.number(),
  /** Those made from the episodes, which go with them. */
  proposals: z.number(),
  test_cases: z.number(),
  /** What may still quote them, in words. */
  kept: z.array(z.string()),
});
export type Forgot = z.infer<typeof Forgot>;

const ConversationTurn = Episode.pick({
  id: true,
  at: true,
  session_id: true,
  request: true,
  reply: true,
  ending: true,
  undone: true,
}).extend({
  skills: z.array(z.string()),
  steps: z.number(),
  failed_steps: z.number(),
  /** Null until it is judged. */
  outcome: Outcome.nullable(),
  /** The model never answered. */
  outage: z.boolean(),
  /** The first episode of each branch that left the conversation after this turn. */
  branches: z.array(z.string()),
});
export type ConversationTurn = z.infer<typeof ConversationTurn>;

export const episodes = {
  conversation: oc.input(z.object({ id: z.string() })).output(z.array(ConversationTurn)),
  /** By id, a line of each episode's text from just before a match. */
  matches: oc
    .input(z.object({ ids: z.array(z.string()), search: z.string() }))
    .output(z.record(z.string(), z.string().nullable())),
  senders: oc.output(z.array(Sender)),
  markSender: oc
    .input(Sender.pick({ platform: true, sender: true }).extend({ owner: z.boolean() }))
    .output(z.void()),
  summary: oc.output(HistorySummary),
  setRetention: oc.input(z.object({ keep_days: KeepDays })).output(z.void()),
  wouldForget: oc.input(Forgetting).output(Forgot),
  forget: oc.input(Forgetting).output(Forgot),
  /** Finishes the search index, for a command, which has no background to leave it to. */
  completeSearch: oc.output(z.void()),
};
