import { links } from '../../shared/links.ts';
import { commandJson } from '../support/command.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('the operator marks a sender as their own, and the command line agrees', async ({ app, page }) => {
  await app.open(links.settings('people'));
  const mark = page.getByRole('switch', { name: /telegram is me/ });
  await mark.click();
  await expect(mark).toBeChecked();
  await expectAccessible(page);
  expect(commandJson(app, 'people')).toContainEqual(
    expect.objectContaining({ platform: 'telegram', person: 'owner' }),
  );
});

test('the operator is told how many episodes would be forgotten, and then they are gone', async ({
  app,
  page,
}) => {
  const before = () => commandJson<{ episodes: number }>(app, 'forget', '--before', '2026-11-01').episodes;
  expect(before()).toBeGreaterThan(0);
  await app.open(links.settings('history'));
  await page.getByLabel('Forget before').fill('2026-11-02');
  await page.getByRole('button', { name: 'Forget…' }).first().click();
  await expect(page.getByRole('dialog')).toContainText(/will erase \d+ episodes/);
  await expectAccessible(page);
  await page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
  await expect(page.getByText(/Forgot \d+ episodes/)).toBeVisible();
  expect(before()).toBe(0);
});

test('a backup is made in Settings, and going back to it undoes a later verdict', async ({ app, page }) => {
  await app.open(links.settings('history'));
  await page.getByRole('button', { name: 'Back up now' }).click();
  await expect(page.getByText('Backed up')).toBeVisible();
  const latest = () => commandJson<{ id: string; judged_by: string }[]>(app, 'episodes', '--limit', '1')[0];
  const newest = page.getByRole('row', { name: /verdicts/ }).first();
  await newest.getByRole('button', { name: 'Restore…' }).click();
  expect(commandJson(app, 'verdict', latest()?.id ?? '', 'failure')).toMatchObject({ judged_by: 'operator' });
  await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click();
  await expect(page.getByText(/^Restored the backup/)).toBeVisible();
  expect(latest()?.judged_by).toBe('signals');
});
