import { expect, test } from 'vitest';
import { sh } from '../../e2e/support/episode.ts';
import { meterJob } from '../../e2e/support/meter-job.ts';
import { routedDesk } from '../../e2e/support/routing.ts';

/** Each of the job's past runs took two model calls and 1,000 tokens. */
const ROUTINE = { calls: 2, tokens: 1000 };
const DIGGING = Array.from({ length: 8 }, (_, n) => sh(`cat log.${n}`));

test('a job’s run with no model saves all that the model used to spend on one', async () => {
  const job = await meterJob(routedDesk());
  await job.start();
  for (const meter of ['total 21', '']) {
    const { decision } = await job.fire(meter);
    expect(decision).toMatchObject({ model_calls: 0, run: { saved: ROUTINE } });
  }
  expect(await job.api.routing.reflexes()).toMatchObject([
    { runs: 2, answered_runs: 2, handed_over_runs: 0, calls_saved: 4, tokens_saved: 2000 },
  ]);
});

test('what the model spends on news is neither a saving nor a loss', async () => {
  const job = await meterJob(routedDesk());
  await job.start();
  await job.fire('total 21');
  expect((await job.fire('LEAK', { steps: DIGGING })).decision.run?.saved).toBeNull();
  expect(await job.api.routing.savings({})).toMatchObject({
    ...ROUTINE,
    runs: 2,
    answered_runs: 1,
    handed_over_runs: 1,
  });
});

test('a dear run that the reflex would have handed over does not raise the baseline', async () => {
  const job = await meterJob(routedDesk(), undefined, undefined, (n) =>
    n === 10
      ? { steps: [sh('cat meter', 'LEAK')], tokens: 90_000 }
      : { steps: [sh('cat meter')], reply: '[SILENT]' },
  );
  await job.fire('', { steps: [sh('cat meter', 'FLOOD')], tokens: 90_000 });
  await job.start();
  expect((await job.fire('')).decision.run?.saved).toMatchObject(ROUTINE);
});

test('a run that is reported as wrong was not served, and saved nothing', async () => {
  const job = await meterJob(routedDesk());
  await job.start();
  await job.fire('total 21');
  await job.fire('total 22');
  await job.api.routing.reportWrong({ reason: 'The meter is stuck' });
  expect(await job.api.routing.reflexes()).toMatchObject([{ runs: 2, answered_runs: 1, tokens_saved: 1000 }]);
  expect(await job.api.routing.savings({})).toMatchObject({ runs: 2, answered_runs: 1, tokens: 1000 });
});
