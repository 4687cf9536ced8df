import { expect, test } from 'vitest';
import { releasedDesk } from '../../e2e/support/released-desk.ts';
import { takeInVerdicts } from './retuning.ts';
import { lessonsOf, weightsReport } from './weights.ts';

test("the first release's verdicts still count, and still retune the weights", () => {
  const desk = releasedDesk().open();
  expect(lessonsOf(desk).at(-1)?.findings).toEqual({
    strengths: { thanks: 1, clean_run: 1 },
    status: 'judged',
  });
  takeInVerdicts(desk);
  const { verdicts, agreed_after, signals } = weightsReport(desk);
  expect([verdicts, agreed_after]).toEqual([5, 5]);
  const cleanRun = signals.find(({ code }) => code === 'clean_run');
  expect(cleanRun?.weight).toBeGreaterThan(cleanRun?.default_weight ?? 1);
});
