import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { put, skillText } from '../support/files.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('unused skills are archived together and brought back; the list holds up in a narrow window', async ({
  app,
  page,
}) => {
  for (const name of ['spare-one', 'spare-two'])
    put(app.home, `skills/${name}/SKILL.md`, skillText(name, 'See references/gone.md.'));
  await page.setViewportSize({ width: 1024, height: 700 });
  await app.open('/skills');
  await expect(page.getByText(/Skills add ≈[\d,]+ tokens to every prompt\. \d+% of that/)).toBeVisible();

  const failing = page.getByRole('row', { name: /deploy-site/ });
  await failing
    .getByRole('link', { name: 'deploy-site' })
    .evaluate((link) => link.append('-at-length'.repeat(9)));
  await expect(failing.getByText('failing')).toBeInViewport({ ratio: 1 });
  await page.getByRole('radio', { name: '7 days' }).click();
  await expect(page.getByRole('row', { name: /send-invoice/ }).locator('time')).toBeVisible();

  for (const view of [/^Near-duplicates/, /^Warnings/]) {
    await page.getByRole('radio', { name: view }).click();
    await expect(page.getByText(/spare-one/).first()).toBeVisible();
    await expectAccessible(page);
  }
  await page.getByRole('radio', { name: /^Unused/ }).click();
  await page.getByRole('searchbox', { name: 'Filter' }).fill('spare-');
  await page.getByRole('checkbox', { name: 'Select all' }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Archive…' }).click();
  await expect(page.getByRole('table', { name: 'Skills in this proposal' }).getByRole('row')).toHaveCount(3);
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect.poll(() => existsSync(join(app.home, 'skills/.archive/spare-two'))).toBe(true);
  await page.getByRole('button', { name: 'Undo' }).first().click();
  await expect.poll(() => existsSync(join(app.home, 'skills/spare-two/SKILL.md'))).toBe(true);
});
