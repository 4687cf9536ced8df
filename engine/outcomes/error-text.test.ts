import { expect, test } from 'vitest';
import { nearMatches } from '../../e2e/support/near-matches.ts';
import { DIAGNOSTIC, ERROR_LINES, errorLinesIn, isErrorLine, linesOf } from './error-text.ts';

test.each([...ERROR_LINES, DIAGNOSTIC])('the cues find every line that matches %s', (pattern) => {
  const lines = nearMatches(pattern, 300).flatMap(linesOf).filter(isErrorLine);
  expect(lines.length).toBeGreaterThan(20);
  expect(lines.filter((line) => !errorLinesIn(`begun\n${line}\nended`).includes(line))).toEqual([]);
});
