import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { TrialRun } from '../../../shared/evaluation.ts';
import { resultOf } from '../evaluations.ts';
import { caseResult, evaluationFiguresOf } from '../figures.ts';
import { applyEdit } from './edits.ts';
import { beats, frontOf, keptBack } from './front.ts';

const run = (verdict: TrialRun['verdict'], tokens = 1000, duration_ms = 1000): TrialRun => ({
  verdict,
  tokens,
  duration_ms,
  reasons: [],
  steps: [],
  reply: '',
});
const figures = (passed: number, tokens: number, ms = 1000) =>
  evaluationFiguresOf([0, 1, 2, 3].map((at) => run(at < passed ? 'passed' : 'failed', tokens, ms)));

describe('figures', () => {
  it("give Wilson's interval, and leave out lost runs", () => {
    const runs = [...Array<TrialRun>(8).fill(run('passed')), run('failed'), run('failed'), run('lost', 0)];
    expect(evaluationFiguresOf(runs)).toMatchObject({
      pass_rate: 0.8,
      lost: 1,
      tokens: 1000,
      low: expect.closeTo(0.49, 2),
      high: expect.closeTo(0.943, 2),
    });
  });

  it('give the gate nothing while a case has no verdict', () => {
    const result = (...runs: TrialRun[]) => caseResult({ name: 'a', request: 'b', expect: {} }, [], runs);
    expect(resultOf([result(run('passed')), result(run('lost'))])).toBeNull();
    expect(resultOf([result(run('passed'), run('lost'))])).toMatchObject({ passed: 1, total: 1 });
  });

  it('give the gate nothing where lost runs would tip the rate, either way', () => {
    const VERDICTS = { p: 'passed', f: 'failed', l: 'lost' } as const;
    const of = (...cases: string[]) =>
      resultOf(
        cases.map((runs) =>
          caseResult(
            { name: runs, request: 'b', expect: {} },
            [],
            runs.split('').map((letter) => run(VERDICTS[letter as 'p'])),
          ),
        ),
      );
    expect(of('ppp', 'ppp', 'fll')).toBeNull();
    expect(of('pll', 'pll', 'ppp', 'ppp', 'fff')).toBeNull();
    expect(of('ppf', 'ppf', 'ppf', 'ppp', 'ppp')).toMatchObject({ passed: 12, total: 15 });
    expect(of('ppl', 'fff')).toMatchObject({ passed: 2, total: 5 });
  });
});

describe('the front', () => {
  it('keeps the best on each measure and drops the rest', () => {
    const all = [
      figures(4, 2000, 60_000),
      figures(3, 1000, 60_000),
      figures(2, 3000, 9000),
      figures(3, 2000, 60_000),
    ].map((each) => ({ figures: each }));
    expect(frontOf(all)).toEqual(all.slice(0, 3));
  });

  it('always holds a version with the highest pass rate', () => {
    const versions = fc.array(fc.tuple(fc.nat(4), fc.nat(5000), fc.nat(60_000)), { minLength: 1 });
    fc.assert(
      fc.property(versions, (each) => {
        const front = frontOf(each.map((one) => ({ figures: figures(...one) })));
        expect(front[0]?.figures.passed).toBe(Math.max(...each.map(([passed]) => passed)));
      }),
    );
  });

  it('counts neither noise nor failing more cheaply as a gain', () => {
    const gains = [figures(4, 1200), figures(3, 800), figures(3, 990, 900), figures(2, 100)].map((each) =>
      beats(each, figures(3, 1000)),
    );
    expect(gains).toEqual([true, true, false, false]);
    expect(beats(figures(0, 100), figures(0, 1000))).toBe(false);
  });

  it('keeps back a third of the cases, and never the only one that fails', () => {
    expect(keptBack([1, 2, 3, 4, 5, 6], (each) => each === 2)).toEqual([1, 5]);
  });
});

describe('an edit', () => {
  const current = '---\nname: a\ndescription: b\n---\n# Steps\nRun it.\n# Rules\nAsk first.\n';
  const applied = (find: string, replace: string) =>
    applyEdit(
      current,
      { summary: 'x', replacements: [{ find, replace }] },
      { current, protectedHeadings: ['Rules'] },
    );

  it('replaces its text literally', () => {
    expect(applied('Run it.', 'Run $& twice.')).toEqual({
      text: expect.stringContaining('\nRun $& twice.\n'),
    });
  });

  it.each([
    ['Ask first.', 'Go ahead.', 'protected section'],
    ['', 'Unless in a hurry.\n', 'protected section'],
    ['Run it.', 'x'.repeat(600), 'grows'],
    ['name: a', 'name: c', 'renames'],
    ['description: b\n', '', 'no description'],
    ['Walk', 'Run', '0 times'],
  ])('of %j is set aside', (find, replace, cause) => {
    expect(applied(find, replace)).toEqual({ fault: expect.stringContaining(cause) });
  });
});
