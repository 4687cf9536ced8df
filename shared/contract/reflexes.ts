import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Proposal } from '../proposal.ts';
import { Reason } from '../reason.ts';
import { FileError } from '../reflex/file.ts';
import { NewValues, Slot } from '../reflex/slots.ts';
import { Effect, ToolCall } from '../reflex/steps.ts';
import { FileDiff } from '../version.ts';

export const Outline = z.object({
  name: z.string(),
  cron_job: z.string().nullable(),
  slots: z.record(z.string(), Slot),
  steps: z.array(ToolCall.extend({ id: z.string(), effects: z.array(Effect), asks_first: z.boolean() })),
  /** Null where the model goes on from the results. */
  answer: z.string().nullable(),
  folder: z.object({
    path: z.string().nullable(),
    status: z.enum(['present', 'missing', 'unset', 'not_needed']),
    /** Folders on this machine that she may mean, best first. */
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
  /** The programs whose effects the desk cannot see. A cron script needs her word that they change nothing. */
  unseen_programs: z.array(z.string()),
});
export type Outline = z.infer<typeof Outline>;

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
]);
export type FileEdit = z.infer<typeof FileEdit>;

/** A proposal's id or a reflex's name, and the editor's text where that is newer. */
export const Source = z.object({ id: z.string().optional(), yaml: z.string().optional() });
export type Source = z.infer<typeof Source>;

export const DryRunRequest = Source.extend({
  /** By default a cron job's prompt, or a request from history. */
  request: z.string().optional(),
  run: z.boolean().optional(),
  cwd: z.string().optional(),
  network: z.boolean().optional(),
});
export type DryRunRequest = z.infer<typeof DryRunRequest>;

export const ScriptExport = Source.extend({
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
  outline: oc.input(Source).output(Outline.nullable()),
  /** The text with one change made, comments and layout kept. Nothing is stored. */
  edited: oc.input(z.object({ yaml: z.string(), edit: FileEdit })).output(z.string()),
  /** Puts the folder in a waiting proposal, or proposes it as an approved reflex's next version. */
  setFolder: oc.input(z.object({ id: z.string(), cwd: z.string() })).output(Proposal),
  dryRun: oc.input(DryRunRequest).output(DryRun),
  exportScript: oc.input(ScriptExport).output(Proposal),
};
