import { expect, expectAccessible, test } from './fixture.ts';

test('usage is ranked by the measure shown, and Back keeps the choices', async ({ app, page }) => {
  await app.open('/usage');
  await expect(page.getByRole('table', { name: 'Totals by job' })).toContainText('Not a job');
  await page.getByLabel('Split by').selectOption('skill');
  await page.getByRole('button', { name: /^Model calls/ }).click();
  await expect(page.getByRole('columnheader', { name: 'Share of model calls' })).toBeVisible();
  await expect(page.locator('.legend')).toContainText(/Other \(\d+\)/);
  await expectAccessible(page);

  await page.getByLabel('Model calls over time').click();
  await expect(page).toHaveURL(/episodes\?.*since=/);
  await expect(page.getByRole('list', { name: 'Timeline' })).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel('Split by')).toHaveValue('skill');
  await expect(page.getByRole('button', { name: /^Model calls/, pressed: true })).toBeVisible();
});
