import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Proposal } from '../proposal.ts';
import { Reason } from '../reason.ts';
import { Branch } from '../reflex/branches.ts';
import { Checks, Range, ValueCheck } from '../reflex/checks.ts';
import { FileError } from '../reflex/file.ts';
import { NewValue, NewValues, Slot } from '../reflex/slots.ts';
import { Effect, ToolCall } from '../reflex/steps.ts';
import { Time } from '../time.ts';
import { FileDiff } from '../version.ts';

/** Where some checks stand: in a branch (from 0) under a step or an input, or with `branch` null in the step's own `expect`. */
export const ChecksAt = z.object({ branch: z.int().min(0).nullable(), of: z.string() });
export type ChecksAt = z.infer<typeof ChecksAt>;

/** A figure in a job's prompt that may be meant as a number's limit. Only the operator applies it. */
export const PromptLimit = z.object({
  at: ChecksAt,
  value: z.string(),
  /** The prompt's words around the figure. */
  quote: z.string(),
  end: z.enum(['min', 'max']),
  /** Just short of the figure, which itself goes to the model: the prompt may mean "above" or "from". */
  limit: z.number(),
});
export type PromptLimit = z.infer<typeof PromptLimit>;

export const Outline = z.object({
  name: z.string(),
  /** Its phrasings, or its job's prompt. */
  requests: z.array(z.string()),
  /** The home's cron jobs, by id: it may serve one, or take an input from one. */
  job_names: z.record(z.string(), z.string()),
  cron_job: z.string().nullable(),
  /** Whose requests it serves: `owner`, or `platform:sender`. */
  person: z.string(),
  slots: z.record(z.string(), Slot),
  steps: z.array(
    ToolCall.extend({
      id: z.string(),
      expect: Checks.optional(),
      confirm: z.boolean().optional(),
      effects: z.array(Effect),
      asks_first: z.boolean(),
    }),
  ),
  /** `is_new`: the approved version has no such branch. */
  branches: z.array(Branch.extend({ is_new: z.boolean() })),
  prompt_limits: z.array(PromptLimit),
  folder: z.object({
    path: z.string().nullable(),
    status: z.enum(['present', 'missing', 'unset', 'not_needed']),
    /** Folders on this machine that the operator may mean, best first. */
    suggestions: z.array(z.string()),
  }),
  /** The scripts that an approval binds; `text` is null for one that is not there. */
  scripts: z.array(z.object({ path: z.string(), text: z.string().nullable() })),
  /** A request from history that it fits. */
  example: z.string().nullable(),
  /** Why it cannot become a script of either kind; null if it can. */
  no_script: z.string().nullable(),
  /** Why it cannot become a cron script; null if it can. */
  no_cron_script: z.string().nullable(),
  /** The programs whose effects the desk cannot see. For a cron script, the operator must confirm that they change nothing. */
  unseen_programs: z.array(z.string()),
});
export type Outline = z.infer<typeof Outline>;

/** What one run's steps and inputs printed, by id or name, and where that leads. */
export const Sample = z.object({
  /** Null for a sample that is no past run. */
  run: z
    .object({ episode_id: z.string(), at: Time, request: z.string(), reply: z.string().nullable() })
    .nullable(),
  /** Only those that the reflex came to. `output` is null for a step that the model did not take. */
  outputs: z.array(z.object({ of: z.string(), output: z.string().nullable() })),
  branch: z.number().nullable(),
  /** Null where the model answers. */
  answer: z.string().nullable(),
  /** Why no branch was taken. */
  reason: Reason.nullable(),
  /** The line that no check accepted. */
  line: z.string().nullable(),
  /** Single edits that would each let this output through. */
  remedies: z.array(z.object({ label: z.string(), edit: z.lazy(() => FileEdit) })),
});
export type Sample = z.infer<typeof Sample>;

const SomeRuns = z.object({
  runs: z.number(),
  /** A few episodes, newest first. */
  examples: z.array(z.string()),
});

/** Where the file as it stands sends each past run that it fits. */
export const PastRuns = z.object({
  runs: z.number(),
  /** Other runs, in which the model left out a step, so that its output is not known. */
  unknown: z.number(),
  branches: z.array(
    SomeRuns.extend({
      /** In how many of them the model delivered nothing. */
      silent: z.number(),
      /** Those in which the model took other steps, or spoke where the branch is silent, or the reverse. */
      differed: SomeRuns,
    }),
  ),
  to_model: z.number(),
  /** The commonest reasons for that, like lines together. */
  exits: z.array(SomeRuns.extend({ line: z.string().nullable(), reason: z.string() })),
});
export type PastRuns = z.infer<typeof PastRuns>;

export const SampleRequest = z.object({
  yaml: z.string(),
  /** The past run, whose time and previous run the sample keeps. */
  episode_id: z.string().optional(),
  /** Outputs in place of the recorded ones, by step id or input name. */
  outputs: z.record(z.string(), z.string()).default({}),
});
export type SampleRequest = z.infer<typeof SampleRequest>;

export const DryRunStep = ToolCall.extend({
  id: z.string(),
  ran: z.boolean(),
  /** What it printed; for a step that cannot be sandboxed, what history recorded. */
  output: z.string(),
  checks: z.array(z.object({ check: z.string(), passed: z.boolean() })),
  effects: z.array(Effect),
  /** Why it did not run, or what ended it. */
  note: z.string().nullable(),
});
export type DryRunStep = z.infer<typeof DryRunStep>;

export const DryRun = z.object({
  ok: z.boolean(),
  /** Why not. */
  reason: Reason.nullable(),
  slots: z.record(z.string(), z.string()),
  /** Those of the values that it does not know, if any. A dry-run goes ahead with them all the same. */
  new_values: z.array(NewValue).optional(),
  steps: z.array(DryRunStep),
  /** Paths are relative to the folder, where they are inside it. */
  changes: z.array(FileDiff.extend({ kind: z.enum(['created', 'modified', 'deleted']) })),
  answer: z.string().nullable(),
  /** The branch that it took, from 0. */
  branch: z.number().nullable(),
  /** The line of an output that no check accepted. */
  line: z.string().nullable(),
  folder: z.string().nullable(),
  /** The kind of sandbox; null when nothing ran. */
  sandbox: z.string().nullable(),
  notes: z.array(z.string()),
});
export type DryRun = z.infer<typeof DryRun>;

export const FileEdit = z.union([
  z.object({ cwd: z.string().trim().min(1) }),
  z.object({ step: z.string(), confirm: z.boolean() }),
  z.object({ slot: z.string(), new_values: NewValues }),
  /** Ends the reflex before this step, and lets the model go on. */
  z.object({ hand_over_at: z.string() }),
  /** Exchanges this branch's `answer` and `or`. */
  z.object({ swap_answer: z.int().min(0) }),
  z.object({ at: ChecksAt, value: z.string(), check: ValueCheck }),
  z.object({ at: ChecksAt, lines: Range }),
  /** How often the shape with this index may come. */
  z.object({ at: ChecksAt, shape: z.int().min(0), times: Range }),
  z.object({ at: ChecksAt, remove_shape: z.int().min(0) }),
  /** Lets this very line come once. */
  z.object({ at: ChecksAt, accept_line: z.string().min(1) }),
]);
export type FileEdit = z.infer<typeof FileEdit>;

/** A proposal's id or a reflex's name, and the editor's text where that is newer. */
export const ReflexSource = z.object({ id: z.string().optional(), yaml: z.string().optional() });
export type ReflexSource = z.infer<typeof ReflexSource>;

export const DryRunRequest = ReflexSource.extend({
  /** By default a cron job's prompt, or a request from history. */
  request: z.string().optional(),
  run: z.boolean().optional(),
  cwd: z.string().optional(),
  network: z.boolean().optional(),
});
export type DryRunRequest = z.infer<typeof DryRunRequest>;

export const ScriptExport = ReflexSource.extend({
  as: z.enum(['skill', 'cron']),
  /** Five cron fields; by default the schedule of the job that the reflex serves. */
  schedule: z.string().optional(),
  /** The operator's statement that the programs which the desk cannot see into change nothing. */
  read_only: z.boolean().optional(),
});
export type ScriptExport = z.infer<typeof ScriptExport>;

export const reflexes = {
  errors: oc.input(z.object({ yaml: z.string() })).output(z.array(FileError)),
  /** Null while the file has errors. */
  outline: oc.input(ReflexSource).output(Outline.nullable()),
  pastRuns: oc.input(z.object({ yaml: z.string() })).output(PastRuns),
  /** Nothing runs: the outputs are only checked. */
  sample: oc.input(SampleRequest).output(Sample),
  /** The text with one change made, comments and layout kept. Nothing is stored. */
  edited: oc.input(z.object({ yaml: z.string(), edit: FileEdit })).output(z.string()),
  /** Puts the folder in a waiting proposal, or proposes it as an approved reflex's next version. */
  setFolder: oc.input(z.object({ id: z.string(), cwd: z.string() })).output(Proposal),
  dryRun: oc.input(DryRunRequest).output(DryRun),
  exportScript: oc.input(ScriptExport).output(Proposal),
};
