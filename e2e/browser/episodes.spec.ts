import type { EpisodeRow } from '../../shared/contract/outcomes.ts';
import { command, commandJson } from '../support/command.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('one key overrules an outcome, which retunes the weights and reaches the commands', async ({
  app,
  page,
}) => {
  await app.open('/episodes?skill=deploy-site&outcome=failure');
  const outcome = page.getByRole('region', { name: 'Outcome' });
  await expect(outcome).toContainText('unknown deploy target');
  await expect(page.getByRole('list', { name: 'Timeline' })).toContainText('Evidence of failure');
  await expectAccessible(page);

  await page.keyboard.press('s');
  await expect(outcome).toContainText('Confirmed · you');
  const judged = commandJson<EpisodeRow[]>(app, 'episodes', '--skill', 'deploy-site').filter(
    (row) => row.judged_by === 'operator',
  );
  expect(judged).toMatchObject([{ outcome: 'success', confirmed: true }]);
  await app.open('/settings/outcomes');
  await expect(page.getByText('0 of your 1')).toBeVisible();
  await expectAccessible(page);

  expect(commandJson(app, 'verdict', judged[0]?.id ?? '', 'clear')).toMatchObject({ outcome: 'failure' });
  expect(command(app, 'verdict', 'nothing', 'success')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no episode "nothing"'),
  });
});

test('search finds an episode by what a command printed, and it can be forgotten', async ({ app, page }) => {
  await app.open('/episodes');
  await page.getByRole('searchbox').pressSequentially('consent expired');
  const timeline = page.getByRole('list', { name: 'Timeline' });
  await expect(timeline).toContainText('consent expired');
  await expect(page.getByRole('searchbox')).toHaveValue('consent expired');
  const rows = page.getByRole('list', { name: 'Episodes' }).getByRole('listitem');
  await expect(rows.first().locator('mark')).toContainText(['consent', 'expired']);
  const found = await rows.count();

  await page.getByRole('button', { name: 'Forget this episode' }).click();
  await page.getByRole('button', { name: 'Forget', exact: true }).click();
  await expect(rows).toHaveCount(found - 1);
  await expect(timeline).toContainText('consent expired');
});

test('scrolling the list reaches the oldest episode', async ({ app, page }) => {
  const all = commandJson<EpisodeRow[]>(app, 'episodes');
  await app.open('/episodes');
  const oldest = all.map(({ at }) => at).sort()[0];
  await page.locator('time').first().hover();
  await expect(async () => {
    await page.mouse.wheel(0, 20_000);
    await expect(page.locator(`time[datetime="${oldest}"]`)).toBeVisible({ timeout: 500 });
  }).toPass({ timeout: 20_000 });
});

test('a range stays in the link, J goes on from a judged row, and times move on', async ({ app, page }) => {
  const failures = commandJson<EpisodeRow[]>(app, 'episodes', '--outcome', 'failure');
  const [, , third, fourth] = failures as [EpisodeRow, EpisodeRow, EpisodeRow, EpisodeRow];
  await page.clock.install({ time: Date.parse(third.at) + 30_000 });
  await app.open(`/episodes/${third.id}?outcome=failure`);
  const time = page.locator(`time[datetime="${third.at}"]`);
  await expect(time).toHaveText('just now');
  await page.clock.fastForward('05:00');
  await expect(time).toHaveText('5m ago');

  await page.getByRole('button', { name: 'Success' }).click();
  await expect(time).toHaveCount(0);
  await page.keyboard.press('j');
  await expect(page).toHaveURL(new RegExp(fourth.id));

  const day = await page.evaluate((at) => new Date(at).toLocaleDateString('sv'), fourth.at);
  await page.getByLabel('Time', { exact: true }).selectOption('Choose dates…');
  await page.getByLabel('First day').fill(day);
  await page.getByLabel('Last day').fill(day);
  await page.getByRole('button', { name: 'Show', exact: true }).click();
  await page.reload();
  await expect(page.locator(`time[datetime="${fourth.at}"]`)).toBeVisible();
  await expect(page.getByLabel('Time', { exact: true })).toHaveValue(/^\d+ \w+ \d{4}$/);
  await expect(page.locator(`time[datetime="${failures.at(-1)?.at}"]`)).toHaveCount(0);
});

test('a match is marked in the whole conversation too', async ({ app, page }) => {
  const corrected = commandJson<EpisodeRow[]>(app, 'episodes').find(({ evidence }) =>
    evidence.some(({ code }) => code === 'correction'),
  );
  const [word = ''] = corrected?.request.match(/[a-z]{4,}/i) ?? [];
  await app.open(`/episodes/${corrected?.id}?search=${word}`);
  await page.getByRole('link', { name: 'Whole conversation' }).click();
  await expect(page.getByRole('article').nth(1)).toBeVisible();
  await expect(page.locator('article[aria-current] mark').first()).toHaveText(word);
  await expectAccessible(page);
});
