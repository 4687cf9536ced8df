import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { propose } from '../../engine/review/propose.ts';
import { links } from '../../shared/links.ts';
import { OPERATOR } from '../support/desk.ts';
import { put } from '../support/files.ts';
import { reflexYaml } from '../support/reflex.ts';
import { expect, prepare, test } from './fixture.ts';

test.use({ recorded: undefined });

test('a reflex whose back-test fails is approved only with a reason', async ({ app, page }) => {
  let id = '';
  await prepare(app, async ({ remember, desk, work }) => {
    await remember(8);
    put(work, 'lib.sh', 'eval "$HOOK"\n');
    appendFileSync(join(work, 'log.sh'), '. ./lib.sh\n');
    const files = { 'task.yaml': reflexYaml(['./log.sh {{client}} --twice'], { cwd: work }) };
    const draft = {
      kind: 'reflex',
      subject: 'task',
      skill: 'time',
      origin: 'operator',
      summary: 'Mine',
    } as const;
    id = propose(desk, OPERATOR, { ...draft, files }).id;
  });
  await app.open(links.proposal(id));
  await expect(page.getByRole('button', { name: 'lib.sh', exact: true })).toBeVisible();
  await expect(page.getByText(/Not covered by the approval.*eval/)).toBeVisible();
  await page.getByRole('button', { name: /^Approve( A)?$/i }).click();
  await expect(page.getByRole('dialog')).toContainText('failed back-test');
  await page.getByLabel('Reason').fill('The flag is new');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Approved task.')).toBeVisible();
});

for (const [edit, from, to, before, after] of [
  [
    'an edit',
    'name: task',
    'name: task\ndescription: Logs time',
    'takes it out of service',
    'task is out of service',
  ],
  ['a rename', 'name: task', 'name: hours', 'renames task to hours', 'It has kept its record'],
] as const) {
  test(`what ${edit} does to a live reflex is said before and after`, async ({ app, page }) => {
    let id = '';
    await prepare(app, async ({ goLive, api, home }) => {
      await goLive();
      const yaml = readFileSync(join(home, 'skills/time/reflexes/task.yaml'), 'utf8').replace(from, to);
      id = (await api.inbox.startEdit({ subject: 'reflex:task', files: { 'task.yaml': yaml } })).id;
    });
    await app.open(links.proposal(id));
    await expect(page.getByText(before)).toBeVisible();
    await page.getByRole('button', { name: /^Approve( A)?$/i }).click();
    await expect(page.getByText(after)).toBeVisible();
  });
}

test('a rejected candidate is reopened into the list, ready to approve', async ({ app, page }) => {
  await prepare(app, async ({ remember, api }) => {
    await remember(20);
    const [candidate] = await api.inbox.list({});
    await api.inbox.reject({ id: candidate?.id ?? '', reason: 'Not yet' });
  });
  await app.open(links.inbox);
  await page.getByRole('combobox').selectOption('rejected');
  await page.getByRole('button', { name: 'Reopen' }).click();
  await expect(page.getByRole('combobox').first()).toHaveValue('waiting');
  await expect(page.getByRole('button', { name: /^Approve( A)?$/i })).toBeEnabled();
  await expect(page.getByText('changed while this was open')).toBeHidden();
});
