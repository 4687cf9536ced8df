import { z } from 'zod';

/** Both ends are included; an end that is left out is open. */
export const Range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });
export type Range = z.infer<typeof Range>;

export const NumberCheck = Range.extend({
  type: z.literal('number'),
  /** `1.234,5` in place of `1,234.5`. */
  decimal_comma: z.boolean().optional(),
  /** For a counter: how far it may have moved since the last run. */
  step: Range.optional(),
  /** Another value that it must equal: `total` of the same output, or `step.name` of an earlier one. */
  equals: z.string().optional(),
  /** Another number, named in the same way, that it must not exceed. */
  at_most: z.string().optional(),
});
export type NumberCheck = z.infer<typeof NumberCheck>;

export const WordCheck = z.strictObject({ type: z.literal('word'), of: z.array(z.string().min(1)).min(1) });

export const IdCheck = z.strictObject({
  type: z.literal('id'),
  /** `#` stands for digits, `*` for letters and digits, `**` for anything but a space. */
  like: z.array(z.string().min(1)).min(1),
  /** It must differ from the last run's. */
  changes: z.boolean().optional(),
  /** It must be the same as the last run's. */
  stays: z.boolean().optional(),
  equals: z.string().optional(),
});
export type IdCheck = z.infer<typeof IdCheck>;

export const TimeCheck = z.strictObject({
  type: z.literal('time'),
  /** As for strftime. */
  format: z.string().min(1),
  /** Seconds before the run; below 0 for a time ahead. Of several times under one name, the latest counts. */
  age: Range.optional(),
  changes: z.boolean().optional(),
  stays: z.boolean().optional(),
});
export type TimeCheck = z.infer<typeof TimeCheck>;

export const ValueCheck = z.discriminatedUnion('type', [NumberCheck, WordCheck, IdCheck, TimeCheck]);
export type ValueCheck = z.infer<typeof ValueCheck>;

/** A line with `{{name}}` where it varies. Given as text, it must come exactly once. */
export const Shape = z.union([
  z.string(),
  z.strictObject({ line: z.string(), min: z.int().min(0).default(0), max: z.int().min(0).optional() }),
]);
export type Shape = z.infer<typeof Shape>;

export const Checks = z.strictObject({
  /** 0 unless given. */
  exit_code: z.int().optional(),
  empty: z.boolean().optional(),
  not_empty: z.boolean().optional(),
  lines: z.union([z.int().min(0), Range]).optional(),
  /** The output is JSON, and `shapes` describe its fields, one to a line. */
  json: z.boolean().optional(),
  /** Every line must have one of these shapes, in any order unless `ordered`. */
  shapes: z.array(Shape).optional(),
  /** The lines must come in the order of their shapes. */
  ordered: z.boolean().optional(),
  /** What may stand for each `{{name}}` of the shapes. Later steps and the answer use it as `{{step.name}}`. */
  values: z.record(z.string(), ValueCheck).optional(),
  /** Templates: a check may ask for a slot's value in the output. */
  contains: z.array(z.string()).optional(),
  lacks: z.array(z.string()).optional(),
  matches: z.string().optional(),
  /** JSON paths that must be there and hold something other than null or an empty string. */
  json_keys: z.array(z.string()).optional(),
});
export type Checks = z.infer<typeof Checks>;

export interface CountedShape {
  line: string;
  min: number;
  max: number;
}

export function countedShape(shape: Shape): CountedShape {
  if (typeof shape === 'string') return { line: shape, min: 1, max: 1 };
  return { line: shape.line, min: shape.min, max: shape.max ?? Infinity };
}

/** What a run leaves for the next one's checks to compare with. */
export const Seen = z.object({
  /** By `step.name`. */
  values: z.record(z.string(), z.array(z.string())),
  /** The branch that it took, from 0. */
  branch: z.number().nullable(),
});
export type Seen = z.infer<typeof Seen>;
