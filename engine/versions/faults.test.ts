import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundled } from '../../e2e/support/bundled.ts';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { asOrdinaryUser, withFault } from '../../e2e/support/faults.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { scratchHome } from '../../e2e/support/homes.ts';
import { jobEntry } from '../../e2e/support/job-entry.ts';
import { deskWithJobs } from '../../e2e/support/jobs-file.ts';
import { scanSkills } from '../hermes/skills.ts';
import { verifyAudit } from '../store/audit.ts';
import { searchAudit } from '../store/audit-search.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { versionsSince } from './history.ts';
import { rollback } from './rollback.ts';
import { scanHome } from './scan.ts';
import { findSubject } from './subjects.ts';

const WRITER = await bundled('killed-writer');

interface Scene {
  desk: Desk;
  root: string;
  home: string;
  /** The home at version 1, and as it is now. */
  first: Record<string, string>;
  edited: Record<string, string>;
}

/** Skill `a` with one file edited, one added and one removed since version 1; or deleted, while `b` moved. */
function scene(change: 'edit' | 'mass' = 'edit'): Scene {
  const scratch = scratchHome();
  const home = join(scratch.root, 'Zoë’s 家 (old)');
  put(home, 'skills/a/SKILL.md', skillText('a'));
  put(home, 'skills/a/scripts/run.sh', 'echo', 0o755);
  put(home, 'skills/web/b/SKILL.md', skillText('b'));
  const desk = openDesk(join(scratch.root, 'données du desk'), {
    name: 'default',
    path: home,
    sample: false,
  });
  onTestFinished(() => {
    desk.store.close();
    scratch.remove();
  });
  scanHome(desk);
  const first = fingerprint(home);
  rmSync(join(home, change === 'edit' ? 'skills/a/scripts' : 'skills/a'), { recursive: true });
  if (change === 'edit') {
    put(home, 'skills/a/SKILL.md', skillText('a', 'Edited.'));
    put(home, 'skills/a/references/new.md', 'new');
  } else renameSync(join(home, 'skills/web'), join(home, 'skills/ops'));
  scanHome(desk);
  return { desk, root: scratch.root, home, first, edited: fingerprint(home) };
}

const undoEdit = (desk: Desk): unknown =>
  rollback(desk, OPERATOR, findSubject(desk, 'a'), { to: 1, reason: 'test' });

function wasKilled(
  { home, desk }: Pick<Scene, 'home' | 'desk'>,
  task: string,
  nth: number | 'commit',
): boolean {
  const { signal, stderr } = spawnSync(process.execPath, [WRITER, home, desk.dataDir, task, String(nth)]);
  expect(stderr.toString()).toBe('');
  return signal === 'SIGKILL';
}

/** After a restart the home is wholly as before, and neither the history nor the log says otherwise. */
function expectUntouched({ desk, home, edited }: Scene): void {
  const versions = versionsSince(desk, 0);
  expect(scanHome(desk)).toEqual([]);
  expect(fingerprint(home)).toEqual(edited);
  expect(versionsSince(desk, 0)).toEqual(versions);
  expect(searchAudit(desk, {}).filter(({ action }) => !['observe', 'recover'].includes(action))).toEqual([]);
  expect(verifyAudit(desk).ok).toBe(true);
}

describe('a process that is killed', () => {
  test.each([
    ['write', 'edit'],
    ['batch', 'mass'],
  ] as const)(
    'at any step of a %s leaves the old files, and never a second copy of a skill',
    (task, change) => {
      const made = scene(change);
      expect(wasKilled(made, task, 'commit')).toBe(true);
      expectUntouched(made);
      let step = 1;
      for (; wasKilled(made, task, step); step++) {
        const names = scanSkills(made.home).folders.map((folder) => folder.split('/').at(-1));
        expect([['b'], ['a', 'b']]).toContainEqual(names);
        expectUntouched(made);
      }
      expect(step).toBeGreaterThan(10);
      expect(searchAudit(made.desk, { action: 'recover' })).toHaveLength(step);
      expect(fingerprint(made.home)).toMatchObject(made.first);
    },
  );

  test('again while it recovers still ends with the old files', () => {
    const made = scene();
    wasKilled(made, 'write', 'commit');
    for (const step of [2, 4, 7]) expect(wasKilled(made, 'recover', step)).toBe(true);
    expectUntouched(made);
  });

  test('does not cost Hermes an edit made before the restart', () => {
    const made = scene();
    wasKilled(made, 'write', 'commit');
    put(made.home, 'skills/a/SKILL.md', skillText('a', 'By Hermes.'));
    scanHome(made.desk);
    expect(readFileSync(join(made.home, 'skills/a/SKILL.md'), 'utf8')).toContain('By Hermes.');
    expect(versionsSince(made.desk, 3)).toMatchObject([{ origin: 'disk', version: 3 }]);
  });

  test('at any step of a write to a job loses neither a job nor what Hermes writes next', async () => {
    const jobs = [jobEntry('a', { name: 'a', prompt: 'Old.' }), jobEntry('b')];
    const made = await deskWithJobs(jobs);
    const { api, home, change, entries, read, waiting } = made;
    await api.inbox.approve({ id: (await api.jobEdits.propose({ job: 'a', edit: { prompt: 'New.' } })).id });
    const before = read();
    const leftovers = () => readdirSync(join(home, 'cron')).filter((name) => name.endsWith('.tmp'));
    let step = 1;
    for (; wasKilled(made, 'write', step); step++) {
      expect(entries().map(({ id }) => id)).toEqual(['a', 'b']);
      expect([await waiting(), read(), leftovers()]).toEqual([[], before, []]);
    }
    expect(step).toBeGreaterThan(3);

    await api.versions.rollback({ subject: 'job:a', reason: 'test' });
    expect(wasKilled(made, 'write', 'commit')).toBe(true);
    change('b', { last_status: 'error' });
    expect(await waiting()).toMatchObject([{ summary: 'Prompt changed without review' }]);
    expect(entries()).toMatchObject([{ prompt: 'Old.' }, { last_status: 'error' }]);
    expect(searchAudit(made.desk, { action: 'recover' })[0]?.reason).toMatch(/except.*jobs\.json/);
  });

  test('at random, in endless rollbacks, leaves what the last audit entry says', async () => {
    const { desk, home, first, edited } = scene();
    for (const delay of fc.sample(fc.nat(120), Number(process.env.SOAK_KILLS ?? 6))) {
      const child = fork(WRITER, [home, desk.dataDir, 'soak', '0'], { execArgv: [] });
      const exited = once(child, 'exit');
      await Promise.race([once(child, 'message'), exited]);
      await setTimeout(delay);
      child.kill('SIGKILL');
      expect(await exited).toEqual([null, 'SIGKILL']);
      scanHome(desk);
      const [subject, rollbacks] = [findSubject(desk, 'a'), searchAudit(desk, { action: 'rollback' })];
      expect(subject.version).toBe(2 + rollbacks.length);
      expect(rollbacks[0]?.detail.after).toBe(subject.snapshot);
      expect(fingerprint(home)).toEqual(rollbacks.length % 2 === 1 ? first : edited);
    }
    expect(verifyAudit(desk).ok).toBe(true);
  }, 600_000);
});

test('a disk that fills at any step changes nothing, and says so', () => {
  const made = scene();
  const fill = (): never => {
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  };
  let steps = 0;
  for (let refusal = ''; ; refusal = '') {
    const reached = withFault(++steps, fill, () => {
      try {
        undoEdit(made.desk);
      } catch (error) {
        refusal = String(error);
      }
    });
    if (!reached) break;
    expect(refusal).toMatch(/a could not be written: ENOSPC.*Nothing was changed/);
    expect(fingerprint(made.home)).toEqual(made.edited);
    expectUntouched(made);
  }
  expect(steps).toBeGreaterThan(10);
});

test("a write that the desk's own database has no room to record is taken back", () => {
  const made = scene();
  const { db } = made.desk.store;
  db.pragma(`max_page_count = ${Number(db.pragma('page_count', { simple: true }))}`);
  const subject = findSubject(made.desk, 'a');
  expect(() => rollback(made.desk, OPERATOR, subject, { reason: 'long '.repeat(50_000) })).toThrow(
    /disk is full.*Nothing was changed/,
  );
  expect(fingerprint(made.home)).toEqual(made.edited);
  expectUntouched(made);
});

test.each(['SKILL.md', 'other.md'])(
  'an edit by Hermes to %s at any step of a write is never lost or passed as reviewed',
  (file) => {
    for (let step = 1, reached = true; reached; step++) {
      const { desk, home } = scene();
      const path = join(home, 'skills/a', file);
      let refused = false;
      const edit = (): void => appendFileSync(path, 'By Hermes.');
      reached = withFault(step, edit, () => {
        try {
          undoEdit(desk);
        } catch (error) {
          refused = /changed by something else/.test(String(error));
        }
      });
      if (!reached) break;
      scanHome(desk);
      expect([step, refused]).toEqual([step, true]);
      expect(readFileSync(path, 'utf8')).toContain('By Hermes.');
      expect(versionsSince(desk, 3)).toMatchObject([{ origin: 'disk' }]);
    }
  },
);

describe.skipIf(process.platform === 'win32')('permissions', () => {
  test("a desk's folder that cannot be written is named", () => {
    const { desk, root } = scene();
    const locked = join(root, 'locked');
    mkdirSync(locked, 0o555);
    asOrdinaryUser(root, () =>
      expect(() => openDesk(locked, desk.home)).toThrow(/cannot write in .*locked.*read-only/),
    );
  });

  test.each(['skills/a', 'skills/a/references'])('a read-only %s refuses the write whole', (folder) => {
    const made = scene();
    chmodSync(join(made.home, folder), 0o555);
    asOrdinaryUser(made.root, () => expect(() => undoEdit(made.desk)).toThrow(/EACCES.*Nothing was changed/));
    chmodSync(join(made.home, folder), 0o755);
    expectUntouched(made);
  });

  test.each([
    'skills',
    'skills/web',
    'skills/a',
    'skills/a/references',
    'skills/a/references/new.md',
    'skills/a/SKILL.md',
    'skills/a/reflexes',
    'memories',
  ])('an unreadable %s is reported, and is not a deletion', (path) => {
    const { desk, home, root } = scene();
    mkdirSync(join(home, 'memories'));
    for (const file of ['memories/USER.md', 'skills/a/reflexes/r.yaml']) put(home, file, 'text');
    scanHome(desk);
    const versions = versionsSince(desk, 0);
    chmodSync(join(home, path), 0);
    const problems = asOrdinaryUser(root, () => scanHome(desk));
    chmodSync(join(home, path), 0o700);
    expect(problems[0]).toMatchObject({
      file: expect.stringContaining(join(home, path)),
      message: expect.stringContaining('EACCES'),
    });
    expect(versionsSince(desk, 0)).toEqual(versions);
  });
});
