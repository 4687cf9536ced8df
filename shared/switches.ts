import { z } from 'zod';

/** Everything here takes effect only while `routing` is on. A reflex's own switch is its state. */
export const Switches = z.object({
  routing: z.boolean().default(false),
  fast: z.boolean().default(true),
  hybrid: z.boolean().default(true),
  /** Tell the model a failing skill's record as it loads the skill. */
  warnings: z.boolean().default(true),
  skills_off: z.array(z.string()).default([]),
  /** Those whose own requests are not routed, each as `platform:sender`. */
  people_off: z.array(z.string()).default([]),
});
export type Switches = z.infer<typeof Switches>;

export const SwitchChange = z.object({
  on: z.boolean(),
  name: z.enum(['routing', 'fast', 'hybrid', 'warnings']).default('routing'),
  /** Switches routing for this skill alone. */
  skill: z.string().min(1).optional(),
  /** Switches routing for this person's requests alone. */
  person: z
    .string()
    .regex(/^[^:]+:./, 'Name a person as platform:sender.')
    .optional(),
});
export type SwitchChange = z.infer<typeof SwitchChange>;

export const Tuning = z.object({
  /** Every so many matches of a live reflex go to the model, so that drift shows; 0 for none. */
  spot_check_every: z.int().min(0).max(10_000).default(20),
  /** Hermes spills more than 10,000 characters of context to a file, which the model would not read. */
  hint_tokens: z.int().min(150).max(2000).default(500),
});
export type Tuning = z.infer<typeof Tuning>;
