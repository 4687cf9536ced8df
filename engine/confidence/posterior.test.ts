import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HIGHEST_GATE } from '../../shared/confidence.ts';
import { gateOf } from './gates.ts';
import { confidenceFrom, inheritedFrom, tallyOf, type Use } from './posterior.ts';

const confidenceOf = (...given: Parameters<typeof tallyOf>) => confidenceFrom(tallyOf(...given));

const SUCCESS: Use = { outcome: 'success', confirmed: true };
const FAILURE: Use = { outcome: 'failure' };
const UNKNOWN: Use = { outcome: 'unknown' };
const times = (count: number, use: Use): Use[] => Array.from({ length: count }, () => use);
const anyUses = fc.array(fc.constantFrom(SUCCESS, FAILURE, UNKNOWN), { maxLength: 60 });

test('with no judged use there is no confidence', () => {
  expect(confidenceOf([])).toBeNull();
  expect(confidenceOf([UNKNOWN, UNKNOWN])).toBeNull();
});

test('five successes verify a skill and ten let a reflex go live', () => {
  expect(gateOf([], 0.65).successes_needed).toBe(5);
  expect(gateOf([], 0.8).successes_needed).toBe(10);
  expect(gateOf(times(5, SUCCESS), 0.65).open).toBe(true);
});

test('clean successes alone open no gate', () => {
  const gate = gateOf(times(50, { outcome: 'success' }), 0.65);
  expect(gate).toMatchObject({ open: false, successes_needed: 0, needs_confirmation: true });
});

test('recent failures weigh more than old ones', () => {
  const recent = confidenceOf([...times(10, SUCCESS), ...times(3, FAILURE)]);
  const old = confidenceOf([...times(3, FAILURE), ...times(10, SUCCESS)]);
  expect(recent?.score).toBeLessThan(old?.score ?? 0);
});

test('a new version leans towards its parent but has to earn its gate', () => {
  const prior = inheritedFrom(tallyOf(times(100, SUCCESS)));
  expect(confidenceOf([], prior)?.score).toBeCloseTo(0.75);
  expect(gateOf([SUCCESS], 0.65, prior).open).toBe(false);
});

test('a success never lowers the score, a failure never raises it, and the interval holds it', () => {
  fc.assert(
    fc.property(anyUses, (earlier) => {
      const uses = [SUCCESS, ...earlier];
      const { score, low, high } = confidenceOf(uses) ?? expect.unreachable();
      expect(confidenceOf([...uses, SUCCESS])?.score).toBeGreaterThanOrEqual(score);
      expect(confidenceOf([...uses, FAILURE])?.score).toBeLessThanOrEqual(score);
      expect(confidenceOf([...uses, UNKNOWN])?.score).toBe(score);
      expect(0 < low && low < score && score < high && high < 1).toBe(true);
    }),
  );
});

test('a shut gate opens after exactly the successes that it asks for', () => {
  fc.assert(
    fc.property(anyUses, fc.constantFrom(0.5, 0.8, HIGHEST_GATE), (earlier, threshold) => {
      const uses = [SUCCESS, ...earlier, FAILURE];
      const needed = gateOf(uses, threshold).successes_needed;
      expect(gateOf([...uses, ...times(needed, SUCCESS)], threshold).open).toBe(true);
      if (needed > 0) expect(gateOf([...uses, ...times(needed - 1, SUCCESS)], threshold).open).toBe(false);
    }),
    { numRuns: 30 },
  );
});
