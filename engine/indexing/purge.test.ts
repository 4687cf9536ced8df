import { chmodSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { releasedDesk } from '../../e2e/support/released-desk.ts';
import { filesHolding } from '../../e2e/support/stored-bytes.ts';
import { directClient } from '../api/client.ts';
import { sessionEpisodes } from '../episodes/episodes.ts';
import { queueSessions } from '../episodes/queue.ts';
import { Database } from '../sqlite.ts';
import { verifyAudit } from '../store/audit.ts';
import { listBackups } from '../store/backups.ts';
import { rollback } from '../versions/rollback.ts';
import { findSubject } from '../versions/subjects.ts';

/** Every secret in that desk begins so. */
const PLANTED = 'zq7';
const ENV = 'TOKEN=zq7envnew91\n';

function withBackups() {
  const released = releasedDesk('secrets');
  const { dir, home } = released;
  writeFileSync(join(home, 'skills/demo/.env'), ENV);
  chmodSync(join(home, 'skills/demo/SKILL.md'), 0o644);
  mkdirSync(join(dir, 'backups'));
  for (const stem of ['desk', 'episodes'])
    copyFileSync(join(dir, `${stem}.db`), join(dir, 'backups', `${stem}-2020-01-01T00-00-00.db`));
  return released;
}

async function upgraded(released = withBackups()) {
  const desk = released.open();
  const api = directClient(desk, OPERATOR);
  const { problems } = await api.app.refresh();
  return { ...released, desk, api, problems };
}

test('an upgrade leaves no secret in any file, log, index or backup, and the audit log as it was', async () => {
  const released = withBackups();
  expect(filesHolding(released.dir, PLANTED)).toHaveLength(5);
  const old = new Database(join(released.dir, 'desk.db'));
  const entries = old.prepare('SELECT * FROM audit').all();
  old.close();

  const { desk, dir, problems } = await upgraded(released);
  expect(problems).toEqual([]);
  expect(filesHolding(dir, PLANTED)).toEqual([]);
  expect(
    listBackups(dir)
      .map(({ part }) => part)
      .sort(),
  ).toEqual(['desk', 'history']);
  expect(desk.store.sql('SELECT * FROM audit LIMIT ?').all(entries.length)).toEqual(entries);
  expect(verifyAudit(desk).ok).toBe(true);
  expect(desk.store.sql('SELECT request FROM decisions').pluck().all()).toEqual([
    'flush the cache',
    'the password for the NAS is [masked]',
  ]);
  const firstStep = (session: string) => sessionEpisodes(desk, session)[0]?.steps[0];
  expect(firstStep('s4')).toMatchObject({ args: { command: './login.sh bob [masked]' }, exact: false });
  expect(firstStep('s5')?.args).toEqual({ command: 'docker login -u bob -p [masked]' });
  expect(firstStep('s7')).toMatchObject({ args: { command: 'ls' }, exact: true });
});

test('after it, skills and config.yaml go back to their exact bytes, and .env stays', async () => {
  const { desk, api, home } = await upgraded();
  const read = (path: string): string => readFileSync(join(home, path), 'utf8');
  const installed = read('config.yaml');
  const skill = findSubject(desk, 'demo');
  expect(skill.version).toBe(2);
  rollback(desk, OPERATOR, skill, { reason: 'back' });
  expect(read('skills/demo/SKILL.md')).toBe('---\nname: demo\ndescription: Demo.\n---\none\n');
  expect(read('skills/demo/.env')).toBe(ENV);
  await api.plugin.uninstall();
  expect(read('config.yaml')).toBe(installed.slice(0, installed.indexOf('plugins:')));
});

test('reading the sessions again makes no twin, and brings back nothing that was forgotten', async () => {
  const { desk, api, dir } = await upgraded();
  const ids = () => desk.store.sql('SELECT id FROM episodes ORDER BY id').pluck().all();
  const before = ids();
  queueSessions(
    desk,
    ['s0', 's4', 's6'].map((session_id) => ({ session_id, last_at: 0 })),
  );
  await api.app.refresh();
  expect(ids()).toEqual(before);
  expect(filesHolding(dir, PLANTED)).toEqual([]);
});

test('the old backups stay, with a warning, until new ones can be made', async () => {
  const released = withBackups();
  // No file can be made where a folder is.
  mkdirSync(join(released.dir, 'backups/desk.db.tmp'));
  const { dir, problems } = await upgraded(released);
  expect(problems[0]?.message).toContain('The old backups, which may hold secrets, stay');
  expect(listBackups(dir).map(({ name }) => name)).toContain('desk-2020-01-01T00-00-00.db');
});
