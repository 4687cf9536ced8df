import { readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { searchAudit } from '../store/audit-search.ts';
import type { Desk } from '../store/desk.ts';
import { SNAPSHOT_LIMITS } from './listing.ts';
import type { FileSetChange } from './plan.ts';
import { scanHome } from './scan.ts';
import { fileTree, readSnapshot, saveSnapshot, type TreeFile, textFile } from './snapshots.ts';
import { findSubject } from './subjects.ts';
import { snapshotOnDisk, type Write, writeHome } from './write.ts';

function write(
  desk: Desk,
  changes: FileSetChange[],
  more: Partial<Write> = {},
): ReturnType<typeof writeHome> {
  return writeHome(desk, OPERATOR, {
    changes,
    origin: 'operator',
    action: 'approve',
    reason: 'Looks right',
    ...more,
  });
}

function adding(desk: Desk, files: Record<string, TreeFile>): FileSetChange {
  const { id, snapshot } = findSubject(desk, 'a');
  return {
    subject: id,
    base: snapshot,
    next: saveSnapshot(desk, new Map([...readSnapshot(desk, snapshot), ...Object.entries(files)])),
  };
}

function homeWithLinks(): ReturnType<typeof testDesk> & { everything: () => unknown } {
  const made = testDesk();
  const { desk, home, work } = made;
  put(home, 'skills/a/SKILL.md', skillText('a'));
  put(home, 'state.db', 'history');
  for (const link of ['skills/a/references', 'skills/a/reflexes', 'skills/elsewhere'])
    symlinkSync(work, join(home, link));
  symlinkSync('state.db', join(home, 'notes.txt'));
  scanHome(desk);
  return { ...made, everything: () => [fingerprint(home), fingerprint(work)] };
}

test.each([
  '../b/x',
  '/tmp/x',
  'x/../../y',
  '..\\y',
  'references/x.md',
  'backup/SKILL.md',
  'reflexes/r.yaml',
  '.git/hooks/pre-commit',
  '',
])('a skill cannot be given a file at "%s"', (path) => {
  const { desk, everything } = homeWithLinks();
  const before = everything();
  expect(() => write(desk, [adding(desk, { [path]: textFile('x') })])).toThrow('cannot be written');
  expect(everything()).toEqual(before);
});

test.each([
  ['skill', '../escape'],
  ['skill', 'skills/a/references/new'],
  ['skill', 'skills/elsewhere'],
  ['skill', 'skills/.archive/x'],
  ['reflex', 'skills/a/reflexes/r.yaml'],
  ['memory', 'config.yaml'],
  ['file', '../x'],
  ['file', 'state.db'],
  ['file', 'state.db-wal'],
  ['file', 'notes.txt'],
] as const)('a new %s cannot be written at %s', (kind, path) => {
  const { desk, everything } = homeWithLinks();
  const before = everything();
  const next = saveSnapshot(desk, fileTree('SKILL.md', skillText('new')));
  expect(() => write(desk, [{ kind, path, base: null, next }])).toThrow(
    /cannot be written|nothing is written through/,
  );
  expect(everything()).toEqual(before);
});

test('a new skill, its first reflex and a plain file go in one write, with one entry for each subject', () => {
  const { desk, home } = testDesk();
  const created = (
    kind: 'skill' | 'reflex' | 'file',
    path: string,
    name: string,
    text: string,
  ): FileSetChange => ({
    kind,
    path,
    base: null,
    next: saveSnapshot(desk, fileTree(name, text)),
  });
  const versions = write(desk, [
    created('skill', 'skills/ops/new', 'SKILL.md', skillText('new')),
    created('reflex', 'skills/ops/new/reflexes/r.yaml', 'r.yaml', 'name: r'),
    created('file', 'scripts/job.sh', 'job.sh', 'date'),
  ]);
  expect(versions.map(({ path }) => path)).toEqual(['skills/ops/new', 'skills/ops/new/reflexes/r.yaml']);
  expect(readFileSync(join(home, 'scripts/job.sh'), 'utf8')).toBe('date');
  scanHome(desk);
  expect(searchAudit(desk, { subject: 'new' }).map(({ action, subject }) => `${action} ${subject}`)).toEqual([
    'approve r',
    'approve new',
  ]);
});

test('a stale base refuses the whole write, and the newer text gets its version', () => {
  const { desk, home, everything } = homeWithLinks();
  put(home, 'pending/skills/1.json', '{}');
  const record = { kind: 'file', path: 'pending/skills/1.json' } as const;
  const changes = [
    { ...record, base: snapshotOnDisk(desk, record), next: null },
    adding(desk, { 'x.md': textFile('x') }),
  ];
  put(home, 'skills/a/SKILL.md', skillText('a', 'Hermes was first.'));
  const before = everything();
  expect(() => write(desk, changes)).toThrow(expect.objectContaining({ code: 'stale' }));
  expect(everything()).toEqual(before);
  scanHome(desk);
  expect(findSubject(desk, 'a').version).toBe(2);
});

test('if the commit fails, the files are put back and nothing is recorded', () => {
  const { desk, everything } = homeWithLinks();
  const before = everything();
  const alsoCommit = (): never => {
    throw new Error('already decided');
  };
  const change = adding(desk, {
    'SKILL.md': textFile(skillText('a', 'New.')),
    'scripts/x/y.sh': textFile('y'),
  });
  expect(() => write(desk, [change], { alsoCommit })).toThrow('already decided');
  expect(everything()).toEqual(before);
  scanHome(desk);
  expect([findSubject(desk, 'a').version, searchAudit(desk, {})]).toEqual([1, []]);
});

test('a file too large to snapshot is never replaced', () => {
  const { desk, home } = homeWithLinks();
  put(home, 'skills/a/big', '');
  truncateSync(join(home, 'skills/a/big'), SNAPSHOT_LIMITS.fileBytes + 1);
  expect(() => write(desk, [adding(desk, { big: textFile('small') })])).toThrow('larger than 32 MiB');
});
