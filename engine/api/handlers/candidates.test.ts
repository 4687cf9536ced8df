import { expect, it } from 'vitest';
import { testDesk } from '../../../e2e/support/desk.ts';

it('a window keeps the candidates that ran in it, with all their evidence', async () => {
  const { api } = testDesk('v0.19.0');
  await api.app.refresh();
  const recent = await api.candidates.list({ days: 7 });
  // Of 30 runs, the first two give its two counters nothing to be compared with.
  expect(recent.find(({ name }) => name === 'morning-brief')?.episodes).toHaveLength(28);
  expect(recent.map(({ name }) => name)).not.toContain('add-customer');
});
