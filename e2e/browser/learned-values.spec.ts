import { links } from '../../shared/links.ts';
import { logTime } from '../support/routing.ts';
import { expect, expectAccessible, prepare, test } from './fixture.ts';

test.use({ recorded: undefined });

test('a learned value is explained in its decision, and removed on the reflex’s page', async ({
  app,
  page,
}) => {
  await prepare(app, async ({ remember, approve, turn }) => {
    await remember(4);
    await approve(undefined, { slots: { client: { type: 'text', seen: ['Acme'] } } });
    for (const client of ['Elm', 'Fir']) await turn(`log time for ${client}`, { model: logTime(client) });
  });
  await app.open(links.reflex('task'));
  await page.getByRole('table', { name: 'Latest decisions' }).getByRole('link').first().click();
  await expect(page.getByText('the client "Fir" is now known')).toBeVisible();

  await app.open(links.reflex('task'));
  await page.getByRole('tab', { name: 'Learned values' }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Remove Fir' }).dblclick();
  await expect(page.getByRole('button', { name: /^Remove / })).toHaveCount(1);
  await expect(page.getByRole('cell', { name: 'Elm', exact: true })).toBeVisible();
});
