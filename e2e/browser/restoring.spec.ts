import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { putFile, skillText, stage } from '../support/staged-files.ts';
import { expect, expectAccessible, prepare, test } from './fixture.ts';

test.use({ recorded: 'v0.10.0' });

test('a mass change tells archived files from deleted ones, and a restore names what has no copy', async ({
  app,
  page,
}) => {
  putFile(app.home, 'skills/backup-files/.env', 'KEY=1');
  await prepare(app, async ({ api }) => {
    await api.app.refresh();
    mkdirSync(join(app.home, 'skills/.archive'));
    for (const name of ['bank-sync', 'log-expense', 'vat-estimate'])
      renameSync(join(app.home, 'skills/finance', name), join(app.home, 'skills/.archive', name));
    rmSync(join(app.home, 'skills/backup-files'), { recursive: true });
  });
  await app.open('/inbox');
  const pane = page.getByRole('region', { name: 'Proposal' });
  await expect(pane).toContainText('1 deleted, 3 archived');
  await expect(pane.getByRole('option', { name: /\(archived\)/ })).toHaveCount(3);
  await expect(pane).toContainText('.env has no copy');

  await app.open('/audit?tab=deleted');
  await page.getByText('backup-files', { exact: true }).first().click();
  await page
    .getByRole('button', { name: /^Restore/ })
    .first()
    .click();
  await expect(page.getByRole('dialog')).toContainText('.env has no copy');
});

test('with waivers forbidden, a new skill leads to approving its suite, and then to an evaluation', async ({
  app,
  page,
}) => {
  stage(app.home, 'a1', { action: 'create', name: 'greet', content: skillText('greet') });
  await prepare(app, ({ api }) => api.inbox.changePolicies({ forbid_waivers: true }));
  await app.open('/inbox/a1');
  const evaluate = page.getByRole('button', { name: 'Evaluate', exact: true });
  await expect(evaluate).toBeDisabled();
  await page.getByRole('button', { name: 'Write its suite' }).click();
  await expect(page.getByRole('dialog').locator('.view-lines')).toContainText('a first case');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Approve suite' }).click();
  await expect(evaluate).toBeEnabled();
  await expect(page.getByRole('option', { name: 'evals/cases.yaml (new)' })).toHaveCount(1);
});

test('a home that may have moved here asks on every screen, and a yes brings its history', async ({
  app,
  page,
}) => {
  const before = `${app.home}-before`;
  cpSync(app.home, before, { recursive: true });
  await prepare({ ...app, home: before }, async ({ api }) => {
    await api.app.refresh();
    putFile(before, 'skills/from-before/SKILL.md', skillText('from-before'));
    await api.app.refresh();
  });
  await app.open('/audit?tab=deleted', process.env);
  await expect(page.getByText('Has it moved here?')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Yes, bring its history' }).click();
  await expect(page.getByText('Has it moved here?')).toBeHidden();
  await app.open('/audit?tab=deleted');
  await expect(page.getByText('from-before', { exact: true }).first()).toBeVisible();
});
