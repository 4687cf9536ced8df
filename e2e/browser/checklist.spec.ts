import type { Locator } from '@playwright/test';
import { links } from '../../shared/links.ts';
import { recordCheck } from '../support/checked-plugin.ts';
import { logTime } from '../support/routing.ts';
import { expect, expectAccessible, prepare, test } from './fixture.ts';

test.use({ recorded: '' });

test('the checklist’s buttons lead from a mined candidate to a live reflex', async ({ app, page }) => {
  test.slow();
  let candidate = '';
  await prepare(app, async ({ api, remember }) => {
    await remember(30);
    const { episodes } = await api.outcomes.list({ filter: { outcome: 'confirmed' } });
    for (const { id } of episodes) await api.outcomes.verdict({ id, outcome: null });
    await api.app.refresh();
    candidate = (await api.candidates.list())[0]?.id ?? '';
  });
  const checklist = page.getByRole('region', { name: 'Checklist' });
  const line = (name: string): Locator => checklist.getByRole('listitem', { name, exact: true });
  const isNow = (name: string, state: string): Promise<void> =>
    expect(line(name).getByRole('img', { name: state })).toBeVisible();
  const press = (name: string): Promise<void> => checklist.getByRole('button', { name }).click();
  const dialog = page.getByRole('dialog');

  await app.open(links.proposal(candidate));
  await isNow('Folder', 'Done');
  await isNow('Shadow', 'Waiting');
  await expectAccessible(page);
  await press('Approve and go on');
  await expect(page).toHaveURL(/#\/reflexes\//);
  await isNow('Approval', 'Done');

  await press('Install…');
  await dialog.getByRole('button', { name: 'Install' }).click();
  await isNow('Plugin', 'Waiting');
  await prepare(app, async ({ desk }) => recordCheck(desk));
  await expect(line('Plugin')).toContainText('Restart Hermes');
  await press('Turn it on');
  await isNow('Routing', 'Waiting');
  await press('Read a run…');
  await expect(dialog).toContainText(/\.\/log\.sh (\w+)\s+logged \1/);
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'It was right' }).click();
  await isNow('A confirmed run', 'Done');
  await expect(line('Shadow').getByRole('button', { name: 'Go live now…' })).toBeVisible();

  await prepare(app, async ({ turn }) => {
    for (const client of ['Acme', 'Birch', 'Dune'])
      await turn(`log time for ${client}`, { model: logTime(client) });
  });
  await isNow('Plugin', 'Done');
  await isNow('Routing', 'Done');
  await isNow('Shadow', 'Done');
  await expectAccessible(page);
  await press('Make it live');
  await expect(checklist).toContainText('All done');
});
