import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { putFile, skillText, stage } from '../support/staged-files.ts';
import { type App, expect, expectAccessible, test } from './fixture.ts';

const NOTES = 'skills/notes/SKILL.md';
const BASE = skillText('notes');

const read = (app: App, path: string): string => readFileSync(join(app.home, path), 'utf8');
const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
const pane = (page: Page): Locator => page.getByRole('region', { name: 'Proposal', exact: true });

async function giveReason(page: Page, reason: string): Promise<void> {
  await page.getByRole('dialog').getByLabel('Reason').fill(reason);
  await page.keyboard.press('Enter');
}

async function appendInEditor(page: Page, text: string): Promise<void> {
  // A reflex opens in plain words, and the same key brings up its file.
  const steps = page.getByRole('region', { name: 'Steps' });
  await expect(page.locator('.monaco-diff-editor .view-line').or(steps).last()).toBeAttached();
  await page.keyboard.press('e');
  await expect(page.locator('.monaco-editor :focus')).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText(text);
}

test.use({ viewport: { width: 1024, height: 720 } });

test.describe('on a small home', () => {
  test.use({ recorded: '' });
  test.beforeEach(({ app }) => putFile(app.home, NOTES, BASE));

  test('the operator approves with one key, undoes it, and rejects with a reason', async ({ app, page }) => {
    stage(app.home, 'a1', { action: 'patch', name: 'notes', old_string: 'First', new_string: 'One' });
    await app.open('/inbox');
    await expect(pane(page)).toContainText('1. One.');
    await expectAccessible(page);
    await page.keyboard.press('a');
    await expect(page.getByText('Nothing waits for you')).toBeVisible();
    expect(read(app, NOTES)).toContain('1. One.');

    await page.keyboard.press('ControlOrMeta+z');
    await expect(button(page, 'Approve unevaluated')).toBeVisible();
    expect(read(app, NOTES)).toBe(BASE);
    await page.keyboard.press('r');
    await giveReason(page, 'Not needed');
    await expect(page.getByText('Nothing waits for you')).toBeVisible();
    await page.getByLabel('State', { exact: true }).selectOption('rejected');
    await expect(pane(page)).toContainText('Not needed');
  });

  test('an unsaved edit survives navigation and a restart, and what is saved is what is written', async ({
    app,
    page,
  }) => {
    stage(app.home, 'a1', { action: 'edit', name: 'notes', content: `${BASE}Theirs.\n` });
    await app.open('/inbox/a1');
    await appendInEditor(page, 'Mine.');
    await expect(button(page, 'Approve unevaluated')).toBeHidden();
    await page.getByRole('link', { name: 'Audit' }).click();
    await page.goBack();
    await expect(pane(page)).toContainText('Mine.');
    await expect(pane(page).getByText('Kept, not yet saved')).toBeVisible();

    await app.quit();
    await app.open('/inbox/a1');
    await expect(pane(page)).toContainText('Mine.');
    await page.keyboard.press('ControlOrMeta+s');
    await button(page, 'Approve unevaluated').click();
    await expect.poll(() => read(app, NOTES)).toBe(`${BASE}Theirs.\nMine.`);
  });

  test('a proposal goes stale while it is open, and the operator merges it and settles the conflict', async ({
    app,
    page,
  }) => {
    stage(app.home, 'a1', { action: 'edit', name: 'notes', content: BASE.replace('Second', 'Ours') });
    await app.open('/inbox/a1');
    await expect(pane(page)).toContainText('Ours');
    putFile(app.home, NOTES, `${BASE.replace('Second', 'Theirs')}4. Fourth.\n`);
    await button(page, 'Merge').click();
    await expect(button(page, 'Approve unevaluated')).toBeDisabled();
    await button(page, 'Proposed').click();
    await button(page, 'Save edits').click();
    await button(page, 'Approve unevaluated').click();
    await expect.poll(() => read(app, NOTES)).toBe(`${BASE.replace('Second', 'Ours')}4. Fourth.\n`);

    await expect(pane(page)).toContainText('without review');
  });

  test('a bulk approval leaves what a check flags, and says why', async ({ app, page }) => {
    for (const [name, body] of Object.entries({
      one: 'Water the plants.',
      two: 'Feed the cat.',
      risky: 'rm -rf build',
    }))
      stage(app.home, name, { action: 'create', name, content: skillText(name, body) });
    await app.open('/inbox');
    await expect(button(page, 'Approve unevaluated')).toBeVisible();
    await page.keyboard.press('Shift+X');
    await expect(page.getByRole('heading', { name: '3 selected' })).toBeVisible();
    await page.keyboard.press('a');
    await button(page, 'Approve').click();
    await expect(page.getByRole('region', { name: 'Selection' })).toContainText(
      'Deletes folders recursively',
    );
    expect(['one', 'two', 'risky'].map((name) => existsSync(join(app.home, 'skills', name)))).toEqual([
      true,
      true,
      false,
    ]);
    await expectAccessible(page);
  });

  test('Tab passes through the editor without typing, and indents once editing has begun', async ({
    app,
    page,
  }) => {
    stage(app.home, 'a1', { action: 'edit', name: 'notes', content: `${BASE}Theirs.\n` });
    await app.open('/inbox/a1');
    await expect(pane(page)).toContainText('Theirs.');
    await page.getByRole('radio', { name: 'Preview' }).focus();
    await expect(async () => {
      await page.keyboard.press('Tab');
      await expect(page.locator('.inbox-evidence:focus-within')).toHaveCount(1, { timeout: 200 });
    }).toPass({ intervals: [0], timeout: 20_000 });
    await expect(button(page, 'Save edits')).toBeHidden();

    await appendInEditor(page, '');
    await page.keyboard.press('Tab');
    await expect(button(page, 'Save edits')).toBeVisible();
  });

  test('the preview shows HTML as text, and loads no image', async ({ app, page }) => {
    const body =
      '## Hello\n\n<b id="raw">raw</b> <!-- unseen -->\n\n![x](/pixel.png) [go](javascript:void(0))\n';
    stage(app.home, 'a1', { action: 'edit', name: 'notes', content: skillText('notes', body) });
    await app.open('/inbox/a1');
    await page.getByRole('radio', { name: 'Preview' }).click();
    const preview = page.getByRole('article', { name: 'Preview' });
    await expect(preview).toContainText('<b id="raw">raw</b> <!-- unseen -->');
    await expect(preview.locator('img, a, b')).toHaveCount(0);
  });

  test('the guard is one switch in Settings', async ({ app, page }) => {
    putFile(app.home, 'config.yaml', '# mine\nmodel: small\n');
    await app.open('/settings/guard');
    await page.getByRole('switch', { name: 'Guard', exact: true }).click();
    await expect
      .poll(() => read(app, 'config.yaml'))
      .toMatch(/^# mine\nmodel: small\nskills:\n {2}write_approval: true\n/);
    await expectAccessible(page);
  });
});

test('on a recorded home the operator repairs the failing skill, then edits and approves a mined reflex, by keyboard', async ({
  app,
  page,
}) => {
  await app.open('/inbox');
  await page.getByRole('link', { name: /deploy-site.*Recovered/ }).click();
  await expect(pane(page)).toContainText('--target prod');
  await page.keyboard.press('a');
  await expect.poll(() => read(app, 'skills/web/deploy-site/SKILL.md')).toContain('--target prod');

  await page.getByRole('radio', { name: /^Reflexes/ }).click();
  await expect(pane(page).getByRole('heading', { name: 'morning-brief' })).toBeVisible();
  await page.keyboard.press('j');
  await expect(pane(page).getByRole('heading', { name: 'morning-brief' })).toBeHidden();
  await page.keyboard.press('k');
  await expect(pane(page)).toContainText('Each run of Morning brief');
  await appendInEditor(page, '# Read by me');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(button(page, 'Approve')).toBeEnabled();
  // The first Escape may only close a completion.
  await expect(async () => {
    await page.keyboard.press('Escape');
    await expect(page.locator('.monaco-editor :focus')).toHaveCount(0, { timeout: 1000 });
  }).toPass();
  await page.keyboard.press('a');
  await expect(page.getByText('Approved morning-brief.')).toBeVisible();
  expect(read(app, 'skills/ops/morning-brief/reflexes/morning-brief.yaml')).toContain('# Read by me');
});
