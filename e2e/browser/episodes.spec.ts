import type { EpisodeRow } from '../../shared/contract/outcomes.ts';
import { command, commandJson } from '../support/command.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('one key overrules an outcome, which retunes the weights and reaches the commands', async ({
  app,
  page,
}) => {
  await app.open('/episodes?skill=deploy-site&outcome=failure');
  const outcome = page.getByRole('region', { name: 'Outcome' });
  await expect(outcome).toContainText('unknown deploy target');
  await expect(page.getByRole('list', { name: 'Timeline' })).toContainText('Evidence: error standing');
  await expectAccessible(page);

  await page.keyboard.press('s');
  await expect(outcome).toContainText('Confirmed · you');
  const judged = commandJson<EpisodeRow[]>(app, 'episodes', '--skill', 'deploy-site').filter(
    (row) => row.judged_by === 'operator',
  );
  expect(judged).toMatchObject([{ outcome: 'success', confirmed: true }]);
  await app.open('/settings/outcomes');
  await expect(page.getByText('0 of your 1')).toBeVisible();
  await expectAccessible(page);

  expect(commandJson(app, 'verdict', judged[0]?.id ?? '', 'clear')).toMatchObject({ outcome: 'failure' });
  expect(command(app, 'verdict', 'nothing', 'success')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no episode "nothing"'),
  });
});

test('search finds an episode by what a command printed, and it can be forgotten', async ({ app, page }) => {
  await app.open('/episodes');
  await page.getByRole('searchbox').pressSequentially('consent expired');
  const timeline = page.getByRole('list', { name: 'Timeline' });
  await expect(timeline).toContainText('consent expired');
  await expect(page.getByRole('searchbox')).toHaveValue('consent expired');
  const rows = page.getByRole('list', { name: 'Episodes' }).getByRole('listitem');
  const found = await rows.count();

  await page.getByRole('button', { name: 'Forget this episode' }).click();
  await page.getByRole('button', { name: 'Forget', exact: true }).click();
  await expect(rows).toHaveCount(found - 1);
  await expect(timeline).toContainText('consent expired');
});

test('scrolling the list reaches the oldest episode', async ({ app, page }) => {
  const all = commandJson<EpisodeRow[]>(app, 'episodes');
  await app.open('/episodes');
  const oldest = all.map(({ at }) => at).sort()[0];
  await page.locator('time').first().hover();
  await expect(async () => {
    await page.mouse.wheel(0, 20_000);
    await expect(page.locator(`time[datetime="${oldest}"]`)).toBeVisible({ timeout: 500 });
  }).toPass({ timeout: 20_000 });
});
