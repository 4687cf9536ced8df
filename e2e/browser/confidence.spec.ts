import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, test } from './fixture.ts';

test('the overview leads from a failing skill to the edit that broke it', async ({ app, page }) => {
  await app.open('/');
  await expect(page.getByText(/has failed \d of its last 6 uses, since the edit of/)).toBeVisible();

  await page.getByRole('link', { name: /^deploy-site has failed/ }).click();
  await expect(page.getByLabel('Confidence over time')).toContainText('v1');
  await expect(page.getByText('likely its instructions').first()).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'See the last edit' }).click();
  await expect(page.getByRole('dialog')).toContainText('--target edge');
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: 'Propose as a patch' }).first().click();
  await expect(page).toHaveURL(/#\/inbox\/\w+/);
  await expect(page.getByText('Known failures').first()).toBeVisible();
});

test('the skills table filters, exports, opens by keyboard and follows the disk', async ({ app, page }) => {
  await app.open('/skills');
  const row = page.getByRole('row', { name: /send-invoice/ });
  await expect(row).toContainText('verified');
  await expectAccessible(page);
  appendFileSync(join(app.home, 'skills/finance/send-invoice/SKILL.md'), '\nCopy the accountant.\n');
  await expect(row).toContainText('documentation');

  const saved = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export CSV' }).click();
  expect(readFileSync(await (await saved).path(), 'utf8')).toContain('\nsend-invoice,documentation,');

  await page.getByRole('searchbox', { name: 'Filter' }).fill('failing');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row')).toHaveCount(3);
  for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('bank-sync');
  await page.getByRole('button', { name: 'Reliability card' }).click();
  await expect(page.getByRole('dialog')).toContainText('Sign-in refused');
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: /^Failures/ }).click();
  await expect(page).toHaveURL(/episodes\?skill=bank-sync&outcome=failure/);
});

test('a gate can be moved', async ({ app, page }) => {
  await app.open('/settings/gates');
  await page.getByRole('combobox', { name: 'Verified skill' }).selectOption('0.95');
  await expect(page.getByRole('combobox', { name: 'Verified skill' })).toHaveValue('0.95');
  await app.open('/skills');
  await expect(page.getByRole('row', { name: /send-invoice/ })).toContainText('documentation');
});

test('a point of the confidence chart opens its episode', async ({ app, page }) => {
  await app.open('/skills/deploy-site');
  await page.getByLabel('Confidence over time').click();
  await expect(page.getByRole('list', { name: 'Timeline' })).toContainText('bin/site');
});

test('a reliability card can be copied', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open('/skills/bank-sync');
  await page.getByRole('button', { name: 'Reliability card' }).click();
  await page.getByRole('button', { name: 'Copy' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate('navigator.clipboard.readText()')).toContain('Sign-in refused');
});
