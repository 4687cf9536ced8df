import { z } from 'zod';

/** A value that a request supplies, with the limits outside which the reflex does not fire. */
export const Slot = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('number'),
    min: z.number().optional(),
    max: z.number().optional(),
    decimals: z.int().min(0).optional(),
  }),
  z.strictObject({ type: z.literal('date') }),
  z.strictObject({
    type: z.literal('path'),
    under: z.string().optional(),
    extensions: z.array(z.string()).optional(),
  }),
  z.strictObject({ type: z.literal('email') }),
  z.strictObject({ type: z.literal('url'), hosts: z.array(z.string()).optional() }),
  z.strictObject({ type: z.literal('choice'), of: z.array(z.string()).min(1) }),
  z.strictObject({
    type: z.literal('text'),
    max_words: z.int().positive().optional(),
    max_length: z.int().positive().optional(),
  }),
]);
export type Slot = z.infer<typeof Slot>;

export type SlotValues = Record<string, string>;
