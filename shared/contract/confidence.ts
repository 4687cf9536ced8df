import { oc } from '@orpc/contract';
import { z } from 'zod';
import { GateThresholds, Threshold } from '../confidence.ts';
import {
  CronRow,
  RecordDetail,
  SkillRow,
  Suggestion,
  UseFigures,
  VersionRecord,
  WaitingProposal,
} from '../record.ts';
import { Window } from '../time.ts';
import { Trend, TrendQuery } from '../trend.ts';

const name = z.string().min(1);
const Proposed = z.object({ proposal_id: z.string() });
const ExportedFile = z.object({ file_name: z.string(), text: z.string() });

export const Insights = z.object({
  skills: z.array(SkillRow.extend({ session_ids: z.array(z.string()) })),
  cron_jobs: z.array(CronRow),
  suggestions: z.array(Suggestion),
});
export type Insights = z.infer<typeof Insights>;

export const SkillPage = RecordDetail.extend({
  skill: SkillRow,
  suggestions: z.array(Suggestion),
  waiting: z.array(WaitingProposal),
  /** The figures of `skill` cover all history; these, the window that was asked for. */
  in_window: UseFigures,
});
export type SkillPage = z.infer<typeof SkillPage>;

export const CronPage = RecordDetail.extend({ job: CronRow });
export type CronPage = z.infer<typeof CronPage>;

export const confidence = {
  insights: oc.input(Window).output(Insights),
  /** The same rows without their session ids, which a screen has no use for. */
  records: oc.input(Window).output(z.object({ skills: z.array(SkillRow) })),
  jobRecords: oc.input(Window).output(z.array(CronRow)),
  suggestions: oc.output(z.array(Suggestion)),
  skill: oc.input(Window.extend({ name })).output(SkillPage),
  cronJob: oc.input(z.object({ id: name })).output(CronPage),
  versions: oc.input(z.object({ skill: name })).output(z.array(VersionRecord)),
  /** SKILL.md in the version with that label and in the one before it, recovered versions included. */
  versionChange: oc
    .input(z.object({ skill: name, label: name }))
    .output(z.object({ before: z.string().nullable(), after: z.string().nullable() })),
  trend: oc.input(TrendQuery).output(Trend),
  /** Puts what a suggestion asks for in the inbox. */
  actOn: oc.input(z.object({ suggestion: name })).output(Proposed),
  proposeRecovery: oc.input(z.object({ skill: name, mode: name })).output(Proposed),
  exportRecords: oc
    .input(
      Window.extend({ format: z.enum(['csv', 'json']), of: z.enum(['skills', 'cron']).default('skills') }),
    )
    .output(ExportedFile),
  card: oc.input(z.object({ skill: name, format: z.enum(['markdown', 'json']) })).output(ExportedFile),
  gates: oc.output(
    z.object({
      thresholds: GateThresholds,
      /** Thresholds to choose from, each with the successes that it takes from no record. */
      choices: z.array(z.object({ threshold: z.number(), successes: z.number() })),
    }),
  ),
  setGates: oc
    .input(z.object({ verified: Threshold.optional(), live: Threshold.optional() }))
    .output(GateThresholds),
};
