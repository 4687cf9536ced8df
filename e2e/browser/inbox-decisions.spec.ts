import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { links } from '../../shared/links.ts';
import type { Version } from '../../shared/version.ts';
import { commandJson } from '../support/command.ts';
import { logTime } from '../support/routing.ts';
import { putFile, skillText, stage } from '../support/staged-files.ts';
import { type App, expect, expectAccessible, prepare, test } from './fixture.ts';

const NOTES = 'skills/notes/SKILL.md';
const PATCH = { action: 'patch', name: 'notes', old_string: 'First', new_string: 'One' };

const read = (app: App, path: string): string => readFileSync(join(app.home, path), 'utf8');
const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
const pane = (page: Page): Locator => page.getByRole('region', { name: 'Proposal', exact: true });

test.use({ viewport: { width: 1024, height: 720 } });

test.describe('on a small home', () => {
  test.use({ recorded: '' });
  test.beforeEach(({ app }) => putFile(app.home, NOTES, skillText('notes')));

  test('a waiver takes a reason, and its dialog closes if the bytes change behind it', async ({
    app,
    page,
  }) => {
    putFile(app.home, 'skills/notes/evals/cases.yaml', 'cases: []\n');
    stage(app.home, 'a1', PATCH);
    await app.open('/inbox/a1');
    await button(page, 'Approve unevaluated…').click();
    await expect(page.getByRole('dialog')).toContainText('never run against it');
    putFile(app.root, 'other.md', skillText('notes', 'Other words.'));
    commandJson(app, 'edit', 'a1', '--from', join(app.root, 'other.md'));
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(pane(page)).toContainText('Other words.');
    await page.keyboard.press('a');
    await page.getByRole('dialog').getByLabel('Reason').fill('Only wording');
    await page.keyboard.press('Enter');
    await expect(page.getByText('Nothing waits for you')).toBeVisible();
    expect(commandJson(app, 'inbox')).toMatchObject([{ state: 'approved', waiver: 'Only wording' }]);
  });

  test('a protected section blocks a change until the mark is lifted', async ({ app, page }) => {
    stage(app.home, 'a1', PATCH);
    await app.open(links.skill('notes'));
    await button(page, 'Protect').click();
    await page.getByRole('dialog').getByLabel('Steps').click();
    await expect(page.getByRole('dialog').getByLabel('Steps')).toBeChecked();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await app.open('/inbox/a1');
    await expect(pane(page)).toContainText('It changes the protected section "Steps"');
    await expect(button(page, 'Approve unevaluated')).toBeDisabled();
    await pane(page).getByRole('checkbox', { name: 'Steps' }).click();
    await expect(button(page, 'Approve unevaluated')).toBeEnabled();
  });

  test('the operator merges a near-duplicate in Chinese into the skill that it repeats', async ({
    app,
    page,
  }) => {
    const steps = '先把茶具用热水烫一遍。\n放入三克茶叶，注入八十度的水。\n等待三分钟后把茶汤倒进公道杯。\n';
    putFile(app.home, 'skills/tea/SKILL.md', skillText('tea', steps));
    stage(app.home, 'a1', {
      action: 'create',
      name: 'cha',
      content: skillText('cha', `${steps}最后分杯。\n`),
    });
    await app.open('/inbox/a1');
    await button(page, 'Merge into tea').click();
    await expect(pane(page)).toContainText('Merge cha into tea');
    await button(page, 'Approve unevaluated').click();
    await expect(page.getByText('Nothing waits for you')).toBeVisible();
    expect(read(app, 'skills/tea/SKILL.md')).toContain('最后分杯。');
    expect(existsSync(join(app.home, 'skills/cha'))).toBe(false);
  });

  test('the operator takes the offer to go live, and re-approves after a script has changed', async ({
    app,
    page,
  }) => {
    await prepare(app, async ({ remember, approve, turn }) => {
      await remember(20);
      await approve();
      for (const client of ['Acme', 'Birch', 'Dune'])
        await turn(`log time for ${client}`, { model: logTime(client) });
    });
    await app.open('/inbox');
    await page.getByRole('link', { name: /ready to go live/ }).click();
    await button(page, 'Go live').click();
    await expect(page.getByText('task is live.')).toBeVisible();
    appendFileSync(join(app.work, 'log.sh'), '# tidied\n');
    expect(commandJson(app, 'reflexes')).toMatchObject([{ state: 'suspended' }]);
    await page.getByRole('link', { name: /log\.sh changed/ }).click();
    await expect(pane(page)).toContainText('# tidied');
    await button(page, 'Re-approve').click();
    await expect(page.getByText('task is back as it was.')).toBeVisible();
    expect(commandJson(app, 'reflexes')).toMatchObject([{ state: 'live' }]);
  });
});

test("the operator brings a text back from a skill's page, and its history gives each version's record", async ({
  app,
  page,
}) => {
  await app.open(links.skill('deploy-site'));
  await button(page, 'Bring back').click();
  await expect(pane(page)).toContainText(/Bring back the SKILL\.md of \d+ [A-Z]/);
  await expect(pane(page).locator('.line-insert').first()).toBeAttached();
  await button(page, 'Approve').click();
  await expect(page.getByText('Approved the change to deploy-site.')).toBeVisible();
  const [version] = commandJson<Version[]>(app, 'history', 'deploy-site');
  await app.open(links.history(version?.subject_id ?? ''));
  await page.getByRole('button', { name: /^Version 1/ }).click();
  await expect(page.locator('.version-about')).toContainText(/\d+ succeeded,\s*[1-9]\d* failed/);
  await expectAccessible(page);
});
