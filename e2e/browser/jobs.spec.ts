import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, test } from './fixture.ts';

test('a job that Hermes calls ok shows as failing, and its page leads to its runs and outputs', async ({
  app,
  page,
}) => {
  test.slow();
  await page.setViewportSize({ width: 1024, height: 720 });
  await app.open('/jobs');
  await expect(page.getByRole('link', { name: /^Jobs \d+ open incident/ })).toBeVisible();
  await page.getByRole('row', { name: /Bank pull/ }).click();
  await expect(page.getByText(/HTTP 401/).first()).toBeVisible();
  await expect(page.getByText(/Hermes reports its last run as “ok”/)).toBeVisible();
  await expect(page.getByText(/It has none\. .*at least 3 runs/)).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'See the runs' }).click();
  await page.getByRole('row', { name: /Failed.*HTTP 401/ }).click();
  await expect(page).toHaveURL(/episodes\//);

  await test.step('a day narrows the runs, and one with no episode opens its output', async () => {
    await app.open('/jobs/e52e007ebf11?tab=runs');
    await page.getByLabel('Day', { exact: true }).fill('2026-12-15');
    await expect(page.getByRole('status').filter({ hasText: /^1 run$/ })).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('tab', { name: 'Usual outputs' }).click();
    await expect(page.getByText(/^In \d+ recent runs/).first()).toBeVisible();
    await expectAccessible(page);
    await app.open('/jobs/f612bfcaf0b0?tab=runs');
    await page.getByRole('row', { name: /Reported/ }).click();
    await expect(page.getByRole('dialog')).toContainText('disk 41% used');
    await page.keyboard.press('Escape');
  });

  await test.step('a removed job keeps its name', async () => {
    writeFileSync(join(app.home, 'cron', 'jobs.json'), '{"jobs": []}');
    await app.open('/jobs');
    await expect(page.getByRole('row', { name: /Disk watch.*removed/ })).toBeVisible();
    await page.getByRole('tab', { name: /Incidents/ }).click();
    await expect(
      page
        .getByRole('listitem')
        .filter({ hasText: /ended.*Bank pull/ })
        .first(),
    ).toBeVisible();
    await expectAccessible(page);
  });
});

test('messages are tested and switched on in Settings, and a failed test says why', async ({ app, page }) => {
  test.skip(process.platform === 'win32', 'The stand-in for Hermes is a shell script.');
  const hermes = join(app.root, 'hermes');
  const script = `#!/bin/sh
case "$3" in --list) say='"platforms": {"ntfy": []}';; --to=ntfy) say='"success": true';; *) say='"error": "Unknown platform"';; esac
printf '{\\n%s\\n}\\n' "$say"`;
  writeFileSync(hermes, script, { mode: 0o755 });
  await app.open('/settings/messages', { ...process.env, REFLEX_DESK_HERMES: hermes });
  const target = page.getByRole('combobox', { name: 'Send to' });
  for (const [typed, said] of [
    ['nowhere', 'Unknown platform'],
    ['ntfy', 'A test message was sent to ntfy.'],
  ]) {
    await target.fill(typed);
    await page.getByRole('button', { name: 'Send a test' }).click();
    await expect(page.getByText(said)).toBeVisible();
  }
  await expect(page.locator('datalist option')).toHaveAttribute('value', 'ntfy');
  await page.getByRole('switch').click();
  await expect(page.getByText(/only while the app runs/)).toBeVisible();
  await app.open('/jobs');
  await expect(page.getByRole('button', { name: 'Messages are on' })).toBeVisible();
});
