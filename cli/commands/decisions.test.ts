import { expect, test } from 'vitest';
import { command } from '../../e2e/support/command.ts';
import { meterJob } from '../../e2e/support/meter-job.ts';
import { routedDesk } from '../../e2e/support/routing.ts';

test('the commands give a run’s branch, or the line that no check accepted, and what was saved', async () => {
  const job = await meterJob(routedDesk());
  await job.start();
  const quiet = await job.fire('');
  await job.fire('total 21\nLEAK in the cellar');

  const listed = command(job, 'decisions').stdout;
  expect(listed).toMatch(/handed over +No check accepted: LEAK in the cellar/);
  expect(listed).toMatch(/answered +Branch 1: stays silent/);
  expect(command(job, 'why', quiet.decision.id).stdout).toContain('\nBranch 1: stays silent\n');
  expect(command(job, 'why').stdout).toMatch(
    /No check accepted: LEAK in the cellar\nRun: handed over\..*does not count as a failure/,
  );
  expect(command(job, 'reflexes').stdout).toMatch(
    /RUNS +NO MODEL +HANDED OVER +TOKENS SAVED\n.* 2 +1 +1 +1,000\n/,
  );
  expect(command(job, 'reflex', 'checklist', 'task').stdout).toMatch(
    /\[ \] Plugin .*\n +\$ reflex-desk plugin install\n\[\.\] Routing/,
  );
});
