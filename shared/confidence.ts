import { z } from 'zod';

/** The chance that the next use succeeds: the mean, and the 10th and 90th percentiles. */
export const Confidence = z.object({ score: z.number(), low: z.number(), high: z.number() });
export type Confidence = z.infer<typeof Confidence>;

export const Tier = z.enum(['documentation', 'verified', 'executable']);
export type Tier = z.infer<typeof Tier>;

/** Above this no run of successes could open a gate, because old evidence fades. */
export const HIGHEST_GATE = 0.95;

export const Threshold = z.number().min(0.1).max(HIGHEST_GATE);

/** The `confidence_low` from which a skill is verified, and from which a reflex may run live. */
export const GateThresholds = z.object({ verified: Threshold.default(0.65), live: Threshold.default(0.8) });
export type GateThresholds = z.infer<typeof GateThresholds>;

export const ConfidenceGate = z.object({
  open: z.boolean(),
  threshold: z.number(),
  /** Further successes in a row that would lift `confidence_low` to the threshold. */
  successes_needed: z.number(),
  needs_confirmation: z.boolean(),
  /** Why it is open, or what would open it. */
  detail: z.string(),
});
export type ConfidenceGate = z.infer<typeof ConfidenceGate>;
