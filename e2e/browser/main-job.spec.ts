import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { links } from '../../shared/links.ts';
import { commandJson } from '../support/command.ts';
import { fingerprint } from '../support/files.ts';
import { ran, reply, StateWriter, tool, user } from '../support/state-writer.ts';
import { type App, expect, expectAccessible, test } from './fixture.ts';

const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
const read = (app: App, path: string): string => readFileSync(join(app.home, path), 'utf8');

async function giveReason(page: Page, reason: string): Promise<void> {
  await page.getByRole('dialog').getByLabel('Reason').fill(reason);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('looking writes nothing in the home, and a finished turn appears with no reload', async ({
  app,
  page,
}) => {
  const before = fingerprint(app.home);
  await app.open('/inbox');
  await page.getByRole('link', { name: /^morning-brief/ }).click();
  await expect(page.getByRole('region', { name: 'Steps' })).toBeVisible();
  await app.open('/skills');
  const row = page.getByRole('row', { name: /book-train/ });
  await expect(row).toContainText('never');
  expect(fingerprint(app.home)).toEqual(before);

  const hermes = new StateWriter(app.home);
  const loaded = tool('skill_view', { name: 'book-train' }, { success: true, name: 'book-train' });
  hermes.session('late', [
    user('Un billet pour Lyon'),
    ...loaded,
    ...ran('bin/rail Lyon'),
    reply('Réservé.'),
  ]);
  await row.getByRole('link', { name: '1', exact: true }).first().click();
  await expect(page.getByText('Un billet pour Lyon').first()).toBeVisible();
  hermes.db.close();
});

test('a reflex is approved, edited into a second version and rolled back, and all of it survives a restart', async ({
  app,
  page,
}) => {
  test.slow();
  const file = 'skills/reflexes/reflex-hours/reflexes/hours.yaml';
  const history = fingerprint(app.home)['state.db'];
  await app.open('/inbox');
  await page.getByRole('link', { name: /^add-vendor/ }).click();
  await expect(page.getByRole('region', { name: 'Steps' })).toBeVisible();
  await button(page, 'Reject').click();
  await giveReason(page, 'Vendors need a human');
  await page.getByRole('link', { name: /^hours/ }).click();
  await expect(page.getByRole('heading', { name: 'hours', exact: true })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Steps' })).toBeVisible();
  await page.getByRole('textbox', { name: 'Folder' }).fill(app.work);
  await button(page, 'Use folder').click();
  await button(page, 'Save edits').click();
  await button(page, 'Approve').click();
  await expect(page.getByText('Approved hours.')).toBeVisible();
  const first = read(app, file);

  await app.open(links.reflex('hours'));
  await button(page, 'Dry-run').click();
  await button(page, 'Run in sandbox').click();
  await expect(page.getByRole('dialog').getByText('data/hours.csv', { exact: true })).toBeVisible();
  await button(page, 'Close').first().click();
  await button(page, 'Edit').click();
  await page.getByText('name: hours').last().click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText('# Second thoughts');
  await button(page, 'Save edits').click();
  await button(page, 'Approve').click();
  await expect.poll(() => read(app, file)).toContain('# Second thoughts');

  await app.open(links.reflex('hours'));
  await page.getByRole('tab', { name: /^History/ }).click();
  await button(page, 'Roll back to version 1').click();
  await giveReason(page, 'The first was right');
  expect(read(app, file)).toBe(first);

  await app.quit();
  await app.open(links.reflex('hours'));
  await expect(page.getByText(/^3, approved by .+ on /)).toBeVisible();
  await app.open('/audit');
  for (const name of ['Vendors need a human', 'The first was right', 'Your edit'])
    await expect(page.getByRole('cell', { name }).first()).toBeVisible();
  expect(commandJson(app, 'reflexes')).toMatchObject([{ name: 'hours', state: 'shadow' }]);
  expect(fingerprint(app.home)['state.db']).toBe(history);
});

test('a skill edited on disk is a new version with its diff, and is undone', async ({ app, page }) => {
  const file = 'skills/finance/send-invoice/SKILL.md';
  const first = read(app, file);
  await app.open(links.skill('send-invoice'));
  await page.getByRole('tab', { name: /^History/ }).click();
  await expect(page.getByRole('button', { name: /^Version 1/ })).toBeVisible();
  appendFileSync(join(app.home, file), 'Copy the accountant.\n');
  await expect(page.locator('.view-lines').filter({ hasText: 'accountant' })).toBeVisible();
  await button(page, 'Roll back to version 1').click();
  await expectAccessible(page);
  await giveReason(page, 'Not wanted');
  expect(read(app, file)).toBe(first);
});
