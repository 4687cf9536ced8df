import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { links } from '../../shared/links.ts';
import { logTime } from '../support/routing.ts';
import { expect, expectAccessible, prepare, test } from './fixture.ts';

test.use({ recorded: undefined });

test('the operator acknowledges a disagreement, waives the rest, and makes a reflex live', async ({
  app,
  page,
}) => {
  await prepare(app, async ({ remember, approve, turn }) => {
    await remember(60);
    await approve();
    await turn('log time for Elm', { model: logTime('Elm-Street') });
  });
  await app.open(links.reflexes);
  await expect(page.getByText('Hermes does not have the plugin')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'task', exact: true }).click();
  await page.getByRole('link', { name: 'See the disagreement' }).click();
  await expect(page.getByText('./log.sh Elm-Street', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('a');
  await expect(page.getByText(/Acknowledged by operator/)).toBeVisible();

  await page.getByRole('link', { name: 'task', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Go live now…' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'Live', exact: true }).click();
  await page.getByLabel('Reason').fill('I have read it');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('radio', { name: 'Live', exact: true })).toHaveAttribute(
    'aria-checked',
    'true',
  );
});

test('a decision says why it did not fire, and a run can be reported as wrong', async ({ app, page }) => {
  await prepare(app, async ({ goLive, turn }) => {
    await goLive();
    await turn('log time for Elm');
    await turn("don't log time for Elm");
  });
  await app.open(links.decisions);
  await expect(page.getByRole('heading', { name: 'Runners-up' })).toBeVisible();
  await page.keyboard.press('j');
  await expect(page.getByText('logged Elm', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press('w');
  await page.getByLabel('Reason').fill('Elm is a vendor');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Reported as wrong: Elm is a vendor')).toBeVisible();
  await page.keyboard.press('t');
  await page.getByRole('textbox', { name: 'Request' }).fill('log time for Fir');
  await expect(page.getByRole('dialog').getByText('The reflex is suspended').first()).toBeVisible();
  await expectAccessible(page);
});

test('one key on the diff of a changed skill puts its reflex back, and Edit opens a proposal', async ({
  app,
  page,
}) => {
  await prepare(app, ({ goLive }) => goLive());
  await app.open(links.reflex('task'));
  const live = page.getByRole('radio', { name: 'Live', exact: true });
  await expect(live).toHaveAttribute('aria-checked', 'true');
  appendFileSync(join(app.home, 'skills/time/SKILL.md'), 'Round to the hour.\n');

  await expect(page.getByText('Approving puts it back to live.')).toBeVisible();
  await page.keyboard.press('a');
  await expect(live).toHaveAttribute('aria-checked', 'true');

  await page.getByRole('button', { name: 'Edit' }).click();
  await expect(page).toHaveURL(/#\/inbox\/\w+/);
});

test('Settings installs the plugin after saying what will change, checks the chain, and switches routing', async ({
  app,
  page,
}) => {
  await app.open(links.settings('plugin'));
  await page.getByRole('button', { name: 'Install…' }).click();
  await expect(page.getByText('Add it to plugins.enabled in config.yaml')).toBeVisible();
  expect(existsSync(join(app.home, 'plugins'))).toBe(false);
  await page.getByRole('dialog').getByRole('button', { name: 'Install' }).click();
  await page.getByRole('button', { name: 'Check' }).click();
  await expect(page.getByRole('group', { name: 'Bridge' })).toContainText(/engine (started|took)/, {
    timeout: 40_000,
  });
  await expectAccessible(page);

  await app.open(links.settings('routing'));
  const routing = page.getByRole('main').getByRole('switch', { name: 'Routing', exact: true });
  await expect(routing).not.toBeChecked();
  await routing.click();
  await expect(routing).toBeChecked();
  await expectAccessible(page);
});
