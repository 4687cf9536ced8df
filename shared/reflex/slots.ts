import { z } from 'zod';

export const DEFAULT_MAX_WORDS = 4;

/** What a slot does with a value that is not among those `seen`. */
export const NewValues = z.enum(['learn', 'ask', 'decline', 'take']);
export type NewValues = z.infer<typeof NewValues>;

/** A value that its slot has neither seen nor learned. */
export const NewValue = z.object({
  slot: z.string(),
  value: z.string(),
  /** The step that must find it before anything is written. Without one, the model takes the request. */
  lookup: z.string().optional(),
});
export type NewValue = z.infer<typeof NewValue>;

const known = {
  new_values: NewValues.optional().describe(
    'For a value not in `seen`: leave it to the model and learn it, have Hermes ask first, decline it, or take it unasked.',
  ),
  seen: z.array(z.string()).optional().describe('Values that are known from the start.'),
};

/** A value that a request supplies, with the limits outside which the reflex does not fire. */
export const Slot = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('number'),
    min: z.number().optional(),
    max: z.number().optional(),
    decimals: z.int().min(0).optional().describe('The most digits after the decimal mark.'),
    decimal_comma: z.boolean().optional().describe('Requests write 1.200,50; the steps get 1200.50.'),
    ...known,
  }),
  z.strictObject({
    type: z.literal('date'),
    format: z.string().optional().describe('How the steps get the date; %Y-%m-%d by default.'),
  }),
  z.strictObject({
    type: z.literal('path'),
    under: z.string().optional().describe('The folder that holds it; "." allows any relative path.'),
    extensions: z.array(z.string()).optional(),
    ...known,
  }),
  z.strictObject({ type: z.literal('email'), ...known }),
  z.strictObject({ type: z.literal('url'), hosts: z.array(z.string()).optional(), ...known }),
  z.strictObject({ type: z.literal('choice'), of: z.array(z.string()).min(1) }),
  z.strictObject({
    type: z.literal('text'),
    form: z.enum(['name', 'any']).optional().describe('A name is capitalised, as "Birch & Bloom" is.'),
    max_words: z.int().positive().optional(),
    max_length: z.int().positive().optional(),
    pattern: z.string().optional().describe('A regular expression that the whole value must fit.'),
    case: z.enum(['lower', 'upper']).optional().describe('The letter case in which the steps get it.'),
    ...known,
  }),
]);
export type Slot = z.infer<typeof Slot>;
export type SlotOf<Type extends Slot['type']> = Extract<Slot, { type: Type }>;

export type SlotValues = Record<string, string>;

/** A slot that may say what it does with a new value. */
export type RuledSlot = Exclude<Slot, { type: 'date' | 'choice' }>;

/** The compiler of format 1 wrote `take` beside every `seen`, so there it is no choice of the operator's. */
export function writtenRule({ new_values, seen }: RuledSlot, format?: number): NewValues | undefined {
  return format === 1 && new_values === 'take' && seen ? 'learn' : new_values;
}
