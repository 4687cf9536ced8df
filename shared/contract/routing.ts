import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Checklist } from '../checklist.ts';
import {
  Decision,
  DecisionFilter,
  DecisionRow,
  RecordedDecision,
  Route,
  ReflexRun,
  Saved,
} from '../decision.ts';
import { ReflexState, Scope } from '../reflex/file.ts';
import { ToolCall } from '../reflex/steps.ts';
import { SwitchChange, Switches, Tuning } from '../switches.ts';
import { Time, Window } from '../time.ts';
import { FileDiff } from '../version.ts';
import { ReflexSource } from './reflexes.ts';

/** By default the owner's, on the command line, in the reflex's own folder. */
export const TriedRequest = z.object({
  text: z.string(),
  platform: z.string().nullish(),
  user: z.union([z.string(), z.number()]).nullish(),
  cwd: z.string().nullish(),
  cron_job: z.string().nullish(),
  /** Recorded calls, each with Hermes's raw result. They answer the reflex's steps. */
  results: z.array(ToolCall.extend({ result: z.string().nullable() })).nullish(),
  /** When they were recorded: ISO 8601, or seconds since 1970. */
  at: z.union([z.iso.datetime({ offset: true }), z.number().min(0).max(1e11)]).nullish(),
});
export type TriedRequest = z.infer<typeof TriedRequest>;

export const TriedDecision = Decision.extend({
  /** Given when the request came with results, and a reflex would serve it. */
  run: ReflexRun.pick({ state: true, branch: true, line: true, detail: true })
    .extend({
      /** Null unless no model would be called. Silence is `[SILENT]`. */
      answer: z.string().nullable(),
      steps: z.array(ToolCall.extend({ id: z.string(), output: z.string(), accepted: z.boolean() })),
    })
    .optional(),
});
export type TriedDecision = z.infer<typeof TriedDecision>;

export const ReflexRow = z.object({
  id: z.string(),
  name: z.string(),
  skill: z.string(),
  /** The cron job that it serves: its name, or its id once it is removed. */
  job_name: z.string().nullable(),
  state: ReflexState,
  state_reason: z.string(),
  version: z.number(),
  confidence_score: z.number().nullable(),
  confidence_low: z.number().nullable(),
  confidence_high: z.number().nullable(),
  /** With the model, in this version's shadow runs and spot checks. */
  agreements: z.number(),
  disagreements: z.number(),
  /** Of all its versions. */
  runs: z.number(),
  /** Served with no model call, and not reported as wrong. */
  answered_runs: z.number(),
  /** The model went on from its steps: on news, or on a branch that ends in the model. */
  handed_over_runs: z.number(),
  failed_runs: z.number(),
  calls_saved: z.number(),
  /** Null where Hermes recorded no tokens to compare with. */
  tokens_saved: z.number().nullable(),
  last_run_at: Time.nullable(),
});
export type ReflexRow = z.infer<typeof ReflexRow>;

export const ReflexDetail = ReflexRow.extend({
  path: z.string(),
  approved_by: z.string(),
  approved_at: Time,
  suspended_from: ReflexState.nullable(),
  scope: Scope,
  yaml: z.string(),
  backtest: z.object({ fired: z.number(), agreed: z.number(), episodes: z.array(z.string()) }),
  /** What has changed in its skill or scripts since the approval, why it is out of service, and its state once re-approved. */
  to_reapprove: z
    .object({ hash: z.string(), changes: z.array(FileDiff), causes: z.array(z.string()), state: ReflexState })
    .nullable(),
});
export type ReflexDetail = z.infer<typeof ReflexDetail>;

const Words = z.string().trim().min(1).max(2000);

export const StateChange = z.object({
  name: z.string(),
  state: ReflexState.exclude(['suspended']),
  reason: Words.optional(),
  waive_shadow: Words.optional(),
});
export type StateChange = z.infer<typeof StateChange>;

/** Each hinted turn beside the episode that its hint came from. */
export const HintEffect = z.object({
  route: Route,
  turns: z.number(),
  calls: z.number(),
  calls_before: z.number(),
  fewer: z.number(),
  more: z.number(),
});
export type HintEffect = z.infer<typeof HintEffect>;

export const Savings = Saved.extend({
  runs: z.number(),
  answered_runs: z.number(),
  handed_over_runs: z.number(),
  hints: z.array(HintEffect),
});
export type Savings = z.infer<typeof Savings>;

const Named = z.object({ name: z.string() });

export const routing = {
  /** Runs nothing and records nothing. */
  route: oc
    .input(z.object({ requests: z.array(TriedRequest), what_if: z.boolean().default(false) }))
    .output(z.array(TriedDecision)),
  switches: oc.output(Switches),
  setSwitch: oc.input(SwitchChange).output(Switches),
  tuning: oc.output(Tuning),
  setTuning: oc.input(Tuning).output(Tuning),
  reflexes: oc.output(z.array(ReflexRow)),
  reflex: oc.input(Named).output(ReflexDetail),
  /** Null while the file has errors. */
  checklist: oc.input(ReflexSource).output(Checklist.nullable()),
  move: oc.input(StateChange).output(ReflexRow),
  reapprove: oc.input(Named.extend({ hash: z.string() })).output(ReflexRow),
  decisions: oc.input(DecisionFilter).output(z.array(DecisionRow)),
  /** `id` is a decision's or an episode's; by default the latest. */
  why: oc.input(z.object({ id: z.string().optional() })).output(RecordedDecision),
  acknowledge: oc.input(z.object({ id: z.string() })).output(RecordedDecision),
  reportWrong: oc.input(z.object({ id: z.string().optional(), reason: Words })).output(RecordedDecision),
  withdrawWrong: oc.input(z.object({ id: z.string().optional() })).output(RecordedDecision),
  savings: oc.input(Window).output(Savings),
};
