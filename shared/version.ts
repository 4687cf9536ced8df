import { z } from 'zod';
import { Time } from './time.ts';

/** Anything in a home that has a history of its own. */
export const Subject = z.object({
  /** Permanent: it follows renames and moves, and tells two skills of one name apart. */
  id: z.string(),
  kind: z.enum(['skill', 'reflex', 'suite', 'memory', 'job', 'script']),
  name: z.string(),
  /** From the home's root, with forward slashes (absolute for an external skill): a skill's folder, the one file, or a job's file and `#` its id. */
  path: z.string(),
  present: z.boolean(),
  /** For a reflex or a suite, the id of the skill whose folder holds it. */
  parent: z.string().nullable(),
  /** The current version's number, and its snapshot (null once deleted or archived). */
  version: z.number(),
  snapshot: z.string().nullable(),
});
export type Subject = z.infer<typeof Subject>;

export const Version = z.object({
  /** Numbered from 1 within its subject. */
  version: z.number(),
  at: Time,
  /**
   * `first_seen`; for a change found on disk `disk`, until it is traced to `episode`, `background_review`,
   * `curator`, `hub`, `bundled`, `agent` or `person`; for the desk's own writes `rollback`, or what the writer said.
   */
  origin: z.string(),
  current: z.boolean(),
  /** The snapshot's hash; null when this version is the subject's deletion. */
  snapshot: z.string().nullable(),
  /** The snapshot of the version before. */
  previous: z.string().nullable(),
  /** Rises with every version of any subject, so it serves as a cursor. */
  seq: z.number(),
  subject_id: z.string(),
  change: z.enum(['created', 'edited', 'moved', 'archived', 'deleted', 'restored']),
  path: z.string(),
  /** When the desk noticed; `at` is when the files say that it happened. */
  seen_at: Time,
  /** Shared by the changes that were seen, or written, together. */
  batch: z.string(),
  /** Who wrote it through the desk; null for what was found on disk. */
  actor: z.string().nullable(),
  /** The writer's reason, or what is known of where the change came from. */
  reason: z.string(),
  episode_id: z.string().nullable(),
});
export type Version = z.infer<typeof Version>;

/** One file on both sides of a change; null where it does not exist. */
export const FileDiff = z.object({
  path: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  /** What the text does not show: a changed mode, or that the text only describes a binary file or a link. */
  note: z.string().optional(),
  /** It is not deleted, but in Hermes's archive. */
  archived: z.boolean().optional(),
});
export type FileDiff = z.infer<typeof FileDiff>;

export const Rollback = z.object({
  versions: z.array(Version),
  /** What the operator should know now, such as what Hermes picks up only on restart. */
  notes: z.array(z.string()),
});
export type Rollback = z.infer<typeof Rollback>;

/** The origin of the removal of a job that had had its last run. */
export const SPENT = 'spent';

const ORIGINS: Record<string, string> = {
  first_seen: 'first snapshot',
  disk: 'found on disk',
  episode: 'Hermes, in an episode',
  background_review: 'Hermes’s background review',
  agent: 'Hermes’s skill tool',
  curator: 'Hermes’s curator',
  [SPENT]: 'Hermes, after its last run',
  hub: 'the skills hub',
  bundled: 'a Hermes update',
  person: 'a Hermes command',
  assistant_tool: 'Hermes, in a conversation',
  operator: 'you',
  export: 'a reflex exported as a script',
  mined: 'repeated episodes',
  recovered: 'recovered from a transcript',
  desk: 'the desk',
  improve: 'Improve, with your model',
  drafted: 'a draft by your model',
  import: 'an import',
};

export function originLabel(origin: string): string {
  return (Object.hasOwn(ORIGINS, origin) ? ORIGINS[origin] : undefined) ?? origin.replaceAll('_', ' ');
}
