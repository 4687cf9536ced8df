import { z } from 'zod';
import { Time } from './time.ts';

export const ProposalState = z.enum(['pending', 'approved', 'rejected', 'expired', 'stale']);
export type ProposalState = z.infer<typeof ProposalState>;

/** A snapshot that waits for a human. */
export const Proposal = z.object({
  id: z.string(),
  kind: z.enum(['reflex', 'skill', 'memory']),
  /** The subject's name. */
  subject: z.string(),
  state: ProposalState,
  origin: z.string(),
  summary: z.string(),
  /** Names the exact bytes under review; an approval quotes it. */
  hash: z.string(),
  created_at: Time,
  decided_at: Time.nullable(),
  decided_by: z.string().nullable(),
  reason: z.string().nullable(),
});
export type Proposal = z.infer<typeof Proposal>;
