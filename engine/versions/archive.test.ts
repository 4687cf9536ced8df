import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { putFile, skillText } from '../../e2e/support/staged-files.ts';
import { type TestInbox, testInbox } from '../../e2e/support/staging.ts';
import leftOutMigration from '../store/migrations/desk/14-left-out.ts';
import { SNAPSHOT_LIMITS } from './listing.ts';

const reason = 'I use it';

function archive({ home }: TestInbox, name: string): void {
  mkdirSync(join(home, 'skills/.archive'), { recursive: true });
  renameSync(join(home, 'skills', name), join(home, 'skills/.archive', name));
}

/** A skill with a reflex, and with two files that snapshots leave out. */
async function bulkySkill(): Promise<TestInbox> {
  const inbox = await testInbox();
  putFile(inbox.home, 'skills/notes/.env', 'KEY=1');
  putFile(inbox.home, 'skills/notes/reflexes/task.yaml', reflexYaml(['echo {{client}}']));
  putFile(inbox.home, 'skills/notes/data/model.bin', '');
  truncateSync(join(inbox.home, 'skills/notes/data/model.bin'), SNAPSHOT_LIMITS.fileBytes + 1);
  await inbox.api.inbox.approve({ id: (await inbox.waiting())[0]?.id ?? '' });
  return inbox;
}

test('reverting an archiving moves the whole folder back and tells the curator; undoing that archives it again', async () => {
  const inbox = await bulkySkill();
  const { api, home, read, waiting } = inbox;
  archive(inbox, 'notes');
  putFile(home, 'skills/.usage.json', JSON.stringify({ notes: { state: 'archived', use_count: 3 } }));
  putFile(home, 'skills/.bundled_manifest', `notes:${'0'.repeat(32)}\n`);
  putFile(home, 'skills/.curator_suppressed', 'notes\nother\n');
  const id = (await waiting())[0]?.id ?? '';
  const state = () => [
    readdirSync(join(home, 'skills/.archive')),
    JSON.parse(read('skills/.usage.json')).notes.state,
    read('skills/.curator_suppressed'),
  ];
  expect((await api.inbox.reject({ id, reason })).reason).toBe(reason);
  expect(state()).toEqual([[], 'active', 'other\n']);
  expect(readdirSync(join(home, 'skills/notes')).sort()).toEqual(['.env', 'SKILL.md', 'data', 'reflexes']);
  expect(await waiting()).toEqual([]);

  await api.inbox.undo({ id });
  expect(state()).toEqual([['notes'], 'archived', 'other\nnotes\n']);
  expect([existsSync(join(home, 'skills/notes')), read('skills/.archive/notes/.env')]).toEqual([
    false,
    'KEY=1',
  ]);
  expect(await waiting()).toMatchObject([{ id, state: 'pending' }]);
  await api.inbox.reject({ id, reason });
  expect(state()).toEqual([[], 'active', 'other\n']);
});

test('an edit made in the archive gets a version before a restore replaces it', async () => {
  const inbox = await testInbox();
  archive(inbox, 'notes');
  await inbox.waiting();
  putFile(inbox.home, 'skills/.archive/notes/SKILL.md', skillText('notes', 'Edited there.'));
  await inbox.api.versions.rollback({ subject: 'notes', to: 1, reason });
  expect(inbox.read('skills/notes/SKILL.md')).toBe(skillText('notes'));
  await inbox.api.versions.rollback({ subject: 'notes', reason });
  expect(inbox.read('skills/notes/SKILL.md')).toContain('Edited there.');
});

test('restoring a deleted skill names what had no copy: beforehand, by a revert and by a rollback', async () => {
  const { api, home, waiting } = await bulkySkill();
  const named = /\.env has no copy.*secrets.*data\/model\.bin has no copy.*32 MiB/s;
  rmSync(join(home, 'skills/notes'), { recursive: true });
  const id = (await waiting())[0]?.id ?? '';
  expect((await api.inbox.review({ id })).findings.map(({ detail }) => detail).join()).toMatch(named);
  expect((await api.inbox.reject({ id, reason })).reason).toMatch(named);
  await waiting();
  rmSync(join(home, 'skills/notes'), { recursive: true });
  expect((await api.versions.rollback({ subject: 'notes', to: 1, reason })).notes.join()).toMatch(named);
});

test('a file that grew too large comes back as it was, and that is said', async () => {
  const { api, home, read, waiting } = await testInbox();
  putFile(home, 'skills/notes/log.txt', 'short');
  await waiting();
  truncateSync(join(home, 'skills/notes/log.txt'), SNAPSHOT_LIMITS.fileBytes + 1);
  await waiting();
  rmSync(join(home, 'skills/notes'), { recursive: true });
  const { notes } = await api.versions.rollback({ subject: 'notes', reason });
  expect([read('skills/notes/log.txt'), notes[0]]).toEqual([
    'short',
    expect.stringContaining('log.txt has only an older copy'),
  ]);
});

test.each(['by the desk', 'by Hermes', 'with an edit'])(
  'a mass change tells archives from a deletion, and counts one restored %s as it now is',
  async (how) => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const inbox = await testInbox(Object.fromEntries(names.map((name) => [name, skillText(name)])));
    const { api, home, waiting } = inbox;
    for (const name of names.slice(0, 4)) archive(inbox, name);
    rmSync(join(home, 'skills/e'), { recursive: true });
    const id = (await waiting())[0]?.id ?? '';
    expect((await api.inbox.review({ id })).proposal.summary).toBe('4 archived, 1 deleted without review');
    if (how === 'by the desk') await api.versions.rollback({ subject: 'a', reason });
    else renameSync(join(home, 'skills/.archive/a'), join(home, 'skills/a'));
    if (how === 'with an edit') {
      putFile(home, 'skills/b/SKILL.md', skillText('b', 'Written anew.'));
      await waiting();
      await api.inbox.merge({ id });
    }
    const summary = `${how === 'with an edit' ? '1 edited, 2' : '3'} archived, 1 deleted without review`;
    expect(await waiting()).toMatchObject([{ id, state: 'pending', subject: '4 skills', summary }]);
    const { files } = await api.inbox.review({ id });
    expect(files.slice(1).map(({ path, archived }) => [path, archived])).toEqual([
      ['c/SKILL.md', true],
      ['d/SKILL.md', true],
      ['e/SKILL.md', undefined],
    ]);
    await api.inbox.reject({ id, reason });
    for (const name of names) expect(inbox.read(`skills/${name}/SKILL.md`)).toBe(skillText(name));
  },
);

test('a restore brings back the empty folders that the skill had when it went', async () => {
  const { api, home, waiting } = await testInbox();
  const at = (path: string): string => join(home, 'skills/notes', path);
  for (const folder of ['out/daily', 'old']) mkdirSync(at(folder), { recursive: true });
  await waiting();
  rmSync(at('old'), { recursive: true });
  expect(await waiting()).toEqual([]);
  rmSync(at(''), { recursive: true });
  await api.inbox.reject({ id: (await waiting())[0]?.id ?? '', reason });
  expect(readdirSync(at(''), { recursive: true, encoding: 'utf8' }).sort()).toEqual([
    'SKILL.md',
    'out',
    join('out', 'daily'),
  ]);

  putFile(home, 'skills/notes/out/daily/report.txt', 'Unreviewed.');
  await api.inbox.reject({ id: (await waiting())[0]?.id ?? '', reason });
  expect(readdirSync(at('out/daily'))).toEqual([]);
});

test('a large file of a skill that was deleted before the upgrade is named too', async () => {
  const { api, desk, home, waiting } = await bulkySkill();
  rmSync(join(home, 'skills/notes'), { recursive: true });
  await waiting();
  desk.store.db.exec(`DROP TABLE left_out; ${leftOutMigration}`);
  expect((await api.versions.rollback({ subject: 'notes', reason })).notes).toContain(
    'notes/data/model.bin has no copy, and cannot be restored: it is larger than 32 MiB.',
  );
});
