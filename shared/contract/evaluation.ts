import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Estimate, Evaluation, TaskRun, Task } from '../evaluation.ts';
import { Proposal } from '../proposal.ts';
import { FileError } from '../reflex/file.ts';

const Id = z.object({ id: z.string() });
const Skill = z.object({ skill: z.string() });

export const SuiteFile = z.object({
  /** Inside the skill's folder. */
  path: z.string(),
  text: z.string(),
  /** What is on disk, which a save must name; null for a new file. */
  base: z.string().nullable(),
  /** The file changed without review, so `text`, the approved one, is not what is on disk. */
  unreviewed: z.string().nullable(),
});
export type SuiteFile = z.infer<typeof SuiteFile>;

/** The suite of a skill that a proposal would create. With `none`, the text is one to start from. */
export const FirstSuite = z.object({
  path: z.string(),
  text: z.string(),
  state: z.enum(['none', 'unapproved', 'approved']),
});
export type FirstSuite = z.infer<typeof FirstSuite>;

const Results = z.object({
  first_suite: FirstSuite.nullable(),
  evaluation: Evaluation.nullable(),
  /** Why the evaluation no longer speaks for what is there now. */
  outdated: z.string().nullable(),
  /** The latest evaluation task. */
  task: TaskRun.nullable(),
  /** For a proposal, the search that made it; for a skill, the latest. */
  improve: TaskRun.nullable(),
});
export type Results = z.infer<typeof Results>;

export const DailyTokens = z.number().int().positive();

export const DailyOpinion = z.object({
  on: z.boolean(),
  daily_tokens: DailyTokens,
  /** Since midnight. */
  today: z.object({ episodes: z.number(), tokens: z.number() }),
  /** Null where none can be reached. */
  model: z.string().nullable(),
  /** Why it cannot run, or why its last reading failed. */
  problem: z.string().nullable(),
});
export type DailyOpinion = z.infer<typeof DailyOpinion>;

export const evaluation = {
  /** Those that can hold a suite. */
  skills: oc.output(z.array(z.object({ name: z.string(), path: z.string() }))),
  suites: oc.input(Skill).output(z.array(SuiteFile)),
  checkSuite: oc
    .input(z.object({ text: z.string() }))
    .output(z.object({ cases: z.number(), errors: z.array(FileError) })),
  saveSuite: oc
    .input(Skill.extend({ path: z.string(), text: z.string(), base: z.string().nullable() }))
    .output(z.void()),
  /** `expect` is the proposal's hash as it was shown. */
  approveFirstSuite: oc
    .input(Id.extend({ text: z.string(), expect: z.string().optional() }))
    .output(z.void()),
  /** The names of the cases whose sessions Hermes no longer has. The suite is not run while it holds one. */
  goneCases: oc.input(Skill).output(z.array(z.string())),
  removeGoneCases: oc.input(Skill).output(z.array(z.string())),
  unsavedSuite: oc.input(Skill).output(SuiteFile.nullable()),
  keepUnsavedSuite: oc.input(Skill.extend({ file: SuiteFile.nullable() })).output(z.void()),
  /** A first suite from history; with `episode_id`, the skill's suite with that episode added. Saves nothing. */
  draftSuite: oc
    .input(Skill.extend({ episode_id: z.string().optional() }))
    .output(SuiteFile.extend({ before: z.string().nullable() })),

  /** Spends nothing. Refuses, with the cause, what could not start. */
  estimate: oc.input(Task).output(Estimate),
  start: oc
    .input(
      z.object({
        task: Task,
        budget: z.number().int().positive().optional(),
        timeout_s: z.number().positive().max(3600).default(300),
      }),
    )
    .output(TaskRun),
  cancel: oc.input(Id).output(z.void()),
  task: oc.input(Id).output(TaskRun),
  latestTask: oc.output(TaskRun.nullable()),
  /** The second opinion, left on. */
  dailyOpinion: oc.output(DailyOpinion),
  setDailyOpinion: oc.input(DailyOpinion.pick({ on: true, daily_tokens: true }).partial()).output(z.void()),
  get: oc.input(Id).output(Evaluation),
  ofProposal: oc.input(Id).output(Results),
  ofSkill: oc.input(Skill).output(Results),

  /** The files of an output folder of hermes-agent-self-evolution. */
  importEvolved: oc
    .input(
      z.object({
        baseline: z.string(),
        evolved: z.string(),
        metrics: z.string(),
        skill: z.string().optional(),
      }),
    )
    .output(Proposal),
  patch: oc.input(Id).output(z.object({ name: z.string(), text: z.string() })),
};
