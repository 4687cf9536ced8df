import fc from 'fast-check';
import { expect, test } from 'vitest';
import { uses } from '../../e2e/support/uses.ts';
import { driftOf } from './drift.ts';
import { failingOf } from './failing.ts';
import { lineageOf } from './lineage.ts';
import type { RecordedUse } from './use.ts';

function drift(history: RecordedUse[], routine: (index: number) => string = () => 'build → ship') {
  const lineage = lineageOf(history, []);
  const routines = new Map(history.map((use, index) => [use.episode_id, routine(index)]));
  return driftOf(lineage.placed, routines, failingOf(lineage, 'use') !== null);
}

test('a fall in success names the edit before it', () => {
  expect(drift(uses(['SSSSSSSS'], ['FFSF', { text_hash: 'b' }]))).toMatchObject({
    episode_id: 'episode_8',
    shifts: ['success fell from 8 of 8 to 1 of 4'],
    cause: expect.stringContaining('the edit of'),
  });
});

test('a rise in tokens names the change of model before it', () => {
  expect(drift(uses(['SSSSSS'], ['SSSS', { model: 'two', tokens: 3000 }]))).toMatchObject({
    shifts: ['tokens per use rose from 1,000 to 3,000'],
    cause: 'the change of model from one to two',
  });
});

test('different steps are drift even when every use succeeds', () => {
  expect(drift(uses(['SSSSSSSSSS']), (index) => (index < 6 ? 'build → ship' : 'ship'))).toMatchObject({
    shifts: ['steps changed from “build → ship” to “ship”'],
    cause: null,
  });
});

test('a skill that was always flaky, one that has recovered, and one that a reflex took over do not drift', () => {
  expect(drift(uses(['SFSSFFSFSFSFF']))).toBeNull();
  expect(drift(uses(['SSSSSSSSFFFFFSSSS']))).toBeNull();
  expect(drift(uses(['SSSSSS'], ['SSSSSS', { by_reflex: true, tokens: 10 }]))).toBeNull();
});

test('steady noise is seldom taken for drift', () => {
  const draw = fc.noBias(fc.integer({ min: 0, max: 999 }));
  const histories = fc.sample(fc.array(fc.tuple(draw, draw), { minLength: 40, maxLength: 40 }), 200);
  const alarms = histories.filter((draws) =>
    drift(
      uses(
        ...draws.map(([luck, size]): Parameters<typeof uses>[0] => [
          luck < 850 ? 'S' : 'F',
          { tokens: 500 + 3 * size },
        ]),
      ),
    ),
  );
  expect(alarms.length).toBeLessThan(6);
});
