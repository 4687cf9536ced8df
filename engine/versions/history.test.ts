import {
  chmodSync,
  cpSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import type { Desk } from '../store/desk.ts';
import { diffSnapshots } from './diff.ts';
import { historyOf, versionsSince } from './history.ts';
import { installedSkills } from './installed.ts';
import { SNAPSHOT_LIMITS } from './listing.ts';
import { scanHome } from './scan.ts';
import { readSnapshot } from './snapshots.ts';
import { findSubject, listSubjects } from './subjects.ts';

const changes = (desk: Desk, name: string): string[] =>
  historyOf(desk, findSubject(desk, name)).map((one) => one.change);
const files = (desk: Desk, name: string): string[] => [
  ...readSnapshot(desk, findSubject(desk, name).snapshot).keys(),
];

function homeWith(...folders: string[]): ReturnType<typeof testDesk> {
  const made = testDesk();
  for (const folder of folders)
    put(made.home, `skills/${folder}/SKILL.md`, skillText(folder.split('/').at(-1) ?? ''));
  expect(scanHome(made.desk)).toEqual([]);
  return made;
}

test('the first scan snapshots every skill and writes nothing in the home; the second writes nothing at all', () => {
  const { desk, home } = testDesk('v0.19.0');
  const before = fingerprint(home);
  expect(scanHome(desk)).toEqual([]);
  expect(installedSkills(desk)).toHaveLength(12);
  expect(files(desk, 'send-invoice')).toEqual(['SKILL.md', 'references/terms.md']);
  const stamp = desk.store.stamp();
  scanHome(desk);
  expect(desk.store.stamp()).toBe(stamp);
  expect(fingerprint(home)).toEqual(before);
});

test('an edit that keeps the size and the modification time is still a version, and a touch is none', () => {
  const { desk, home } = homeWith('a');
  const file = join(home, 'skills/a/SKILL.md');
  utimesSync(file, 5, 5);
  scanHome(desk);
  expect(changes(desk, 'a')).toEqual(['created']);
  put(home, 'skills/a/SKILL.md', skillText('a', 'Do the wrong.'));
  utimesSync(file, 5, 5);
  scanHome(desk);
  expect(changes(desk, 'a')).toEqual(['created', 'edited']);
});

test('a diff goes file by file, and describes binaries, links and modes', () => {
  const { desk, home } = homeWith('a');
  put(home, 'skills/a/assets/logo.png', Buffer.from([137, 0, 255]));
  symlinkSync('/nowhere', join(home, 'skills/a/assets/shared'));
  chmodSync(join(home, 'skills/a/SKILL.md'), 0o600);
  scanHome(desk);
  const latest = historyOf(desk, findSubject(desk, 'a'))[1];
  expect(
    diffSnapshots(desk, latest?.previous ?? null, latest?.snapshot ?? null).map(({ path, note }) => [
      path,
      note,
    ]),
  ).toEqual([
    ['SKILL.md', expect.stringMatching(/mode 6\d\d → 600/)],
    ['assets/logo.png', 'binary'],
    ['assets/shared', 'link'],
  ]);
});

test('reflexes, suites, nested skills and caches are no part of the skill around them', () => {
  const { desk, home } = homeWith('a');
  for (const path of ['reflexes/a.yaml', 'evals/a.yaml', 'scripts/__pycache__/x.pyc', '.git/HEAD'])
    put(home, `skills/a/${path}`, 'x');
  put(home, 'skills/a/inner/SKILL.md', skillText('inner'));
  scanHome(desk);
  expect(changes(desk, 'skill:a')).toEqual(['created']);
  expect(
    listSubjects(desk)
      .map(({ kind, name }) => `${kind}:${name}`)
      .sort(),
  ).toEqual(['reflex:a', 'skill:a', 'skill:inner', 'suite:a/evals/a.yaml']);
  expect(() => findSubject(desk, 'a')).toThrow(/fits more than one.*reflex:a/);
});

test('a history follows a move, a rename, and both at once with an edit', () => {
  const { desk, home } = homeWith('web/a', 'other');
  put(home, 'skills/web/a/reflexes/r.yaml', 'x');
  scanHome(desk);
  const { id } = findSubject(desk, 'a');
  // As across two disks, where the folder does not keep its inode.
  cpSync(join(home, 'skills/web/a'), join(home, 'skills/ops/a'), { recursive: true });
  rmSync(join(home, 'skills/web'), { recursive: true });
  scanHome(desk);
  put(home, 'skills/ops/a/SKILL.md', skillText('b'));
  scanHome(desk);
  renameSync(join(home, 'skills/ops/a'), join(home, 'skills/b'));
  put(home, 'skills/b/SKILL.md', skillText('b', 'Other words.'));
  scanHome(desk);
  expect(findSubject(desk, 'b')).toMatchObject({ id, path: 'skills/b' });
  expect(changes(desk, 'b')).toEqual(['created', 'moved', 'edited', 'edited']);
  expect(findSubject(desk, 'reflex:r')).toMatchObject({
    parent: id,
    path: 'skills/b/reflexes/r.yaml',
    version: 1,
  });
});

test('a skill deleted as an unrelated one appears is not taken for it', () => {
  const { desk, home } = homeWith('a');
  rmSync(join(home, 'skills/a'), { recursive: true });
  put(home, 'skills/b/SKILL.md', skillText('b'));
  scanHome(desk);
  expect([changes(desk, 'a'), changes(desk, 'b')]).toEqual([['created', 'deleted'], ['created']]);
});

test('archiving is told from deletion, shares a batch, and is followed back out', () => {
  const { desk, home } = homeWith('web/a', 'b');
  mkdirSync(join(home, 'skills/.archive'));
  put(home, 'skills/web/a/SKILL.md', skillText('a', 'Edited while the desk was closed.'));
  renameSync(join(home, 'skills/web/a'), join(home, 'skills/.archive/a-20261225120000'));
  rmSync(join(home, 'skills/b'), { recursive: true });
  scanHome(desk);
  expect(new Set(versionsSince(desk, 2).map((one) => one.batch)).size).toBe(1);
  expect(installedSkills(desk)).toEqual([]);
  renameSync(join(home, 'skills/.archive/a-20261225120000'), join(home, 'skills/a'));
  scanHome(desk);
  expect(changes(desk, 'a')).toEqual(['created', 'edited', 'archived', 'restored']);
  expect(changes(desk, 'b')).toEqual(['created', 'deleted']);
});

test('two skills of one name keep their own histories', () => {
  const { desk, home } = homeWith('x/twin', 'y/twin');
  put(home, 'skills/y/twin/SKILL.md', skillText('twin', 'Changed.'));
  scanHome(desk);
  expect(() => findSubject(desk, 'twin')).toThrow('skills/x/twin or skills/y/twin');
  expect([changes(desk, 'x/twin'), changes(desk, 'y/twin')]).toEqual([['created'], ['created', 'edited']]);
});

test('memory files have versions, through a link too', () => {
  const { desk, home, root } = testDesk();
  put(home, 'memories/MEMORY.md', 'one');
  put(root, 'dotfiles/soul', 'calm');
  symlinkSync(join(root, 'dotfiles/soul'), join(home, 'SOUL.md'));
  scanHome(desk);
  put(root, 'dotfiles/soul', 'brisk');
  rmSync(join(home, 'memories/MEMORY.md'));
  scanHome(desk);
  expect([changes(desk, 'soul'), changes(desk, 'MEMORY.md')]).toEqual([
    ['created', 'edited'],
    ['created', 'deleted'],
  ]);
});

test('linked skills are found once, loops end, and a link that leads nowhere is no deletion', () => {
  const { desk, home, root } = homeWith('real');
  put(root, 'disk/linked/SKILL.md', skillText('linked'));
  symlinkSync(join(root, 'disk/linked'), join(home, 'skills/linked'));
  symlinkSync('real', join(home, 'skills/alias'));
  symlinkSync('..', join(home, 'skills/real/up'));
  symlinkSync('self', join(home, 'skills/self'));
  expect(scanHome(desk)).toEqual([
    { file: join(home, 'skills/self'), message: expect.stringContaining('ELOOP') },
  ]);
  renameSync(join(root, 'disk'), join(root, 'unmounted'));
  expect(scanHome(desk).map(({ file }) => file)).toContain(join(home, 'skills/linked'));
  expect(installedSkills(desk).map(({ path }) => path)).toEqual(['skills/linked', 'skills/real']);
});

test('external skills are kept while config.yaml is broken or their folder is away', () => {
  const { desk, home, root } = testDesk();
  put(root, 'team/shared/SKILL.md', skillText('shared'));
  put(home, 'config.yaml', 'skills:\n  external_dirs: ../team\n  disabled: [shared]\n');
  scanHome(desk);
  expect(installedSkills(desk)).toMatchObject([{ path: join(root, 'team/shared'), disabled: true }]);
  renameSync(join(root, 'team'), join(root, 'away'));
  expect(scanHome(desk)).toHaveLength(1);
  put(home, 'config.yaml', 'skills: [');
  expect(scanHome(desk)).toEqual([
    { file: join(home, 'config.yaml'), message: expect.stringMatching(/Not valid YAML.*line/) },
  ]);
  expect(changes(desk, 'shared')).toEqual(['created']);
});

test('a broken SKILL.md is named with its cause on every scan, and still has a history', () => {
  const { desk, home } = homeWith('good');
  put(home, 'skills/bad/SKILL.md', '---\nname: bad\ndescription: Use when: it rains\n---\nBody\n');
  put(home, 'skills/wide/SKILL.md', Buffer.from(`\uFEFF${skillText('wide')}`, 'utf16le'));
  for (const _ of [1, 2]) {
    expect(scanHome(desk)).toEqual([
      { file: join(home, 'skills/bad/SKILL.md'), message: expect.stringMatching(/not valid YAML.*line 3/) },
      { file: join(home, 'skills/wide/SKILL.md'), message: expect.stringContaining('not UTF-8') },
    ]);
  }
  expect(installedSkills(desk).map(({ name }) => name)).toEqual(['bad', 'good', 'wide']);
});

test('what is past a limit is named and left out, and the rest of the skill keeps its history', () => {
  const { desk, home } = homeWith('a');
  put(home, 'skills/a/assets/model.bin', '');
  truncateSync(join(home, 'skills/a/assets/model.bin'), SNAPSHOT_LIMITS.fileBytes + 1);
  put(home, `skills/a/assets/${'d/'.repeat(SNAPSHOT_LIMITS.depth)}deep.txt`, 'x');
  for (let index = 0; index <= SNAPSHOT_LIMITS.files; index++) put(home, `skills/a/templates/${index}`, '');
  put(home, 'skills/a/SKILL.md', skillText('a', 'Edited.'));
  expect(
    scanHome(desk)
      .map(({ message }) => message)
      .sort(),
  ).toEqual([
    expect.stringContaining('larger than 32 MiB'),
    expect.stringContaining('more than 32 folders deep'),
    expect.stringContaining('more than 5000 files'),
  ]);
  expect([changes(desk, 'a'), files(desk, 'a')]).toEqual([['created', 'edited'], ['SKILL.md']]);
});

test('a change made while the desk was closed is dated by its files', () => {
  const { desk, home, clock } = homeWith('a');
  put(home, 'skills/a/SKILL.md', skillText('a', 'Overnight.'));
  utimesSync(join(home, 'skills/a/SKILL.md'), 0, new Date('2026-12-26T03:00:00Z'));
  clock.now = new Date('2026-12-26T09:00:00Z');
  scanHome(desk);
  expect(versionsSince(desk, 1)).toMatchObject([
    { at: statSync(join(home, 'skills/a/SKILL.md')).mtime.toISOString(), seen_at: clock.now.toISOString() },
  ]);
});
