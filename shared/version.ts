import { z } from 'zod';
import { Time } from './time.ts';

/** Anything in a home that has a history of its own. */
export const Subject = z.object({
  /** Permanent: it follows renames and moves, and tells two skills of one name apart. */
  id: z.string(),
  kind: z.enum(['skill', 'reflex', 'suite', 'memory']),
  name: z.string(),
  /** From the home's root, with forward slashes (absolute for an external skill): a skill's folder, or the one file. */
  path: z.string(),
  present: z.boolean(),
});
export type Subject = z.infer<typeof Subject>;

export const Version = z.object({
  /** Numbered from 1 within its subject. */
  version: z.number(),
  at: Time,
  origin: z.string(),
  current: z.boolean(),
  /** The snapshot's hash; null when this version is the subject's deletion. */
  snapshot: z.string().nullable(),
});
export type Version = z.infer<typeof Version>;

/** One file on both sides of a change; null where it does not exist. */
export const FileDiff = z.object({
  path: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type FileDiff = z.infer<typeof FileDiff>;
