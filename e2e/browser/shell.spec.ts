import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SCREENS } from '../../shared/links.ts';
import { SETTINGS_SECTIONS } from '../../renderer/settings/sections.ts';
import { served } from '../support/command.ts';
import { expect, expectAccessible, test } from './fixture.ts';

const title = (page) => page.getByRole('heading', { level: 1 }).first();

test('the keyboard reaches a screen, a skill and the way back', async ({ app, page }) => {
  await app.open();
  await expect(page.getByRole('link', { name: /^Inbox \d+/ })).toBeVisible();
  expect((await page.getByRole('main').boundingBox())?.height).toBe(page.viewportSize()?.height);
  await page.keyboard.press('g');
  await page.keyboard.press('i');
  await expect(page.getByRole('button', { name: /^Approve/ })).toBeVisible();

  await test.step('`g` `a` goes to the audit log, and approves nothing on the way', async () => {
    await page.keyboard.press('g');
    await page.keyboard.press('a');
    await expect(title(page)).toHaveText('Audit');
    await expect(page.getByRole('cell', { name: /approve/i })).toHaveCount(0);
  });

  await test.step('Tab starts in the page', async () => {
    await page.keyboard.press('Tab');
    await expect(page.locator('main :focus')).toHaveCount(1);
  });

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('bank-s');
  await expect(page.getByRole('option', { name: /bank-sync.*confidence/, selected: true })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(title(page)).toHaveText('bank-sync');
  await page.keyboard.press('ControlOrMeta+[');
  await expect(title(page)).toHaveText('Audit');

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Go to Skills');
  await expectAccessible(page);
});

test('letters typed in a field, a dialog or the editor are text, never shortcuts', async ({ app, page }) => {
  const words = 'go again, change things';
  await app.open('/inbox');
  await page.getByRole('link', { name: /^bank-sync/ }).click();
  await expect(page.getByText('name: bank-sync').first()).toBeVisible();
  await page.keyboard.press('r');
  await page.getByLabel('Reason').pressSequentially(words);
  await expect(page.getByLabel('Reason')).toHaveValue(words);
  await page.keyboard.press('Escape');
  await page.keyboard.press('e');
  await expect(page.locator('.monaco-editor.focused')).toBeVisible();
  await page.keyboard.type(words);
  await expect(page.locator('.view-lines').filter({ hasText: words })).toBeVisible();
  await page.getByRole('searchbox').pressSequentially(words);
  await expect(page.getByRole('searchbox')).toHaveValue(words);
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing on any screen, and none overflows 1024 px, in the ${colorScheme} theme`, async ({
    app,
    page,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 1024, height: 720 });
    await app.open();
    await expect(page.getByRole('link', { name: /^Inbox \d+/ })).toBeVisible();
    const settings = SETTINGS_SECTIONS.map(({ id }) => `/settings/${id}`);
    for (const link of new Set([
      ...SCREENS.map((screen) => screen.link),
      '/skills/deploy-site',
      ...settings,
    ])) {
      await test.step(link, async () => {
        await app.open(link);
        await expect(title(page)).toBeVisible();
        await expect(page.locator('.loading')).toHaveCount(0);
        await expectAccessible(page);
        expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
      });
    }
  });
}

test('a profile is one click away and shares nothing', async ({ app, page }) => {
  cpSync(join(app.home, 'skills', 'travel'), join(app.home, 'profiles', 'trips', 'skills'), {
    recursive: true,
  });
  await app.open('/skills');
  await expect(page.getByRole('link', { name: 'deploy-site', exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'trips' }).click();
  await expect(title(page)).toHaveText('Overview');
  await app.open('/skills');
  await expect(page.getByRole('link', { name: 'book-train', exact: true })).toBeVisible();
  await expect(page.getByRole('link', { name: 'deploy-site', exact: true })).toHaveCount(0);

  await page.getByRole('button', { name: 'Open a folder…' }).click();
  await page.getByRole('textbox', { name: /Folder/ }).fill(join(app.root, 'nowhere'));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('nowhere: the folder does not exist');

  const other = join(app.root, 'other');
  mkdirSync(join(other, '.hermes'), { recursive: true });
  await page.getByRole('textbox', { name: /Folder/ }).fill(other);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(`Open ${join(other, '.hermes')} instead`);
  writeFileSync(join(other, 'SOUL.md'), 'Be brief.');
  await page.keyboard.press('Enter');
  const homes = page.getByRole('group', { name: 'Homes' });
  await expect(homes.getByRole('button', { pressed: true })).toHaveText('other');
  await homes.getByRole('button', { name: 'Take other off the list' }).click();
  await expect(homes.getByRole('button', { pressed: true })).toHaveText('trips');
  await expect(homes).not.toContainText('other');
});

test('a foreign state.db and a broken SKILL.md are named, and the other skills are listed', async ({
  app,
  page,
}) => {
  writeFileSync(join(app.home, 'state.db'), 'this is no database, though it is long enough to have a header');
  writeFileSync(join(app.home, 'skills', 'backup-files', 'SKILL.md'), '---\nname: [oops\n---\nBody\n');
  await app.open('/skills');
  await expect(page.getByRole('link', { name: 'deploy-site', exact: true })).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('hermes sessions repair');
  await app.open('/');
  await page.getByRole('button', { name: 'Details' }).first().click();
  await expect(page.getByRole('dialog')).toContainText(/state\.db.*not a.*database/i);
  await expect(page.getByRole('dialog')).toContainText(/backup-files.SKILL\.md.*YAML/);
});

test('with no Hermes home and no desktop, it says why and serves the sample, with recent dates', async ({
  app,
  page,
}) => {
  test.skip(process.platform !== 'linux', 'elsewhere there is always a display, so the window opens');
  const nobody = join(app.root, 'new user');
  mkdirSync(nobody);
  const server = await served([], { env: { PATH: process.env.PATH, HOME: nobody } });
  try {
    await page.goto(`${server.url}#/episodes`);
    await expect(page.getByText('Sample home.')).toBeVisible();
    // The list fills in while the sample is first read.
    const newest = page.getByRole('main').locator('time').first();
    await expect
      .poll(async () => Date.parse((await newest.getAttribute('datetime')) ?? ''))
      .toBeGreaterThan(Date.now() - 2 * 86_400_000);
    expect(server.stderr()).toMatch(/^The desktop window cannot open \(.+\)/);
  } finally {
    await page.goto('about:blank');
    await server.stop();
  }
});

test('a link opens just what it names, and Back restores the scroll position', async ({ app, page }) => {
  await app.open('/inbox?kind=reflex');
  await expect(page.getByRole('radio', { name: /^Reflexes \d/, checked: true })).toBeVisible();

  await app.open('/episodes?view=questions');
  await expect(page.getByRole('list', { name: 'Timeline' })).toBeVisible();
  await page.getByRole('link', { name: 'Skills', exact: true }).click();
  await page.getByRole('searchbox').fill('add-');
  await page.getByRole('link', { name: 'add-vendor' }).click();
  await expect(title(page)).toHaveText('add-vendor');
  await page.goBack();
  await expect(page.getByRole('searchbox')).toHaveValue('add-');
  await expect(page.locator('tr[aria-current]')).toContainText('add-vendor');
  await page.goBack();
  await expect(page.getByRole('radio', { name: /^Worth a verdict/, checked: true })).toBeVisible();
});

test('a copied link holds no token, and the palette opens it', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open('/skills/bank-sync');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('option', { name: 'Copy a link to this page' }).click();
  await expect(page.getByText('Copied.')).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe('#/skills/bank-sync');

  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('combobox', { name: 'Search' }).fill(link);
  await page.keyboard.press('Enter');
  await expect(title(page)).toHaveText('bank-sync');
});

test.describe('on an empty home', () => {
  test.use({ recorded: '' });

  test('the operator is offered the sample, and their own home stays one click away', async ({
    app,
    page,
  }) => {
    await app.open();
    await expect(page.getByText('This home has no skills or history yet')).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Try the sample home' }).click();
    await expect(page.getByText('deploy-site').first()).toBeVisible();
    await page.getByRole('button', { name: basename(app.home), exact: true }).click();
    await expect(page.getByText('This home has no skills or history yet')).toBeVisible();
    await page.getByRole('link', { name: 'Skills', exact: true }).click();
    await expect(page.getByText('Ask Hermes to save one')).toBeVisible();
  });
});

test.describe('on an empty home', () => {
  test.use({ recorded: '' });

  test('the arrow keys move between tabs, and each names its panel', async ({ app, page }) => {
    await app.open('/audit');
    await page.getByRole('tab', { name: 'Log', selected: true }).focus();
    await page.keyboard.press('ArrowLeft');
    await expect(page.getByRole('tabpanel', { name: /^Deleted/ })).toContainText('Nothing is deleted');
    await expect(page).toHaveURL(/tab=deleted/);
    await expectAccessible(page);
  });
});
