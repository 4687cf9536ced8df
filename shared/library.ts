import { z } from 'zod';
import { Time } from './time.ts';

export const SkillSource = z.enum(['own', 'bundled', 'hub', 'plugin', 'external']);
export type SkillSource = z.infer<typeof SkillSource>;

/** An installed skill, as a part of the library. */
export const LibrarySkill = z.object({
  id: z.string(),
  name: z.string(),
  path: z.string(),
  description: z.string(),
  source: SkillSource,
  single_file: z.boolean(),
  disabled: z.boolean(),
  /** Its line in the index of skills; 0 if Hermes does not list it. An estimate, as are all tokens here. */
  prompt_tokens: z.number(),
  /** By any episode, or by Hermes's own counter. */
  last_used_at: Time.nullable(),
  /** The cron jobs that need it. */
  jobs: z.array(z.object({ id: z.string(), name: z.string() })),
  /** It is enabled, it has never been used, and neither a job nor Hermes itself needs it. */
  unused: z.boolean(),
});
export type LibrarySkill = z.infer<typeof LibrarySkill>;

export const LibraryWarning = z.object({
  /** The same for as long as the warning holds. */
  id: z.string(),
  code: z.enum(['job_needs_skill', 'bundle_needs_skill', 'duplicate_name', 'dead_links']),
  message: z.string(),
  /** The name of an installed skill that it is about. */
  skill: z.string().nullable(),
  job: z.string().nullable(),
});
export type LibraryWarning = z.infer<typeof LibraryWarning>;

export const LibrarySummary = z.object({
  installed: z.number(),
  unused: z.number(),
  /** The index of skills that Hermes puts in every system prompt. */
  prompt_tokens: z.number(),
  /** How much shorter it would be without the unused skills. */
  unused_prompt_tokens: z.number(),
  /** That, times the model calls of the last 30 days. */
  unused_tokens_per_month: z.number(),
  warnings: z.array(LibraryWarning),
});
export type LibrarySummary = z.infer<typeof LibrarySummary>;

export const Library = LibrarySummary.extend({ skills: z.array(LibrarySkill) });
export type Library = z.infer<typeof Library>;

/** Near-duplicates, the most used first. `likeness` is to that first one, from 0 to 1. */
export const DuplicateGroup = z.array(
  z.object({ id: z.string(), name: z.string(), path: z.string(), likeness: z.number() }),
);
export type DuplicateGroup = z.infer<typeof DuplicateGroup>;

export const LibraryAction = z.enum(['archive', 'disable', 'enable']);
export type LibraryAction = z.infer<typeof LibraryAction>;

/** What a proposal does to a skill without changing its files. */
export const SkillAction = z.object({ name: z.string(), path: z.string(), action: LibraryAction });
export type SkillAction = z.infer<typeof SkillAction>;
