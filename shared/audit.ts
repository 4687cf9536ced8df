import { z } from 'zod';
import { Time } from './time.ts';

export const AuditEntry = z.object({
  seq: z.number(),
  at: Time,
  actor: z.string(),
  action: z.string(),
  subject: z.string(),
  reason: z.string(),
  /** Which bytes (`before`, `after`), which `proposal`, which `skill`. */
  detail: z.record(z.string(), z.unknown()),
  /** Covers this entry and, through the hash before it, every earlier one. */
  hash: z.string(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditFilter = z.object({
  /** A name; a skill's includes its reflexes and suites. */
  subject: z.string().optional(),
  action: z.string().optional(),
  search: z.string().max(1000).optional(),
  since: Time.optional(),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

export const AuditCheck = z.object({
  ok: z.boolean(),
  entries: z.number(),
  /** The last sound entry's hash. Kept elsewhere, it shows later whether the log was rewritten whole. */
  head: z.string().nullable(),
  broken_at: z.number().nullable(),
  message: z.string(),
});
export type AuditCheck = z.infer<typeof AuditCheck>;
