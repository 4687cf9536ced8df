import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { links } from '../../shared/links.ts';
import { commandJson } from '../support/command.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('a candidate is given a folder, tried, dry-run and edited with help', async ({ page, app }) => {
  const invoice = commandJson<{ id: string; skill: string }[]>(app, 'candidates').find(
    ({ skill }) => skill === 'send-invoice',
  );
  const invoices = (): string => readFileSync(join(app.work, 'data/invoices.csv'), 'utf8');
  const before = invoices();
  await app.open(links.proposal(invoice?.id ?? ''));
  await page.getByRole('textbox', { name: 'Folder' }).fill(app.work);
  await page.getByRole('button', { name: 'Use folder' }).click();
  await expect(page.getByRole('button', { name: 'bin/books', exact: true })).toBeVisible();

  await page.getByLabel('Try a request').fill("don't send Dune Coffee an invoice for 300");
  await expect(page.getByText('It would not fire.')).toBeVisible();
  await page.getByLabel('Try a request').fill('send Dune Coffee an invoice for 300');
  await page.getByRole('button', { name: 'Dry-run' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Run in sandbox' }).click();
  await expect(dialog.getByText('queued INV-1001 for delivery')).toBeVisible();
  await expect(dialog.getByText('INV-1001,C-104,300,open')).toBeVisible();
  await expectAccessible(page);
  expect(invoices()).toBe(before);
  await dialog.getByRole('button', { name: 'Close' }).click();

  await page.getByText('format: 1').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('descr');
  await expect(page.locator('.suggest-widget')).toContainText('description');
  await page.keyboard.press('Enter');
  await page.keyboard.type('5');
  await expect(page.locator('.squiggly-error').first()).toBeVisible();
  await expect(page.getByText('"description" must be text').first()).toBeVisible();
});
