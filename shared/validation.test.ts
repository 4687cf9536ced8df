import { expect, test } from 'vitest';
import { z } from 'zod';
import { issuesInWords } from './validation.ts';

test.each<[z.ZodType, unknown, string]>([
  [z.string(), undefined, '"keep days" is missing.'],
  [z.int(), 1.5, '"keep days" must be a whole number.'],
  [z.number().positive(), 0, '"keep days" must be more than 0.'],
  [z.number().max(36_500), 1e6, '"keep days" must be at most 36,500.'],
  [z.string().min(1), '', '"keep days" cannot be empty.'],
  [z.array(z.string()).max(1), ['a', 'b'], '"keep days" must have at most 1 item.'],
  [z.enum(['a', 'b', 'c']), 'd', '"keep days" must be a, b or c.'],
  [
    z.discriminatedUnion('type', [z.object({ type: z.literal('a') }), z.object({ type: z.literal('b') })]),
    { type: 'c' },
    '"type" must be a or b.',
  ],
  [z.string().regex(/^a+$/), 'b', '"keep days" is not in a form that the desk reads.'],
  [z.string().regex(/^a+$/, 'Use only a'), 'b', 'keep days: Use only a.'],
])('bad input is named in plain words: %#', (schema, keep_days, words) => {
  const { error } = z
    .object({ filter: z.object({ keep_days: schema }) })
    .safeParse({ filter: { keep_days } });
  expect(issuesInWords(error?.issues ?? [])).toBe(words);
});
