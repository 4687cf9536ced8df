import { existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { releasedDesk } from '../../e2e/support/released-desk.ts';
import { directClient } from '../api/client.ts';
import { fileText } from '../text/decode.ts';

/** Each of `paths` is a plain skill. */
async function library(paths: string[], files: Record<string, string | Buffer> = {}) {
  const { api, home } = testDesk();
  for (const path of paths) put(home, `skills/${path}/SKILL.md`, skillText(path.split('/').at(-1) ?? ''));
  for (const [path, text] of Object.entries(files)) put(home, path, text);
  await api.app.refresh();
  const { skills } = await api.library.list();
  const idOf = (path: string) => skills.find((skill) => skill.path === `skills/${path}`)?.id ?? '';
  const propose = async (action: 'archive' | 'disable', ...some: string[]) =>
    (await api.library.propose({ action, skills: some.map(idOf) })).proposal.id;
  const at = (path: string) => join(home, 'skills', path);
  return { api, home, propose, at };
}

test('namesakes with one text each get their own folder back from the archive', async () => {
  const { api, propose, at } = await library(['a/x', 'b/x', '.archive/x'], {
    'skills/a/x/.env': 'A',
    'skills/b/x/.env': 'B',
  });
  const id = await propose('archive', 'a/x', 'b/x');
  await api.inbox.approve({ id });
  await api.inbox.undo({ id });
  expect([fileText(at('a/x/.env')), fileText(at('b/x/.env'))]).toEqual(['A', 'B']);
});

test('a namesake that stays is not marked as archived', async () => {
  const usage = '{"x":{"state":"active"}}';
  const { api, propose, at } = await library(['a/x', 'b/x'], {
    'skills/.usage.json': usage,
    'skills/.bundled_manifest': `x:${'0'.repeat(32)}\n`,
  });
  await api.inbox.approve({ id: await propose('archive', 'b/x') });
  expect([fileText(at('.usage.json')), existsSync(at('.curator_suppressed'))]).toEqual([usage, false]);
});

test('undo brings back the rest after some skills have come back by themselves', async () => {
  const { api, propose, at } = await library(['c/x', 'c/y', 'c/z']);
  const id = await propose('archive', 'c/x', 'c/y', 'c/z');
  await api.inbox.approve({ id });
  await api.versions.rollback({ subject: 'x', reason: 'Wanted after all' });
  // As `hermes curator restore` does it.
  renameSync(at('.archive/y'), at('y'));
  await api.inbox.undo({ id });
  const { skills } = await api.library.list();
  expect(skills.map(({ path }) => path)).toEqual(['skills/c/x', 'skills/y', 'skills/c/z']);
});

test('what has changed around a skill since the proposal stops the approval, though no scan saw it', async () => {
  const { api, home, propose, at } = await library(['holder', 'pinned', 'target', 'moved', 'twin', 'other']);
  const cases: [string, RegExp][] = [
    [await propose('archive', 'holder'), /holds another skill/],
    [await propose('archive', 'pinned'), /it is pinned/],
    [await propose('archive', 'target'), /has a link into its folder/],
    [await propose('archive', 'moved'), /moved|stale/],
    [await propose('disable', 'twin'), /would disable another skill/],
  ];
  put(home, 'skills/holder/inner/SKILL.md', skillText('inner'));
  put(home, 'skills/.usage.json', '{"pinned":{"pinned":true}}');
  symlinkSync('../target/SKILL.md', at('other/guide.md'));
  mkdirSync(at('c'));
  renameSync(at('moved'), at('c/moved'));
  put(home, 'skills/c/twin/SKILL.md', skillText('twin', 'Another.'));
  const before = fingerprint(home);
  for (const [id, cause] of cases) await expect(api.inbox.approve({ id })).rejects.toThrow(cause);
  expect(fingerprint(home)).toEqual(before);
});

test('a merge keeps each rule under its heading, both files of one name, and the line endings', async () => {
  const table = (row: string) => `| a | b |\n| - | - |\n| ${row} |`;
  const own = skillText(
    'x',
    `# X\n## Steps\n1. Run scripts/go.py.\n2. Post.\n\n## Never\n- Guess.\n\n${table('1 | 2')}`,
  );
  const { api, at } = await library([], {
    'skills/x/SKILL.md': own.replaceAll('\n', '\r\n'),
    'skills/x/scripts/go.py': 'X',
    'skills/y/SKILL.md': skillText(
      'y',
      `# Y\n## Steps\n1. Post.\n2. Run scripts/go.py.\n3. Then:\n   ~~~\n   # wait\n   ~~~\n\n## Never\n- Guess.\n- Delete the log.\n\n${table('3 | 4')}`,
    ),
    'skills/y/scripts/go.py': 'Y',
    'skills/y/.env': 'KEY=1',
  });
  const { proposal, notes } = await api.library.merge({ into: 'x', skills: ['y'] });
  expect(notes).toEqual(["Not merged, and left in y's folder: .env."]);
  await api.inbox.approve({ id: proposal.id });
  const added = `### Steps\n\n2. Run scripts/go-y.py.\n3. Then:\n   ~~~\n   # wait\n   ~~~\n\n### Never\n\n- Delete the log.\n\n${table('3 | 4')}\n`;
  expect(fileText(at('x/SKILL.md'))).toBe(`${own}\n## From y\n\n${added}`.replaceAll('\n', '\r\n'));
  expect([fileText(at('x/scripts/go.py')), fileText(at('x/scripts/go-y.py'))]).toEqual(['X', 'Y']);
});

test('no merge goes where its text would be garbled, overwritten or never loaded', async () => {
  const { api } = await library(['own', 'idle', 'hubbed'], {
    'skills/old/SKILL.md': Buffer.from(skillText('old', 'Café'), 'latin1'),
    'skills/.hub/lock.json': JSON.stringify({ installed: { hubbed: { install_path: 'hubbed' } } }),
    'config.yaml': 'skills:\n  disabled: [idle]\n',
  });
  const merge = (into: string, other = 'own') => api.library.merge({ into, skills: [other] });
  await expect(merge('idle')).rejects.toThrow(/is disabled/);
  await expect(merge('hubbed')).rejects.toThrow(/update would overwrite/);
  await expect(merge('old')).rejects.toThrow(/not UTF-8/);
  await expect(merge('own', 'old')).rejects.toThrow(/of old is not UTF-8/);
});

test('a merge is not carried over an edit to a skill that it absorbs; a plain archiving is', async () => {
  const { api, home, propose } = await library(['x'], { 'skills/y/SKILL.md': skillText('y', 'Old.') });
  const { proposal } = await api.library.merge({ into: 'x', skills: ['y'] });
  const id = await propose('archive', 'y');
  put(home, 'skills/y/SKILL.md', skillText('y', 'Old.\n\nA new lesson.'));
  await api.app.refresh();
  await expect(api.inbox.merge({ id: proposal.id })).rejects.toThrow(/y has changed since/);
  expect(await api.inbox.merge({ id })).toMatchObject({ state: 'pending' });
});

test('after an upgrade, the skills that the release did not look at are no change; later ones are', async () => {
  const { home, open } = releasedDesk('secrets');
  put(home, 'skills/flat.md', skillText('flat'));
  put(home, 'plugins/port/plugin.yaml', 'name: port\n');
  put(home, 'plugins/port/skills/berths/SKILL.md', skillText('berths'));
  put(home, 'skills/fresh/SKILL.md', skillText('fresh'));
  const api = directClient(open(), { kind: 'operator', name: 'op' });
  const unreviewed = async () => {
    await api.app.refresh();
    return (await api.inbox.list({}))
      .flatMap(({ form, subject }) => (form === 'unreviewed' ? subject : []))
      .sort();
  };
  // The release had seen `demo` edited.
  expect(await unreviewed()).toEqual(['demo', 'fresh']);
  put(home, 'skills/later.md', skillText('later'));
  put(home, 'skills/flat.md', skillText('flat', 'Edited.'));
  expect(await unreviewed()).toEqual(['demo', 'flat', 'fresh', 'later']);
});
