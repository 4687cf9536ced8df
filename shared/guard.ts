import { z } from 'zod';

export const GuardPolicies = z.object({
  /** Memory writes wait for approval too, not skill writes alone. */
  stage_memory: z.boolean(),
  expire: z.boolean(),
  /** Counted from when the desk first showed the staged change. */
  expire_after_hours: z.number().positive().max(8760),
  roll_back: z.boolean(),
  /** Judged uses that a new version needs before it is compared with the one before. */
  roll_back_after_uses: z.number().int().min(2).max(1000),
  /** Holds whether the guard is on or off. */
  forbid_waivers: z.boolean(),
});
export type GuardPolicies = z.infer<typeof GuardPolicies>;

export const Guard = GuardPolicies.extend({
  on: z.boolean(),
  /** What config.yaml says now, which someone else may have changed. */
  write_approval: z.object({ skills: z.boolean(), memory: z.boolean() }),
  /** Staged changes that have waited longer than the policy allows. */
  overdue: z.number(),
});
export type Guard = z.infer<typeof Guard>;
