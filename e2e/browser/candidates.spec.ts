import { expect, expectAccessible, test } from './fixture.ts';

test('a candidate’s back-test opens each case side by side', async ({ app, page }) => {
  await app.open('/inbox');
  await page.getByRole('link', { name: /send-invoice/ }).click();
  const backtest = page.getByRole('region', { name: 'Back-test' });
  await expect(backtest).toContainText('Passed');
  await backtest.getByRole('button', { name: /^Agreed/ }).click();
  const shown = page.getByRole('region', { name: 'The case' });
  await expect(
    shown.getByRole('row', { name: /Same.*bin\/books send INV-\d+.*bin\/books send INV-\d+/ }),
  ).toBeVisible();
  await expectAccessible(page);
});

test('a chat candidate’s review accounts for the share that the inbox gives it', async ({ app, page }) => {
  await app.open('/inbox');
  const row = page.getByRole('link', { name: /send-invoice.*with no model/ });
  const [share] = /\d+%/.exec(await row.innerText()) ?? [];
  await row.click();
  await expect(page.getByText('That is with hindsight.')).toContainText(`served ${share} with no model`);
});

test('a frequent pattern that is not offered says why, and opens its episodes', async ({ app, page }) => {
  await app.open('/inbox');
  await page.getByRole('button', { name: 'Patterns not offered' }).click();
  const pattern = page.getByRole('dialog').getByRole('listitem').filter({ hasText: 'deploy-site' });
  await expect(pattern).toContainText(/It failed \d+ of the last/);
  await pattern.getByRole('link', { name: /episodes$/ }).click();
  await expect(page.getByRole('heading', { name: 'Episodes', level: 1 })).toBeVisible();
});

test('a good episode becomes a proposal, with the slots that the operator keeps', async ({ app, page }) => {
  await app.open('/episodes?skill=log-expense&platform=cli&outcome=success');
  await page.getByRole('link', { name: /paid/ }).first().click();
  await page.getByRole('button', { name: 'Make this a reflex' }).click();
  const dialog = page.getByRole('dialog', { name: 'Make this a reflex' });
  await expect(dialog).toContainText('{{vendor}}');
  await dialog.getByRole('checkbox', { name: /text/ }).uncheck();
  await expect(dialog).not.toContainText('{{vendor}}');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Review in the inbox' }).click();
  await expect(page.getByText('Made by hand from one episode.').first()).toBeVisible();
});
