import { links } from '../../shared/links.ts';
import { meterJob } from '../support/meter-job.ts';
import { expect, expectAccessible, prepare, test } from './fixture.ts';

test.use({ recorded: '' });

test('a job’s reflex shows what it served and saved, and each run its branch or its news', async ({
  app,
  page,
}) => {
  await prepare(app, async (desk) => {
    const job = await meterJob(desk);
    await job.start();
    for (const meter of ['', 'total 22', 'total 23\nLEAK in the cellar']) await job.fire(meter);
  });
  await app.open(links.reflexes);
  const row = page.getByRole('row', { name: /task/ });
  await expect(row).toContainText('2,000');
  await row.getByRole('link', { name: 'task' }).click();
  await expect(page.getByRole('link', { name: /Served with no model\s*2\s*of 3 runs/ })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Branch 1: stays silent' })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('link', { name: /Handed to the model\s*1/ }).click();
  const news = page.getByRole('group', { name: 'No branch fitted' });
  await expect(news.getByText('LEAK in the cellar', { exact: true })).toBeVisible();
  await expect(news).toContainText('does not count as a failure');
  await expectAccessible(page);

  await page.getByLabel('Show').selectOption('Served with no model');
  await expect(page.getByRole('group', { name: 'The branch taken' })).toContainText(
    'Branch 2: replies from a template',
  );
  await expectAccessible(page);
});
