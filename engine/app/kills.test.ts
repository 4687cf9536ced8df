import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bundled } from '../../e2e/support/bundled.ts';
import { OPERATOR, type TestDesk, testDesk } from '../../e2e/support/desk.ts';
import { withFault } from '../../e2e/support/faults.ts';
import { fingerprint } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { putFile, skillText, stageTwoFiles } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { approve } from '../review/decide.ts';
import { getItem } from '../review/items.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { directClient } from '../api/client.ts';

const KILLED_DESK = await bundled('killed-desk');
const LONG_MS = 1_800_000;

/** Each kill costs a process, so only the soak takes every step. */
const stride = (quick: number): number => (process.env.SOAK_KILLS ? 1 : quick);

function wasKilled(home: string, data: string, task: string, nth: number, proposal = ''): boolean {
  const argv = [KILLED_DESK, home, data, task, String(nth), proposal];
  const { signal, stderr } = spawnSync(process.execPath, argv, { encoding: 'utf8' });
  expect(stderr).toBe('');
  return signal === 'SIGKILL';
}

async function restarted<T>(data: string, { home }: Desk, read: (desk: Desk) => T): Promise<Awaited<T>> {
  const desk = openDesk(data, home, () => NOW);
  try {
    return await read(desk);
  } finally {
    desk.store.close();
  }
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
    expect([step, await restarted(data, desk, read)]).toEqual([step, fresh]);
    rmSync(data, { recursive: true });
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
async function reportsOf(desk: Desk): Promise<Record<string, unknown>> {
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
    const { api, desk, home, data, waiting, read } = await testInbox();
    stageTwoFiles(home, 'both');
    await waiting();
    const before = fingerprint(home);
    let step = 1;
    for (; wasKilled(home, data, `approve, among ${where}`, step, 'both'); step += every) {
      // The commits after the approval's own only bring the inbox up to date, as the next round would.
      if (getItem(desk, 'both').state === 'approved') break;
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

  test.each([
    ['its file changes', stride(2)],
    ['its commits', 1],
  ] as const)('as it approves a reflex, among %s, leaves no file and no approval', async (where, every) => {
    const { api, hermes, home, data, work } = writtenHome();
    for (const room of ['Alder', 'Birch', 'Cobalt', 'Dune', 'Elm']) {
      const rows = [user(`book the room ${room}`), ...ran(`bin/book ${room}`, 'booked'), reply('Booked.')];
      hermes.session(room, rows, { cwd: work });
    }
    await api.app.refresh();
    const id = (await api.candidates.list())[0]?.id ?? '';
    await api.inbox.review({ id });
    const state = async () => {
      expect(await api.app.refresh()).toEqual({ problems: [] });
      return {
        files: Object.keys(fingerprint(home)).filter((path) => path.startsWith('skills/')),
        proposal: (await api.inbox.diff({ id })).proposal.state,
        reflexes: (await api.routing.reflexes()).map((reflex) => reflex.state),
        approvals: (await api.versions.audit({ action: 'approve' })).length,
      };
    };
    const before = await state();
    let step = 1;
    for (; wasKilled(home, data, `approve, among ${where}`, step, id); step += every)
      expect([step, await state()]).toEqual([step, before]);
    expect(step).toBeGreaterThan(1);
    expect(await state()).toEqual({
      files: expect.arrayContaining([
        expect.stringMatching(/SKILL.md$/),
        expect.stringMatching(/reflexes.*yaml$/),
      ]),
      proposal: 'approved',
      reflexes: ['shadow'],
      // The reflex, and the skill made to hold it.
      approvals: 2,
    });
    expect(await api.versions.verifyAudit()).toMatchObject({ ok: true });
  });

  test('at random, as it migrates, indexes, approves and rolls back, leaves a whole skill and a true log', async () => {
    const { desk, home, root } = testDesk('v0.10.0');
    const [data, folder] = [join(root, 'killed'), join(home, 'skills/notes')];
    putFile(folder, 'SKILL.md', skillText('notes'));
    const old = fingerprint(folder);
    const moment = fc.noBias(fc.record({ messages: fc.integer({ min: 1, max: 5 }), ms: fc.nat(400) }));
    const moments = fc.sample(moment, Number(process.env.SOAK_KILLS ?? 4));
    for (const { messages, ms } of [{ messages: 1, ms: 20 }, { messages: 1, ms: 300 }, ...moments]) {
      const child = fork(KILLED_DESK, [home, data, 'soak'], { execArgv: [] });
      const exited = once(child, 'exit');
      for (let heard = 0; heard < messages; heard++) await Promise.race([once(child, 'message'), exited]);
      await setTimeout(ms);
      child.kill('SIGKILL');
      expect(await exited).toEqual([null, 'SIGKILL']);
      // The first kills leave their mess to the next process.
      if (messages === 1) continue;
      await restarted(data, desk, async (again) => {
        const api = directClient(again, OPERATOR);
        expect(await api.app.refresh()).toEqual({ problems: [] });
        const log = await api.versions.audit({ subject: 'notes' });
        const writes = log.filter(({ action }) => ['approve', 'rollback'].includes(action));
        const { subject } = await api.versions.history({ subject: 'notes' });
        expect([subject.version, writes[0]?.detail.after]).toEqual([
          1 + writes.length,
          writes[0] && subject.snapshot,
        ]);
        const now = fingerprint(folder);
        const changed = Object.keys(now)
          .filter((path) => now[path] !== old[path])
          .sort();
        expect(changed).toEqual(
          writes[0]?.action === 'approve' ? ['SKILL.md', 'references', 'references/more.md'] : [],
        );
      });
    }
    const ofHistory = async (one: Desk): Promise<unknown> => {
      const { outcomes, candidates, audit } = await reportsOf(one);
      return { outcomes, candidates, audit };
    };
    expect(await restarted(data, desk, ofHistory)).toEqual(await ofHistory(desk));
  });
});

test('an edit by Hermes at any step of an approval stays, and the proposal is not approved', async () => {
  let step = 1;
  for (; ; step++) {
    const { api, desk, home, waiting, find, read } = await testInbox();
    stageTwoFiles(home, 'both');
    await waiting();
    let refusal = '';
    const edit = (): void => appendFileSync(join(home, 'skills/notes/SKILL.md'), 'By Hermes.');
    const reached = withFault(step, edit, () => {
      try {
        approve(desk, OPERATOR, 'both');
      } catch (error) {
        refusal = String(error);
      }
    });
    if (!reached) break;
    expect([step, refusal, (await find('both'))?.state]).toEqual([
      step,
      expect.stringContaining('changed'),
      'stale',
    ]);
    expect(read('skills/notes/SKILL.md')).toContain('By Hermes.');
    expect(await api.versions.audit({ action: 'approve' })).toEqual([]);
  }
  expect(step).toBeGreaterThan(5);
});
