import fc from 'fast-check';
import { expect, test } from 'vitest';
import { uses } from '../../e2e/support/uses.ts';
import { errorPattern } from '../outcomes/error-pattern.ts';
import type { Failure } from '../outcomes/failure.ts';
import { lineageOf } from './lineage.ts';
import { failureModesOf } from './modes.ts';

function error(message: string, worked_around = false): { failure: Failure } {
  return { failure: { message, pattern: errorPattern(message, ''), source: 'error', worked_around } };
}
const modes = (...runs: Parameters<typeof uses>) => failureModesOf(lineageOf(uses(...runs), []));

test.each([
  ['cannot open /srv/a/report-1.csv', 'cannot open C:\\Users\\b\\other.txt'],
  ['notes.md: No such file', 'docs/plan.txt: No such file'],
  ['job 7f3a9c21 died after 1.5 s', 'job be01d4aa died after 30 s'],
  ['GET https://api.example.test/v1/a?x=1 failed', 'GET https://api.example.test/v2/b failed'],
])('%s and %s are one mode', (one, other) => {
  expect(errorPattern(one, '')).toBe(errorPattern(other, ''));
});

test('HTTP statuses and missing modules keep modes apart; a name from the request does not', () => {
  expect(errorPattern('HTTP 401', '')).not.toBe(errorPattern('HTTP 503', ''));
  expect(errorPattern("No module named 'yaml'", '')).not.toBe(errorPattern("No module named 'toml'", ''));
  expect(errorPattern("no client 'Ada'", 'bill Ada')).toBe(errorPattern("no client 'Bo Li'", 'bill bo li'));
});

test('numbers and ids never split a mode', () => {
  const message = (n: number, id: string) => errorPattern(`row ${n} of ${id} was rejected`, '');
  fc.assert(fc.property(fc.nat(), fc.uuid(), (n, id) => message(n, id) === 'row <n> of <id> was rejected'));
});

test('an expired sign-in is the fault of the surroundings, even right after an edit', () => {
  const [mode] = modes(['SSSS'], ['FF', { text_hash: 'b', ...error('HTTP 401 Unauthorized') }]);
  expect(mode).toMatchObject({ name: 'Sign-in refused', fault: 'surroundings', count: 2 });
});

test("an unexplained error is the skill's fault only when it began with an edit", () => {
  expect(modes(['SSSS'], ['FF', error('no lane 4')])[0]?.fault).toBe('unclear');
  expect(modes(['SSSS'], ['FF', { text_hash: 'b', ...error('no lane 4') }])[0]?.fault).toBe('skill');
});

test('a mode points to the episode that got past it', () => {
  expect(
    modes(['F', error('no lane 4')], ['S', error('no lane 5', true)], ['F', error('no lane 6')]),
  ).toMatchObject([
    {
      summary: 'no lane 6',
      pattern: 'no lane <n>',
      count: 2,
      recovered_count: 1,
      recovery_episode: 'episode_1',
    },
  ]);
});

test("what fails now comes before last month's commonest error", () => {
  const found = modes(['FFFFFFFF', error('HTTP 401')], ['SSS'], ['FF', error('disk full')]);
  expect(found.map(({ summary }) => summary)).toEqual(['disk full', 'HTTP 401']);
});
