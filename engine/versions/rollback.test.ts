import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT, OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { directClient } from '../api/client.ts';
import { versionsSince } from './history.ts';
import { rollback } from './rollback.ts';
import { scanHome } from './scan.ts';
import { findSubject } from './subjects.ts';

const reason = 'It was better before';

test('a rollback is a new, audited version that can itself be undone', async () => {
  const { api, desk, home } = testDesk('v0.19.0');
  scanHome(desk);
  const first = fingerprint(home);
  put(home, 'skills/web/deploy-site/SKILL.md', skillText('deploy-site', 'Skip the build.'));
  const edited = fingerprint(home);
  const { versions, notes } = await api.versions.rollback({ subject: 'deploy-site', reason });
  expect(fingerprint(home)).toEqual(first);
  expect(versions).toMatchObject([{ version: 3, origin: 'rollback', actor: 'operator:op', reason }]);
  expect(notes.join()).toContain('until it is restarted');
  await api.versions.rollback({ subject: 'deploy-site', reason });
  expect(fingerprint(home)).toEqual(edited);
  const log = await api.versions.audit({ subject: 'deploy-site' });
  expect(log.map(({ action }) => action)).toEqual(['rollback', 'rollback', 'observe']);
  expect(log[1]?.detail).toMatchObject({
    to: 1,
    before: versions[0]?.previous,
    after: versions[0]?.snapshot,
  });
});

const folder = fc.dictionary(
  fc.constantFrom('a', 'a/b', 'a/b/c', 'scripts', 'scripts/run me.sh', 'références/说明.md'),
  fc.oneof(
    fc.record({ bytes: fc.uint8Array({ maxLength: 3 }), mode: fc.constantFrom(0o644, 0o755, 0o600, 0o444) }),
    fc.record({ link: fc.constantFrom('../../../outside', 'SKILL.md', 'nowhere') }),
  ),
);

test('any version comes back byte for byte, whatever took its place, and nothing outside changes', () => {
  const { desk, home, root } = testDesk();
  const skill = join(home, 'skills/s');
  put(root, 'outside/b', 'not ours');
  const outside = fingerprint(join(root, 'outside'));
  const become = (
    files: typeof folder extends fc.Arbitrary<infer Files> ? Files : never,
    body: string,
  ): void => {
    rmSync(skill, { recursive: true, force: true });
    put(skill, 'SKILL.md', skillText('s', body));
    for (const [path, file] of Object.entries(files)) {
      if (Object.keys(files).some((other) => path.startsWith(`${other}/`))) continue;
      mkdirSync(join(skill, path, '..'), { recursive: true });
      if ('link' in file) symlinkSync(file.link, join(skill, path));
      else put(skill, path, Buffer.from(file.bytes), file.mode);
    }
  };
  fc.assert(
    fc.property(folder, folder, (old, next) => {
      become(old, 'Old.');
      scanHome(desk);
      const [subject, wanted] = [findSubject(desk, 's'), fingerprint(skill)];
      become(next, 'New.');
      rollback(desk, OPERATOR, subject, { to: subject.version, reason });
      expect(fingerprint(skill)).toEqual(wanted);
      expect(fingerprint(join(root, 'outside'))).toEqual(outside);
    }),
    { numRuns: 30 },
  );
});

test('a deleted skill comes back with its scripts, modes and reflexes, and can go again', async () => {
  const { api, desk, home } = testDesk();
  put(home, 'skills/ops/a/SKILL.md', skillText('a'));
  put(home, 'skills/ops/a/scripts/run.sh', 'echo', 0o755);
  put(home, 'skills/ops/a/reflexes/r.yaml', 'name: r');
  scanHome(desk);
  const before = fingerprint(home);
  rmSync(join(home, 'skills'), { recursive: true });
  scanHome(desk);
  await expect(api.versions.rollback({ subject: 'reflex:r', reason })).rejects.toThrow(
    'Restore the skill first',
  );
  await api.versions.rollback({ subject: 'a', reason });
  expect(fingerprint(home)).toEqual(before);
  await api.versions.rollback({ subject: 'a', reason });
  expect(existsSync(join(home, 'skills/ops/a'))).toBe(false);
});

test('a skill that was archived before the first launch can be restored', async () => {
  const { api, desk, home } = testDesk();
  put(home, 'skills/.archive/old/SKILL.md', skillText('old'));
  scanHome(desk);
  await api.versions.rollback({ subject: 'old', reason });
  expect(readFileSync(join(home, 'skills/old/SKILL.md'), 'utf8')).toBe(skillText('old'));
});

test('files left behind when only SKILL.md was deleted get a version before they are overwritten', async () => {
  const { api, desk, home } = testDesk();
  put(home, 'skills/a/SKILL.md', skillText('a'));
  put(home, 'skills/a/notes.md', 'old');
  scanHome(desk);
  rmSync(join(home, 'skills/a/SKILL.md'));
  put(home, 'skills/a/notes.md', 'newer');
  await api.versions.rollback({ subject: 'a', reason });
  expect(readFileSync(join(home, 'skills/a/notes.md'), 'utf8')).toBe('old');
  const [displaced] = versionsSince(desk, 0).filter(({ origin }) => origin === 'displaced');
  expect(await api.versions.diff({ before: null, after: displaced?.snapshot ?? null })).toMatchObject([
    { after: 'newer' },
  ]);
});

test('a linked memory file is rolled back through its link, and removing a linked skill removes only the link', async () => {
  const { api, desk, home, root } = testDesk();
  put(root, 'dotfiles/soul', 'calm');
  symlinkSync(join(root, 'dotfiles/soul'), join(home, 'SOUL.md'));
  scanHome(desk);
  put(root, 'dotfiles/soul', 'rude');
  put(root, 'repo/SKILL.md', skillText('linked'));
  symlinkSync(join(root, 'repo'), join(home, 'skills/linked'));
  scanHome(desk);
  await api.versions.rollbackBatch({ batch: versionsSince(desk, 1)[0]?.batch ?? '', reason });
  expect(lstatSync(join(home, 'SOUL.md')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(root, 'dotfiles/soul'), 'utf8')).toBe('calm');
  expect([existsSync(join(home, 'skills/linked')), existsSync(join(root, 'repo/SKILL.md'))]).toEqual([
    false,
    true,
  ]);
});

function massChange(): ReturnType<typeof testDesk> & { before: Record<string, string>; batch: string } {
  const made = testDesk('v0.19.0');
  const { desk, home } = made;
  put(home, 'skills/finance/log-expense/reflexes/r.yaml', 'name: r');
  scanHome(desk);
  const before = fingerprint(join(home, 'skills'));
  rmSync(join(home, 'skills/crm'), { recursive: true });
  renameSync(join(home, 'skills/finance/log-expense'), join(home, 'skills/log-expense'));
  put(home, 'skills/log-expense/reflexes/r.yaml', 'name: r # edited');
  chmodSync(join(home, 'skills/web/deploy-site/SKILL.md'), 0o600);
  put(home, 'skills/merged/SKILL.md', skillText('merged'));
  scanHome(desk);
  return { ...made, before, batch: versionsSince(desk, 0).at(-1)?.batch ?? '' };
}

test('a mass change of deletions, a move, edits and a new skill is undone as one', async () => {
  const { api, desk, home, before, batch } = massChange();
  const { versions } = await api.versions.rollbackBatch({ batch, reason });
  expect(versions).toHaveLength(6);
  expect(fingerprint(join(home, 'skills'))).toEqual(before);
  scanHome(desk);
  expect(versionsSince(desk, Math.max(...versions.map(({ seq }) => seq)))).toEqual([]);
});

test('a mass change is not undone at all if one of its skills has changed again', async () => {
  const { api, home, batch } = massChange();
  put(home, 'skills/merged/SKILL.md', skillText('merged', 'Later work.'));
  const now = fingerprint(home);
  await expect(api.versions.rollbackBatch({ batch, reason })).rejects.toThrow('merged has changed again');
  expect(fingerprint(home)).toEqual(now);
});

test('a rollback is refused to the agent, with nothing to go back to, and over a change that the operator has not seen', async () => {
  const { api, desk, home } = testDesk('v0.19.0');
  scanHome(desk);
  const subject = 'bank-sync';
  await expect(api.versions.rollback({ subject, reason })).rejects.toThrow('only one version');
  await expect(api.versions.rollback({ subject, to: 1, reason })).rejects.toThrow('already as it was');
  put(home, 'skills/finance/bank-sync/SKILL.md', skillText(subject));
  await expect(directClient(desk, AGENT).versions.rollback({ subject, reason })).rejects.toThrow(
    'Only the operator',
  );
  await expect(api.versions.rollback({ subject, to: 1, expect: 1, reason })).rejects.toThrow(
    'changed since you looked',
  );
  await expect(api.versions.rollback({ subject, to: 9, reason })).rejects.toThrow('versions 1 to 2');
});
