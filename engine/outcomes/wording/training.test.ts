import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chancesOf } from './models.ts';
import { CLASSES, SENTENCES, sectionsIn, trainOn } from './training.ts';

test('every sentence stands under a heading that teaches a class', () => {
  const known = Object.values(CLASSES).flatMap((classes) => Object.values(classes).flat());
  const sections = readdirSync(SENTENCES).flatMap((file) => sectionsIn(join(SENTENCES, file)));
  expect(sections.filter(({ heading, lines }) => lines.length > 0 && !known.includes(heading))).toEqual([]);
});

test('training gives the same weights each time', () => {
  expect(Buffer.from(trainOn('person').buffer).equals(Buffer.from(trainOn('person').buffer))).toBe(true);
});

test('any text gets chances that add up to 1', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 400 }), (text) => {
      expect(Object.values(chancesOf('agent', text)).reduce((a, b) => a + b)).toBeCloseTo(1);
    }),
    { seed: 1 },
  );
});
