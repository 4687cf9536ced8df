import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { links } from '../../shared/links.ts';
import { addTankWatch } from '../support/branching.ts';
import { commandJson } from '../support/command.ts';
import { put, skillText } from '../support/files.ts';
import { reflexYaml } from '../support/reflex.ts';
import { expect, expectAccessible, test } from './fixture.ts';

test('a candidate is given a folder, tried, dry-run and edited with help', async ({ page, app }) => {
  const invoice = commandJson<{ id: string; skill: string }[]>(app, 'candidates').find(
    ({ skill }) => skill === 'send-invoice',
  );
  const invoices = (): string => readFileSync(join(app.work, 'data/invoices.csv'), 'utf8');
  const before = invoices();
  await app.open(links.proposal(invoice?.id ?? ''));
  await page.getByRole('textbox', { name: 'Folder' }).fill(app.work);
  await page.getByRole('button', { name: 'Use folder' }).click();
  await expect(page.getByRole('button', { name: 'bin/books', exact: true })).toBeVisible();

  await page.getByLabel('Try a request').fill("don't send Dune Coffee an invoice for 300");
  await expect(page.getByText('It would not fire.')).toBeVisible();
  await page.getByLabel('Try a request').fill('send Initech an invoice for 300');
  await expect(page.getByText('The name "Initech" is new, so')).toBeVisible();
  await page.getByRole('radio', { name: 'Ask first' }).click();
  await expect(page.getByText('Hermes would ask first: name "Initech" is new.')).toBeVisible();
  await page.getByLabel('Try a request').fill('send Dune Coffee an invoice for 300');
  await page.getByRole('button', { name: 'Dry-run' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Run in sandbox' }).click();
  await expect(dialog.getByText('queued INV-1001 for delivery')).toBeVisible();
  await expect(dialog.getByText('INV-1001,C-104,300,open')).toBeVisible();
  await expectAccessible(page);
  expect(invoices()).toBe(before);
  await dialog.getByRole('button', { name: 'Close' }).click();

  await page.keyboard.press('e');
  await expect(page.locator('.monaco-editor :focus')).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('descr');
  await expect(page.locator('.suggest-widget')).toContainText('description');
  await page.keyboard.press('Enter');
  await page.keyboard.type('5');
  await expect(page.locator('.squiggly-error').first()).toBeVisible();
  await expect(page.getByText('"description" must be text').first()).toBeVisible();
});

test.describe('a reflex with branches', () => {
  test.use({ recorded: '' });

  test('is read in plain words, tried on changed outputs, and widened with the counts following', async ({
    page,
    app,
  }) => {
    test.slow();
    const prompt = `${'Keep to the house rules.\\n'.repeat(80)}Run `;
    const yaml = addTankWatch(app.home, app.work);
    put(app.home, 'skills/tanks/SKILL.md', skillText('tanks'));
    put(app.home, 'skills/tanks/reflexes/tank-watch.yaml', yaml);
    put(
      app.home,
      'skills/tanks/reflexes/wordy.yaml',
      yaml.replace('tank-watch', 'wordy').replace('Run ', prompt),
    );
    const waiting = commandJson<{ id: string; subject: string; origin: string }[]>(app, 'inbox');
    const open = (name: string): Promise<void> =>
      app.open(
        links.proposal(
          waiting.find(({ subject, origin }) => subject === name && origin === 'disk')?.id ?? '',
        ),
      );
    const part = (name: string): Locator => page.getByRole('region', { name, exact: true });
    const [idle, report, rest] = [part('Branch 1'), part('Branch 2'), part('To the model')];

    await open('wordy');
    await expect(part('Steps')).toBeInViewport({ ratio: 1 });
    await page.keyboard.press('e');
    await expect(page.locator('.view-line', { hasText: 'steps:' })).toBeInViewport();

    await open('tank-watch');
    await expect(page.getByText('17 of 20 past runs')).toBeVisible();
    await expect(report).toContainText(
      /The model replied.*stands at 69%.*The reflex would reply.*North is at 69%/,
    );
    await expect(rest).toContainText(/3 runs.*north: 95% \(filling\)2 runs.*LEAK/);

    await expect(idle).toContainText('the model was silent 6 times and spoke 4 times');
    await idle.getByRole('button', { name: 'Reply with this instead' }).click();
    await expect(idle.getByRole('heading')).toHaveText('Replies with a fixed text');

    const output = report.getByRole('textbox', { name: 'Output' });
    const real = await output.inputValue();
    await output.fill('');
    await expect(report.getByRole('status')).toContainText('It takes branch 1');
    await output.fill(real.replace('69%', '85%'));
    await expect(report.getByRole('status')).toContainText('No check accepts this line:north: 85% (filling)');
    await report.getByRole('button', { name: 'Accept north up to 89' }).click();
    await expect(report).toContainText('North is at 85%.');

    await report.getByRole('button', { name: '40 to 89' }).click();
    await report.getByLabel('Value, to').fill('30');
    await page.keyboard.press('Enter');
    await expect(report.getByRole('alert')).toContainText('Nothing would fit');
    await expectAccessible(page);
    await report.getByLabel('Value, to').fill('96');
    await page.keyboard.press('Enter');
    await expect(page.getByText('18 of 20 past runs')).toBeVisible();
    await rest.getByText('LEAK in the east pipe').click();
    await rest.getByRole('button', { name: /^Accept this very line in branch 2/ }).click();
    await expect(page.getByText('19 of 20 past runs')).toBeVisible();

    await page.getByRole('radio', { name: 'File', exact: true }).click();
    await expect(page.getByText('max: 96 } # As in winter.')).toBeAttached();
  });
});

test.describe('a cron reflex that sends', () => {
  test.use({ recorded: '' });

  test('is decided step by step, shows its script, waits while that changes, and is exported', async ({
    page,
    app,
  }) => {
    test.slow();
    const when = {
      requests: ['Chase the overdue'],
      scope: { person: 'owner', cron_job: 'a1', cwd: app.work },
    };
    const steps = ['bin/books overdue', { args: { command: 'bin/books send INV-1' }, confirm: true }];
    put(app.home, 'skills/chase/SKILL.md', skillText('chase'));
    commandJson(app, 'insights');
    await app.open('/inbox');
    put(app.home, 'skills/chase/reflexes/task.yaml', reflexYaml(steps, {}, { when, slots: {} }));
    const click = (name: string): Promise<void> =>
      page.getByRole('button', { name, exact: true }).first().click();
    const dialog = page.getByRole('dialog');
    const approve = page.getByRole('button', { name: 'Approve', exact: true });

    await expect(approve).toBeDisabled();
    await click('Run it unasked');
    await expect(page.getByText('runs unasked', { exact: true })).toBeVisible();
    await click('Discard edits');
    await click('Leave it to the model');
    await click('Save edits');
    await expect(approve).toBeEnabled();

    await click('bin/books');
    await expect(dialog.locator('.view-lines')).toContainText('#!');
    await click('Close');
    appendFileSync(join(app.work, 'bin/books'), '# edited\n');
    await page.keyboard.press('a');
    await expect(page.getByText(/bin\/books changed while this was open/).first()).toBeVisible();
    await expect(approve).toBeDisabled();
    await click('I have read it');
    await approve.click();
    await expect.poll(() => commandJson(app, 'reflexes')).toMatchObject([{ name: 'task', state: 'shadow' }]);

    await app.open(links.reflex('task'));
    await click('Dry-run');
    const network = dialog.getByRole('checkbox', { name: 'Allow the network for one run' });
    await network.check();
    await expect(dialog.getByText('Whatever the steps send is real')).toBeVisible();
    await click('Run in sandbox');
    await expect(dialog.getByText('The network was allowed')).toBeVisible();
    await expect(network).not.toBeChecked();
    await click('Close');

    await click('Export as script');
    await dialog.getByRole('radio', { name: 'Cron script' }).click();
    await expect(dialog.getByRole('button', { name: 'Send to inbox' })).toBeDisabled();
    await dialog.getByRole('checkbox', { name: /nothing is changed or sent/ }).check();
    await dialog.getByLabel('Schedule').fill('daily');
    await click('Send to inbox');
    await expect(dialog.getByText('"daily" is not a schedule')).toBeVisible();
    await expectAccessible(page);
    await dialog.getByLabel('Schedule').fill('0 7 * * *');
    await click('Send to inbox');
    await expect(page.getByRole('heading', { name: 'task.py' })).toBeVisible();
    await click('Approve');
    await expect(page.getByText('Approved the change to task.py')).toBeVisible();
    expect(readFileSync(join(app.home, 'cron/jobs.json'), 'utf8')).toContain('"state": "paused"');
  });
});
