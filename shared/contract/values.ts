import { oc } from '@orpc/contract';
import { z } from 'zod';
import { Time } from '../time.ts';

/** A value that a reflex's slot knows because the model once did with it what the reflex would have done. */
export const LearnedValue = z.object({
  /** The audit log names it by this. */
  id: z.number(),
  person: z.string(),
  slot: z.string(),
  value: z.string(),
  episode_id: z.string(),
  at: Time,
});
export type LearnedValue = z.infer<typeof LearnedValue>;

export const values = {
  list: oc.input(z.object({ name: z.string() })).output(z.array(LearnedValue)),
  /** Gives those that it removed. */
  remove: oc
    .input(z.object({ name: z.string(), value: z.string(), slot: z.string().optional() }))
    .output(z.array(LearnedValue)),
};
