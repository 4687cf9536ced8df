import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import type { EpisodeRow } from '../../shared/contract/outcomes.ts';
import { links } from '../../shared/links.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { commandJson } from '../support/command.ts';
import { turnBegan } from '../support/routing.ts';
import { putFile, skillText, stage } from '../support/staged-files.ts';
import { type App, expect, prepare, test } from './fixture.ts';

const NOTES = 'skills/notes/SKILL.md';
const BASE = skillText('notes');
const PATCH = { action: 'patch', name: 'notes', old_string: 'First', new_string: 'One' };

const read = (app: App, path: string): string => readFileSync(join(app.home, path), 'utf8');
const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
const pane = (page: Page): Locator => page.getByRole('region', { name: 'Proposal', exact: true });
const states = (app: App): string[] => commandJson<Proposal[]>(app, 'inbox').map(({ state }) => state);

async function typeAtEnd(page: Page, text: string): Promise<void> {
  await expect(page.locator('.monaco-diff-editor .view-line').last()).toBeAttached();
  await page.keyboard.press('e');
  await expect(page.locator('.monaco-editor :focus')).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

test.describe('on a small home', () => {
  test.use({ recorded: '' });

  test('a double click, a double press and a held key each approve one proposal', async ({ app, page }) => {
    for (const name of 'abcdef')
      stage(app.home, name, { action: 'create', name, content: skillText(name, name.repeat(9)) });
    await app.open('/inbox');
    const approve = button(page, 'Approve unevaluated');
    const click = async (clickCount: number): Promise<void> => {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
    };
    const rows = page.getByRole('list', { name: 'Proposals' }).getByRole('listitem');
    const next = async (left: number): Promise<void> => {
      await expect(rows).toHaveCount(left);
      await expect(approve).toBeEnabled();
    };
    await next(6);
    await approve.hover();
    await click(1);
    await next(5);
    await click(2);

    // The system counts two clicks as single ones if the pointer moves between them.
    await click(1);
    await click(1);
    await next(4);

    await page.keyboard.type('aa');
    await next(3);

    await page.keyboard.down('a');
    await next(2);
    await page.keyboard.down('a');
    await page.keyboard.up('a');
    await page.keyboard.press('?');
    await expect(page.getByRole('dialog')).toContainText('by itself');
    expect(states(app).filter((state) => state === 'approved')).toHaveLength(4);
  });

  for (const [name, saved] of Object.entries({
    'mixed CRLF and LF': BASE.replace('Steps\n', 'Steps\r\n').replace('First.\n', 'First.\r\n'),
    'a byte order mark, a lone CR and no final newline': `\uFEFF${BASE.replace('Second.\n', 'Second.\r').trimEnd()}`,
  }))
    test(`a file with ${name} shows its one change, and keeps its other bytes`, async ({ app, page }) => {
      putFile(app.home, NOTES, saved);
      stage(app.home, 'a1', PATCH);
      await app.open('/inbox/a1');
      await expect(pane(page).locator('.editor.modified .line-insert')).toHaveCount(1);
      await typeAtEnd(page, 'a');
      await button(page, 'Save edits').click();
      expect(read(app, NOTES)).toBe(saved);
      await button(page, 'Approve unevaluated').click();
      await expect.poll(() => read(app, NOTES)).toBe(`${saved.replace('First', 'One')}a`);
    });

  test('a fix by hand goes stale when its file changes, and merges', async ({ app, page }) => {
    putFile(app.home, NOTES, BASE);
    stage(app.home, 'a1', { ...PATCH, old_string: 'Frist' });
    await app.open('/inbox/a1');
    await typeAtEnd(page, 'Mine');
    putFile(app.home, NOTES, BASE.replace('First', 'Theirs'));
    await expect(pane(page)).toContainText('Stale');
    await button(page, 'Save edits').click();
    await button(page, 'Merge').click();
    await button(page, 'Approve unevaluated').click();
    await expect.poll(() => read(app, NOTES)).toBe(`${BASE.replace('First', 'Theirs')}Mine`);

    await button(page, 'Revert').click();
    await page.getByLabel('Reason').fill('Not mine');
    await page.keyboard.press('Enter');
    await expect.poll(() => read(app, NOTES)).toBe(`${BASE}Mine`);
  });

  test('four memory writes are approved together', async ({ app, page }) => {
    for (const id of 'abcd') stage(app.home, id, { action: 'add', content: `Fact ${id}.` }, 'memory');
    await app.open('/inbox');
    await expect(button(page, 'Approve')).toBeVisible();
    await page.keyboard.press('Shift+X');
    await button(page, 'Approve all').click();
    await button(page, 'Approve').click();
    await expect(page.getByText('Approved 4 proposals.')).toBeVisible();
    expect(read(app, 'memories/MEMORY.md').match(/Fact/g)).toHaveLength(4);
    await button(page, 'Undo').click();
    await expect(page.getByText('4 proposals wait again.')).toBeVisible();
  });

  test('a report stays open, and about its own run, when a request arrives', async ({ app, page }) => {
    await prepare(app, async ({ goLive, turn }) => {
      await goLive();
      await turn('log time for Acme');
    });
    await app.open(links.decisions);
    await button(page, 'This was wrong').click();
    await page.getByLabel('Reason').fill('Acme is a vendor');
    await prepare(app, ({ send }) => send(turnBegan('later', 'what is new', app.work)));
    await expect(page.locator('.list-row', { hasText: 'what is new' })).toBeAttached();
    await page.keyboard.press('Enter');
    await expect(page.getByText('Reported as wrong: Acme is a vendor')).toBeVisible();
    await expect(page.getByRole('heading', { name: 'log time for Acme' })).toBeVisible();
  });

  test('a script that changes again as it is read is not approved unseen', async ({ app, page }) => {
    await prepare(app, ({ goLive }) => goLive());
    appendFileSync(join(app.home, 'skills/time/SKILL.md'), 'Round to the hour.\n');
    await app.open(links.reflex('task'));
    await expect(button(page, 'Approve again')).toBeEnabled();
    appendFileSync(join(app.home, 'skills/time/SKILL.md'), 'Round up.\n');
    await expect(button(page, 'Approve again')).toBeDisabled();
    await button(page, 'I have read it').click();
    await expect(button(page, 'Approve again')).toBeEnabled();
  });
});

test('typing outside a field and a slow sequence give no verdict, and a key by itself does', async ({
  app,
  page,
}) => {
  await app.open('/episodes');
  await expect(button(page, 'Success')).toBeVisible();
  await page.keyboard.type('/deploy\n');
  await expect(page).toHaveURL(/episodes\/.+search=deploy/);
  await expect(button(page, 'Success')).toBeVisible();
  await page.keyboard.type('suf', { delay: 450 });
  await expect(page.getByText('That looked like typing')).toBeVisible();

  await page.keyboard.press('Escape');
  await page.keyboard.press('u');
  await expect(page.getByText('Recorded your verdict: unknown')).toBeVisible();
  await page.keyboard.type('gs', { delay: 1200 });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Skills');
  const judged = commandJson<EpisodeRow[]>(app, 'episodes').filter((row) => row.judged_by === 'operator');
  expect(judged).toMatchObject([{ outcome: 'unknown' }]);
});
