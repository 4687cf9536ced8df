import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, test } from './fixture.ts';

test('the overview tells of a cause once, keeps a snooze, and has a line for a broken skill', async ({
  app,
  page,
}) => {
  writeFileSync(join(app.home, 'skills', 'backup-files', 'SKILL.md'), '---\nname: [oops\n---\nBody\n');
  await app.open('/');
  const line = page.getByRole('listitem').filter({ hasText: 'deploy-site has failed' });
  await expect(line).toContainText("unknown deploy target 'edge'");
  await expect(line.getByRole('link', { name: 'Review the rollback' })).toBeVisible();
  await expect(page.getByText(/deploy-site: success fell/)).toHaveCount(0);
  await expectAccessible(page);

  const snooze = async () => {
    await line.getByRole('button', { name: /^Snooze:/ }).click();
    await page.getByRole('button', { name: 'Snooze for a week' }).click();
    await expect(line).toBeHidden();
  };
  await snooze();
  const message = await page.getByRole('region', { name: /^Messages/ }).boundingBox();
  const [screen, sidebar] = [
    await page.getByRole('main').boundingBox(),
    await page.getByRole('navigation', { name: 'Screens' }).boundingBox(),
  ];
  expect(message!.x + message!.width).toBeLessThanOrEqual(screen!.x);
  expect(message!.y).toBeGreaterThanOrEqual(sidebar!.y + sidebar!.height);
  await page.getByRole('button', { name: /^Undo/ }).click();
  await snooze();
  await app.quit();
  await app.open('/');
  await page.getByText('1 snoozed').click();
  await line.getByRole('button', { name: 'Bring back' }).click();
  await expect(line.getByRole('link', { name: 'Review the rollback' })).toBeVisible();

  await expect(page.getByRole('listitem').filter({ hasText: '1 skill file has a problem' })).toContainText(
    'YAML',
  );
  await app.open('/jobs');
  await expect(page.getByText(/YAML/)).toHaveCount(0);
});
