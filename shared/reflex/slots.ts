import { z } from 'zod';

export const DEFAULT_MAX_WORDS = 4;

/** What a text slot does with a value that is not among those `seen`. */
export const NewValues = z.enum(['take', 'ask', 'decline']);
export type NewValues = z.infer<typeof NewValues>;

/** A value that a request supplies, with the limits outside which the reflex does not fire. */
export const Slot = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('number'),
    min: z.number().optional(),
    max: z.number().optional(),
    decimals: z.int().min(0).optional().describe('The most digits after the decimal mark.'),
    decimal_comma: z.boolean().optional().describe('Requests write 1.200,50; the steps get 1200.50.'),
  }),
  z.strictObject({
    type: z.literal('date'),
    format: z.string().optional().describe('How the steps get the date; %Y-%m-%d by default.'),
  }),
  z.strictObject({
    type: z.literal('path'),
    under: z.string().optional().describe('The folder that holds it; "." allows any relative path.'),
    extensions: z.array(z.string()).optional(),
  }),
  z.strictObject({ type: z.literal('email') }),
  z.strictObject({ type: z.literal('url'), hosts: z.array(z.string()).optional() }),
  z.strictObject({ type: z.literal('choice'), of: z.array(z.string()).min(1) }),
  z.strictObject({
    type: z.literal('text'),
    form: z.enum(['name', 'any']).optional().describe('A name is capitalised, as "Birch & Bloom" is.'),
    max_words: z.int().positive().optional(),
    max_length: z.int().positive().optional(),
    pattern: z.string().optional().describe('A regular expression that the whole value must fit.'),
    case: z.enum(['lower', 'upper']).optional().describe('The letter case in which the steps get it.'),
    new_values: NewValues.optional().describe(
      'For a value not in `seen`: take it unless it is doubtful (the default), have Hermes ask first, or decline.',
    ),
    seen: z
      .array(z.string())
      .optional()
      .describe('Values known to be whole, which are never doubted or asked about.'),
  }),
]);
export type Slot = z.infer<typeof Slot>;
export type SlotOf<Type extends Slot['type']> = Extract<Slot, { type: Type }>;

export type SlotValues = Record<string, string>;
