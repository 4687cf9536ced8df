import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHermes } from '../hermes/hermes.ts';
import { venv } from '../hermes/venv.ts';
import { commandJson } from '../support/command.ts';
import { DEPLOY_SUITE, followsTheSkill } from '../support/deploy-site.ts';
import { StateWriter } from '../support/state-writer.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('the operator drafts a suite from history, finds a mistake in it after a restart, and saves it', async ({
  app,
  page,
}) => {
  await app.open('/skills/deploy-site');
  await page.getByRole('button', { name: 'Improve' }).first().click();
  await page.getByRole('link', { name: 'Open its tests' }).click();
  await page.getByRole('button', { name: 'Suggest a suite' }).click();
  await page.locator('.view-line').first().click();
  await page.keyboard.press('Home');
  await page.keyboard.insertText('colour: red ');
  await expect(page.getByText('Line 1: "colour" is not a field here.')).toBeVisible();
  await expect(page.getByText('kept, not yet saved')).toBeVisible();

  await app.quit();
  await app.open('/skills/deploy-site?tab=tests');
  await expect(page.getByText('Line 1: "colour" is not a field here.')).toBeVisible();
  await page.locator('.view-line').first().click();
  await page.keyboard.press('Home');
  for (const _ of 'colour: red ') await page.keyboard.press('Delete');
  await page.getByRole('button', { name: 'Save suite' }).click();
  await expect(page.getByText('Not yet run against its suite')).toBeVisible();
  await expectAccessible(page);
});

test('the operator adds an episode as a test, and removes it once Hermes has pruned the session', async ({
  app,
  page,
}) => {
  const { id, session_id = '' } =
    commandJson<{ id: string; session_id: string; outcome: string }[]>(
      app,
      'episodes',
      '--skill',
      'deploy-site',
    ).find(({ outcome }) => outcome === 'success') ?? {};
  await app.open(`/episodes/${id}`);
  await page.getByRole('button', { name: 'Add as a test' }).click();
  await page.getByRole('button', { name: 'Save suite' }).click();
  await expect(page.getByText('Added it to the suite')).toBeVisible();
  expect(commandJson(app, 'suite', 'deploy-site')).toMatchObject([
    { text: expect.stringContaining(id ?? '?') },
  ]);

  const hermes = new StateWriter(app.home);
  hermes.db.pragma('foreign_keys = OFF');
  hermes.prune(session_id);
  hermes.db.close();
  await app.open('/skills/deploy-site?tab=tests');
  await expect(page.getByText('gone from Hermes')).toBeVisible();
  await page.getByRole('button', { name: 'Remove 1 case' }).click();
  await expect(page.getByText('gone from Hermes')).toBeHidden();
  expect(JSON.stringify(commandJson(app, 'suite', 'deploy-site'))).not.toContain(id);
  expect(commandJson(app, 'suite', 'deploy-site', '--remove-gone')).toEqual({ removed: [] });
});

test('the operator improves a failing skill, reads the figures and exports the patch', async ({
  app,
  page,
}) => {
  test.skip(!venv || process.platform === 'win32', 'It needs Hermes and a sandbox');
  test.setTimeout(240_000);
  const hermes = await startHermes(app, { script: followsTheSkill });
  writeFileSync(join(app.root, 'cases.yaml'), DEPLOY_SUITE);
  commandJson(app, 'suite', 'deploy-site', '--from', join(app.root, 'cases.yaml'), '--save');
  try {
    await app.open('/skills/deploy-site?tab=tests', { ...hermes.env, REFLEX_DESK_HERMES: venv?.hermes });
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
    await app.quit();
    hermes.close();
  }
});

test('the operator imports an evolved skill, and is told of a file that was left out', async ({
  app,
  page,
}) => {
  const baseline = readFileSync(join(app.home, 'skills/web/deploy-site/SKILL.md'), 'utf8');
  const files = Object.entries({
    'baseline_skill.md': baseline,
    'evolved_skill.md': `${baseline}4. Report the release.\n`,
    'metrics.json': '{"evolved_score": 0.9}',
  }).map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) }));
  await app.open('/inbox');
  await page.getByRole('button', { name: 'Import…' }).click();
  const submit = page.getByRole('button', { name: 'Import', exact: true });
  await page.getByRole('dialog').getByLabel('Files').setInputFiles(files.slice(0, 2));
  await submit.click();
  await expect(page.getByRole('dialog')).toContainText('metrics.json is not among the chosen files.');
  await page.getByRole('dialog').getByLabel('Files').setInputFiles(files);
  await submit.click();
  const pane = page.getByRole('region', { name: 'Proposal', exact: true });
  await expect(pane).toContainText('Report the release.');
  await expect(pane).toContainText('evolved score 0.9');
});

test('the operator cancels a second opinion that hangs, then gets one', async ({ app, page }) => {
  test.skip(!venv, 'It needs Hermes');
  const hermes = await startHermes(app, { script: () => new Promise(() => {}) });
  const start = async (): Promise<void> => {
    await page.getByRole('button', { name: 'Second opinion', exact: true }).click();
    await page.getByRole('button', { name: 'Start' }).click();
  };
  try {
    await app.open('/episodes?outcome=clean', { ...hermes.env, REFLEX_DESK_HERMES: venv?.hermes });
    await start();
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.getByRole('button', { name: 'Cancel' }).click();
    await expect(page.getByRole('status').getByText('Cancelled.')).toBeVisible();

    hermes.model.script = () => '{"outcome": "failure", "reason": "Nothing was checked."}';
    await start();
    const outcome = page.getByRole('region', { name: 'Outcome' });
    await expect(outcome).toContainText('Failure · model', { timeout: 90_000 });
    await expect(outcome).toContainText('Nothing was checked.');
    await expectAccessible(page);
  } finally {
    await app.quit();
    hermes.close();
  }
});
