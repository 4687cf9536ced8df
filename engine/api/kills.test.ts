import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { OPERATOR, type TestDesk, testDesk } from '../../e2e/support/desk.ts';
import { fingerprint } from '../../e2e/support/files.ts';
import { E2E, NOW } from '../../e2e/support/homes.ts';
import { stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { directClient } from './client.ts';

const DOOMED = join(E2E, 'support/doomed-desk.ts');
const LONG_MS = 1_800_000;

/** Each kill costs a process, so only the soak takes every step. */
const stride = (quick: number): number => (process.env.SOAK_KILLS ? 1 : quick);

function wasKilled(home: string, data: string, task: string, nth: number, proposal = ''): boolean {
  const argv = ['--import', 'tsx', DOOMED, home, data, task, String(nth), proposal];
  const { signal, stderr } = spawnSync(process.execPath, argv, { encoding: 'utf8' });
  expect(stderr).toBe('');
  return signal === 'SIGKILL';
}

/** Kills a first launch at step after step; what `read` then finds must equal what an undisturbed launch gives. */
async function expectAsFresh(
  { desk, home, root }: TestDesk,
  task: string,
  every: number,
  read: (desk: Desk) => unknown,
): Promise<void> {
  const fresh = await read(desk);
  const data = join(root, 'killed');
  let step = 1;
  for (; wasKilled(home, data, task, step); step += every) {
    const restarted = openDesk(data, desk.home, () => NOW);
    try {
      expect([step, await read(restarted)]).toEqual([step, fresh]);
    } finally {
      restarted.store.close();
      rmSync(data, { recursive: true });
    }
  }
  expect(step).toBeGreaterThan(8);
}

function schemaOf({ store }: Desk): unknown {
  return ['main', 'history', 'derived'].map((part) => [
    store.db.pragma(`${part}.user_version`),
    store.sql(`SELECT sql FROM ${part}.sqlite_schema ORDER BY name`).all(),
  ]);
}

/** Everything that the reports say, without the ids that each desk draws for itself. */
async function reportsOf(desk: Desk): Promise<unknown> {
  const api = directClient(desk, OPERATOR);
  const { problems } = await api.app.refresh();
  const sorted = (rows: unknown[]): string[] => rows.map((row) => JSON.stringify(row)).sort();
  return {
    problems,
    outcomes: desk.store
      .sql(
        `SELECT session_id, message_id, outcome, confirmed, probability
         FROM episodes LEFT JOIN outcomes ON episode_id = id ORDER BY session_id, position`,
      )
      .all(),
    skills: (await api.confidence.insights({})).skills,
    candidates: sorted((await api.candidates.list()).map(({ yaml, episodes }) => [yaml, episodes.length])),
    inbox: sorted((await api.inbox.list({ decided: 100 })).map(({ subject, hash }) => [subject, hash])),
    versions: (await api.versions.subjects()).map(({ path, version }) => `${path} ${version}`).sort(),
    audit: (await api.versions.verifyAudit()).ok,
  };
}

describe('a desk that is killed', { timeout: LONG_MS }, () => {
  test('in mid-migration ends with the schema of a fresh one', () =>
    expectAsFresh(testDesk(), 'migrate', stride(4), schemaOf));

  test('while it indexes ends with the index of a fresh one', () =>
    expectAsFresh(testDesk('v0.19.0'), 'index', stride(7), reportsOf));

  test.each([
    ['its file changes', stride(4)],
    ['its commits', 1],
  ] as const)('in mid-approval, among %s, has changed nothing and still waits', async (where, every) => {
    const { api, home, data, waiting, read } = await testInbox();
    stage(home, 'both', {
      name: 'notes',
      operations: [
        { action: 'patch', old_string: 'First.', new_string: 'Before all.' },
        { action: 'write_file', file_path: 'references/more.md', file_content: 'More.' },
      ],
    });
    await waiting();
    const before = fingerprint(home);
    let step = 1;
    for (; wasKilled(home, data, `approve, among ${where}`, step, 'both'); step += every) {
      // A window that was open all along may reach the inbox before any scan.
      await expect(api.inbox.approve({ id: 'both', expect: 'not its hash' })).rejects.toThrow(
        /no longer holds/,
      );
      expect(await waiting()).toMatchObject([{ id: 'both', state: 'pending' }]);
      expect(fingerprint(home)).toEqual(before);
      expect(await api.versions.audit({ action: 'approve' })).toEqual([]);
    }
    expect(step).toBeGreaterThan(1);
    expect(await waiting()).toEqual([]);
    expect(read('skills/notes/SKILL.md')).toContain('Before all.');
    expect(await api.versions.audit({ action: 'approve' })).toHaveLength(1);
    expect(await api.versions.verifyAudit()).toMatchObject({ ok: true });
  });
});
