import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearMatches } from '../../e2e/support/near-matches.ts';
import { DIAGNOSTIC, ERROR_LINES, errorLinesIn, isErrorLine, lastLinesOf, linesOf } from './error-text.ts';

test.each([...ERROR_LINES, DIAGNOSTIC])('the cues find every line that matches %s', (pattern) => {
  const lines = nearMatches(pattern, 300).flatMap(linesOf).filter(isErrorLine);
  expect(lines.length).toBeGreaterThan(20);
  expect(lines.filter((line) => !errorLinesIn(`begun\n${line}\nended`).includes(line))).toEqual([]);
});

test("an output's last lines are those that splitting it gives", () => {
  const output = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r', 'b'.repeat(2500)), maxLength: 12 });
  fc.assert(
    fc.property(output, (text) => {
      expect(lastLinesOf(text, 3)).toEqual(linesOf(text).slice(-3));
    }),
  );
});
