import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { put } from '../support/files.ts';
import { expect, expectAccessible, test } from './fixture.ts';

async function confirm(page: Page, reason: string): Promise<void> {
  await page.getByLabel('Reason').fill(reason);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('an edit on disk appears with its diff, is rolled back, and is in the log after a restart', async ({
  app,
  page,
}) => {
  put(app.home, 'memories/MEMORY.md', 'Lives in Leeds.');
  await app.open('/audit?tab=memory');
  await expect(page.getByRole('button', { name: /^Version 1/ })).toBeVisible();
  put(app.home, 'memories/MEMORY.md', 'Lives in <b>York</b>.');
  await expect(page.locator('.view-lines').filter({ hasText: '<b>York</b>' })).toBeVisible();
  await page.getByRole('button', { name: 'Roll back to version 1' }).click();
  await confirm(page, 'She has not moved');
  expect(readFileSync(join(app.home, 'memories/MEMORY.md'), 'utf8')).toBe('Lives in Leeds.');

  await app.quit();
  await app.open('/audit');
  await page.getByRole('button', { name: 'Verify' }).click();
  await expect(page.getByText('The chain is whole')).toBeVisible();
  await expectAccessible(page);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'CSV' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain(
    'rollback,MEMORY.md,She has not moved',
  );
  await page.getByRole('cell', { name: 'She has not moved' }).click();
  await expect(page.getByRole('dialog').locator('.view-lines').filter({ hasText: 'Leeds' })).toBeVisible();
});

test('skills deleted while the desk was closed are restored together', async ({ app, page }) => {
  await app.open('/audit?tab=versions');
  await expect(page.getByRole('tab', { name: /^Versions \d\d/ })).toBeVisible();
  await app.quit();
  rmSync(join(app.home, 'skills/crm'), { recursive: true });
  await app.open('/audit?tab=deleted');
  await page.getByRole('button', { name: /^Undo all 2 changes/ }).click();
  await confirm(page, 'Still needed');
  await expect(page.getByText('Nothing is deleted')).toBeVisible();
  expect(existsSync(join(app.home, 'skills/crm/add-vendor/SKILL.md'))).toBe(true);
});
