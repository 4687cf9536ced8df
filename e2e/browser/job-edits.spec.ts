import { readCronJobs } from '../../engine/hermes/cron.ts';
import { put } from '../support/files.ts';
import { jobEntry } from '../support/job-entry.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('a job is edited from its page, and restored when its file is emptied', async ({ app, page }) => {
  const jobs = [jobEntry('a', { skills: ['tides', 'mail'] }), jobEntry('b')];
  put(app.home, 'cron/jobs.json', JSON.stringify({ jobs }));
  const onDisk = () => readCronJobs(app.home).jobs;
  await app.open('/jobs/a');
  await page.getByRole('button', { name: 'Edit…' }).click();
  await page.getByLabel('Schedule').fill('61 * * * *');
  await expect(page.getByText('would never run')).toBeVisible();
  await page.getByLabel('Schedule').fill('weekdays at 9am');
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Send <b>high</b> tide only.');
  await page.getByLabel('mail').uncheck();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Review the change' }).click();
  await expect(page.locator('.view-lines').filter({ hasText: '1-5' })).toBeVisible();
  expect(onDisk()[0]?.schedule).toBe('every 60m');
  await page.getByRole('button', { name: 'Approve' }).click();
  const edited = { schedule: '0 9 * * 1-5', prompt: 'Send <b>high</b> tide only.', skills: ['tides'] };
  await expect.poll(onDisk).toMatchObject([edited, { id: 'b' }]);

  await app.open('/jobs/a?tab=versions');
  await expect(page.getByRole('button', { name: /^Version 2/ })).toBeVisible();
  put(app.home, 'cron/jobs.json', '{"jobs": []}');
  await page.getByRole('link', { name: '1 change to review' }).click();
  await page.getByRole('button', { name: 'Restore' }).click();
  await page.getByLabel('Reason').fill('An update emptied it');
  await page.keyboard.press('Enter');
  await expect.poll(onDisk).toMatchObject([edited, { id: 'b' }]);
});
