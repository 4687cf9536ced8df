import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_WEIGHTS, weigh } from './judge.ts';
import { agreement, type Lesson, learnWeights } from './learning.ts';
import { misclassificationAlerts } from './misclassification.ts';

function lesson(code: string, outcome: Lesson['outcome'], skill: string, seq = 0): Lesson {
  const findings = { strengths: { [code]: 1 }, status: 'judged' as const };
  return { seq, episode_id: `e${seq}`, at: '', outcome, signals_said: 'failure', findings, skills: [skill] };
}

const overruled = (skills: string): Lesson[] =>
  skills.split('').map((skill, n) => lesson('hidden_error', 'success', skill, n));

test('a signal that is overruled across skills loses weight, until the outcomes agree', () => {
  const lessons = overruled('abcdefgh');
  const weights = learnWeights(lessons);
  expect([agreement(lessons, DEFAULT_WEIGHTS), agreement(lessons, weights)]).toEqual([0, 8]);
  expect(weights.correction).toBe(DEFAULT_WEIGHTS.correction);
});

test('the same verdicts on one skill move the weight less', () => {
  expect(learnWeights(overruled('aaaaaa')).hidden_error).toBeLessThan(
    learnWeights(overruled('abcdef')).hidden_error ?? 0,
  );
});

test('no verdicts can turn a signal to the other side', () => {
  const any = fc.tuple(
    fc.constantFrom(...Object.keys(DEFAULT_WEIGHTS)),
    fc.constantFrom('success', 'failure'),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(any, { maxLength: 60 }), (given) => {
      const weights = learnWeights(given.map((each) => lesson(...each)));
      for (const [code, usual] of Object.entries(DEFAULT_WEIGHTS))
        expect((weights[code] ?? Number.NaN) * usual >= 0).toBe(true);
    }),
  );
});

test('no verdicts turn a failure into unknown, and two cannot turn it into anything', () => {
  const codes = fc.subarray(Object.keys(DEFAULT_WEIGHTS), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(codes, fc.integer({ min: 1, max: 8 }), (seen, verdicts) => {
      const like = overruled('abcdefgh'.slice(0, verdicts));
      const strengths = Object.fromEntries(seen.map((code) => [code, 1]));
      const lessons = like.map((each) => ({ ...each, findings: { ...each.findings, strengths } }));
      const { findings } = lessons[0] as Lesson;
      fc.pre(weigh(findings, DEFAULT_WEIGHTS).outcome === 'failure');
      const allowed = verdicts < 3 ? ['failure'] : ['failure', 'success'];
      expect(allowed).toContain(weigh(findings, learnWeights(lessons)).outcome);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('five overruled in a row raise an alert for the skill or the signal, and an agreement ends the run', () => {
  const subjects = (lessons: Lesson[]): string[] =>
    misclassificationAlerts(lessons).map(({ subject }) => subject);
  expect(subjects(overruled('aaaa'))).toEqual([]);
  expect(subjects(overruled('aaaaa'))).toEqual(['a', 'hidden_error']);
  expect(subjects(overruled('abcde'))).toEqual(['hidden_error']);
  expect(
    subjects([...overruled('aaa'), lesson('hidden_error', 'failure', 'a'), ...overruled('aaa')]),
  ).toEqual([]);
});
