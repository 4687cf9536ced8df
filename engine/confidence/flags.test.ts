import { expect, test } from 'vitest';
import { uses } from '../../e2e/support/uses.ts';
import { DAY_MS } from '../../shared/time.ts';
import { NO_FIGURES } from './figures.ts';
import { claimedRate, type FlagFacts, flagsOf } from './flags.ts';
import { countsOf } from './use.ts';

const NOW = new Date('2026-06-01T00:00:00Z');
const daysAgo = (days: number) => new Date(NOW.getTime() - days * DAY_MS).toISOString();

function flags(outcomes: string, rest: Partial<FlagFacts> = {}): string[] {
  const usual = {
    last_used_at: daysAgo(1),
    usual_gap_ms: DAY_MS,
    skill_bytes: 900,
    frontmatter: {},
    typical_tokens: 1000,
  };
  return flagsOf(
    {
      figures: { ...NO_FIGURES, ...countsOf(uses([outcomes])), use_count: outcomes.length, avg_tokens: 1000 },
      ...usual,
      ...rest,
    },
    NOW,
  ).map((flag) => flag.code);
}

test('a skill is stale after a month, unless it is only ever used that seldom', () => {
  expect(flags('', { last_used_at: null })).toEqual(['never_used']);
  expect(flags('SSS', { last_used_at: daysAgo(31) })).toEqual(['stale']);
  expect(flags('SSS', { last_used_at: daysAgo(31), usual_gap_ms: 30 * DAY_MS })).toEqual([]);
});

test('a skill is heavy by its text, or by what its uses take', () => {
  expect(flags('SSS', { skill_bytes: 30_000 })).toEqual(['heavy']);
  expect(flags('SSS', { typical_tokens: 300 })).toEqual(['heavy']);
});

test('a claimed rate is flagged only when the record speaks against it, or is empty', () => {
  const frontmatter = { success_rate: 0.95 };
  expect(flags('SFSFSF', { frontmatter })).toEqual(['overclaimed']);
  expect(flags('??', { frontmatter })).toEqual(['overclaimed']);
  expect(flags(`${'S'.repeat(19)}F`, { frontmatter })).toEqual([]);
});

test.each([0.95, 95, '95%', '~95 %', '19/20'])('a claim may be written as %s', (value) => {
  expect(claimedRate({ metadata: { hermes: { 'success-rate': value } } })).toBe(0.95);
});
