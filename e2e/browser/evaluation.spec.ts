import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHermes } from '../hermes/hermes.ts';
import { venv } from '../hermes/venv.ts';
import { commandJson, served } from '../support/command.ts';
import { DEPLOY_SUITE, followsTheSkill } from '../support/deploy-site.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('she drafts a suite from history, sees a slip in it, and saves it', async ({ app, page }) => {
  await app.open('/skills/deploy-site');
  await page.getByRole('button', { name: 'Improve' }).first().click();
  await page.getByRole('link', { name: 'Open its tests' }).click();
  await page.getByRole('button', { name: 'Suggest a suite' }).click();
  await page.locator('.view-line').first().click();
  await page.keyboard.press('Home');
  await page.keyboard.insertText('colour: red ');
  await expect(page.getByText('Line 1: "colour" is not a field here.')).toBeVisible();
  for (const _ of 'colour: red ') await page.keyboard.press('Backspace');
  await page.getByRole('button', { name: 'Save suite' }).click();
  await expect(page.getByText('Not yet run against its suite')).toBeVisible();
  await expectAccessible(page);
});

test('she adds an episode as a test', async ({ app, page }) => {
  const id = commandJson<{ id: string; outcome: string }[]>(app, 'episodes', '--skill', 'deploy-site').find(
    ({ outcome }) => outcome === 'success',
  )?.id;
  await app.open(`/episodes/${id}`);
  await page.getByRole('button', { name: 'Add as a test' }).click();
  await page.getByRole('button', { name: 'Save suite' }).click();
  await expect(page.getByText('Added it to the suite')).toBeVisible();
  expect(commandJson(app, 'suite', 'deploy-site')).toMatchObject([
    { text: expect.stringContaining(id ?? '?') },
  ]);
});

test('she improves a failing skill, reads the figures and exports the patch', async ({ app, page }) => {
  test.skip(!venv || process.platform === 'win32', 'It needs Hermes and a sandbox');
  test.setTimeout(240_000);
  const hermes = await startHermes(app, { script: followsTheSkill });
  writeFileSync(join(app.root, 'cases.yaml'), DEPLOY_SUITE);
  commandJson(app, 'suite', 'deploy-site', '--from', join(app.root, 'cases.yaml'), '--save');
  const server = await served(['serve', '--home', app.home, '--data', app.data], {
    env: { ...hermes.env, REFLEX_DESK_HERMES: venv?.hermes },
  });
  try {
    await page.goto(`${server.url}#/skills/deploy-site?tab=tests`);
    await page.getByRole('button', { name: 'Improve' }).last().click();
    await page.getByLabel('Repeats').selectOption('1');
    await page.getByLabel('Rounds').selectOption('1');
    await expect(page.getByText('1 round of 3 edits')).toBeVisible();
    await expectAccessible(page);
    expect(hermes.model.requests).toEqual([]);
    await page.getByRole('button', { name: 'Start' }).click();
    await expect(page.getByRole('progressbar', { name: 'Runs done' })).toBeVisible();
    await expect(page.getByRole('status').getByText('1 version beat the current one')).toBeVisible({
      timeout: 180_000,
    });
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Deploy to prod' }).click();
    await expect(page.getByText('3 of 3 runs passed')).toBeVisible();
    await expect(page.getByRole('img', { name: 'Pass rate against tokens' })).toBeVisible();
    const saved = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Export as a git patch' }).click();
    expect(readFileSync(await (await saved).path(), 'utf8')).toContain('+2. `bin/site deploy --target prod`');
    await page.getByRole('button', { name: 'Case by case' }).click();
    await page.getByRole('button', { name: /deploys improved fixed rule/ }).click();
    await expect(page.getByText('release r1 is live', { exact: true })).toBeVisible();
    await expectAccessible(page);
  } finally {
    await page.goto('about:blank');
    await server.stop();
    hermes.close();
  }
});
