import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR, uses } from '../../e2e/support/uses.ts';
import { failingOf } from './failing.ts';
import { currentTally, type KeptVersion, lineageOf, versionRecordsOf } from './lineage.ts';
import { tallyOf } from './posterior.ts';

const kept = (version: number, hour: number, text: string, snapshot = text): KeptVersion => ({
  version,
  at: hour * HOUR,
  snapshot,
  bytes: snapshot,
  text_hashes: [text],
});
const counts = (...args: Parameters<typeof lineageOf>) =>
  versionRecordsOf(lineageOf(...args)).map((v) => `${v.label} ${v.success_count}/${v.failure_count}`);
const BROKEN_BY_EDIT = uses(['SSSSSS'], ['FFF', { text_hash: 'b' }]);

test('a version that was gone before the desk arrived is recovered from its uses', () => {
  expect(counts(BROKEN_BY_EDIT, [kept(1, 99, 'b')])).toEqual(['recovered 1 6/0', 'v1 0/3']);
  expect(failingOf(lineageOf(BROKEN_BY_EDIT, [kept(1, 99, 'b')]), 'use')).toMatch(
    /3 of its last 6 uses, since the edit/,
  );
});

test("a version dates from the agent's edit, where history shows one", () => {
  expect(lineageOf(BROKEN_BY_EDIT, [kept(1, 99, 'b')], [2 * HOUR, 6.5 * HOUR]).current?.since).toBe(
    6.5 * HOUR,
  );
});

test('restored bytes regain their own record, and are no longer failing', () => {
  const lineage = lineageOf(BROKEN_BY_EDIT, [kept(1, 0, 'a'), kept(2, 6.5, 'b'), kept(3, 20, 'a')]);
  expect(currentTally(lineage)).toEqual(tallyOf(uses(['SSSSSS'])));
  expect(failingOf(lineage, 'use')).toBeNull();
});

test('a recovered text that is brought back regains its record, and keeps its place in time', () => {
  const versions = [kept(1, 10, 'b'), kept(2, 20, 'a')];
  expect(counts(BROKEN_BY_EDIT, versions)).toEqual(['recovered 1 6/0', 'v1 0/3', 'v2 0/0']);
  expect(currentTally(lineageOf(BROKEN_BY_EDIT, versions))).toEqual(tallyOf(uses(['SSSSSS'])));
});

test('an edit that nobody has tried does not clear a failing skill', () => {
  const lineage = lineageOf(BROKEN_BY_EDIT, [kept(1, 10, 'b'), kept(2, 20, 'c')]);
  expect(failingOf(lineage, 'use')).toMatch(/untried since it was changed/);
});

test('versions that differ only in a script are told apart by time', () => {
  expect(counts(uses(['SSFF']), [kept(1, 0, 'a', 'one'), kept(2, 2.5, 'a', 'two')])).toEqual([
    'v1 2/0',
    'v2 0/2',
  ]);
});

test('a use that shows no text counts for the version in force', () => {
  const history = uses(['S'], ['S', { text_hash: null }], ['F', { text_hash: null }]);
  expect(counts(history, [kept(1, 0, 'a'), kept(2, 2.5, 'b')])).toEqual(['v1 2/0', 'v2 0/1']);
});

test.each([
  ['SSSSSF', false],
  ['SSFSFS', true],
  ['FFFSSS', false],
  ['F', false],
  ['SF', false],
  ['FF', true],
  ['???', false],
])('outcomes %s mean failing: %s', (outcomes, failing) => {
  expect(failingOf(lineageOf(uses([outcomes]), []), 'use') !== null).toBe(failing);
});

test('going on with failed work, in the same minutes, is one failure', () => {
  const chat = { session_id: 'chat', at: 1 };
  expect(failingOf(lineageOf(uses(['F', chat], ['F', { ...chat, carried: true }]), []), 'use')).toBeNull();
});

test('every use counts for exactly one version, and exactly one is current', () => {
  const run = fc.tuple(
    fc.constantFrom('S', 'FF', '?S'),
    fc.record({ text_hash: fc.constantFrom('a', 'b', 'c', null) }),
  );
  fc.assert(
    fc.property(fc.array(run, { minLength: 1 }), fc.array(fc.constantFrom('a', 'b', 'd')), (runs, texts) => {
      const history = uses(...runs);
      const versions = versionRecordsOf(
        lineageOf(
          history,
          texts.map((text, n) => kept(n + 1, n * 3, text)),
        ),
      );
      const total = versions.reduce((sum, v) => sum + v.success_count + v.failure_count + v.unknown_count, 0);
      expect(total).toBe(history.length);
      expect(versions.filter((version) => version.current)).toHaveLength(1);
    }),
  );
});
