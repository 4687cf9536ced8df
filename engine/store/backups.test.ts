import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AGENT, OPERATOR, type TestDesk, testDesk } from '../../e2e/support/desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { reply, user } from '../../e2e/support/state-writer.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { directClient } from '../api/client.ts';
import { indexInBackground } from '../indexing/scheduler.ts';
import { restoreDesk } from '../app/restore.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { setReflexState } from '../reflexes/registry/state.ts';
import { approveReflex } from '../review/reflex/approval.ts';
import { readSwitches, setSwitch } from '../routing/switches.ts';
import { scanHome } from '../versions/scan.ts';
import { audit, verifyAudit } from './audit.ts';
import { backUpAfterCommand, backUpIfDue, listBackups } from './backups.ts';
import { type Desk, openDesk } from './desk.ts';

const note = (desk: Desk): void => audit(desk, OPERATOR, { action: 'note', subject: 'x', reason: '' });

function reopen({ desk }: TestDesk): Desk {
  const opened = openDesk(desk.dataDir, desk.home, desk.now);
  onTestFinished(() => opened.store.close());
  return opened;
}

/** Closes the desk, and overwrites the first page of one table. */
function damageTable({ store, dir }: Desk, schema: string, file: string, table: string): void {
  const page =
    store.sql<number>(`SELECT rootpage FROM ${schema}.sqlite_schema WHERE name = ?`).pluck().get(table) ?? 0;
  const size = Number(store.db.pragma(`${schema}.page_size`, { simple: true }));
  store.close();
  const fd = openSync(join(dir, file), 'r+');
  writeSync(fd, Buffer.alloc(size, 0xee), 0, size, (page - 1) * size);
  closeSync(fd);
}

async function backedUp(): Promise<TestDesk> {
  const made = testDesk('v0.19.0');
  scanHome(made.desk);
  note(made.desk);
  expect(await backUpIfDue(made.desk)).toEqual([]);
  return made;
}

test("both databases are backed up in the background, for the owner's eyes only", async () => {
  const { desk } = testDesk();
  while (await indexInBackground(desk));
  const backups = listBackups(desk.dir);
  expect(backups.map(({ part }) => part).sort()).toEqual(['desk', 'history']);
  expect(readdirSync(join(desk.dir, 'backups'))).toHaveLength(2);
  for (const { path } of backups) expect(statSync(path).mode & 0o077).toBe(0);
});

test('the latest three stay, and the last of each of five days', async () => {
  const { desk, clock } = testDesk();
  for (const time of [
    '01T08:00',
    '02T08:00',
    '02T09:00',
    '03T08:00',
    '04T08:00',
    '05T08:00',
    '06T07:00',
    '06T08:00',
    '06T08:30',
    '06T09:00',
    '06T10:00',
  ]) {
    clock.now = new Date(`2027-01-${time}Z`);
    note(desk);
    await backUpIfDue(desk, ['desk']);
  }
  expect(
    listBackups(desk.dir)
      .map(({ at }) => at.slice(8, 16))
      .join(' '),
  ).toBe('06T10:00 06T09:00 06T08:00 05T08:00 04T08:00 03T08:00 02T09:00');
});

test.each([
  ['desk.db', 'overwritten', (path: string) => writeFileSync(path, 'not a database, '.repeat(999))],
  ['desk.db', 'emptied', (path: string) => writeFileSync(path, '')],
  ['episodes.db', 'deleted', (path: string) => rmSync(path)],
])(
  '%s, %s, is named as damaged, and a restore brings it back without touching the home',
  async (file, _, damage) => {
    const made = await backedUp();
    const { desk, home } = made;
    desk.store.close();
    damage(join(desk.dir, file));
    expect(() => reopen(made)).toThrow(new RegExp(`${file} is damaged.*reflex-desk restore`));
    const before = fingerprint(home);
    expect(restoreDesk(desk, OPERATOR, {})).toMatchObject([
      { file, backup: expect.stringContaining('2026-12-25') },
    ]);
    const actions = await directClient(reopen(made), OPERATOR).versions.auditActions();
    expect(actions).toEqual(expect.arrayContaining(['note', 'restore']));
    expect(verifyAudit(reopen(made)).ok).toBe(true);
    expect(fingerprint(home)).toEqual(before);
  },
);

test('damage deep in desk.db is named when it is met, and never replaces a good backup', async () => {
  const made = await backedUp();
  damageTable(made.desk, 'main', 'desk.db', 'versions');
  const desk = reopen(made);
  await expect(directClient(desk, OPERATOR).versions.subjects()).rejects.toThrow(
    /desk\.db is damaged.*restore/,
  );
  made.clock.now = new Date('2026-12-25T15:00:00Z');
  note(desk);
  expect(await backUpIfDue(desk)).toMatchObject([{ message: expect.stringContaining('is damaged') }]);
  expect(listBackups(desk.dir)).toHaveLength(2);
});

test('a large file is checked on another thread, while the desk is written to, and its damage is found too', async () => {
  const made = testDesk();
  const { desk } = made;
  desk.store.db.exec("INSERT INTO blobs VALUES ('large', zeroblob(34 * 1024 * 1024))");
  const writing = setInterval(() => note(desk), 20);
  const problems = await backUpIfDue(desk, ['desk']).finally(() => clearInterval(writing));
  const [good] = listBackups(desk.dir);
  expect([problems, statSync(good?.path ?? '').size > 2 ** 25]).toEqual([[], true]);
  damageTable(desk, 'main', 'desk.db', 'versions');
  made.clock.now = new Date('2026-12-25T15:00:00Z');
  expect(await backUpIfDue(reopen(made), ['desk'])).toMatchObject([
    { message: expect.stringContaining('is damaged') },
  ]);
  expect(readdirSync(join(desk.dir, 'backups'))).toEqual([good?.name]);
});

test('a restored backup turns neither routing nor a reflex back on', async () => {
  const made = testDesk();
  const { desk, home, work } = made;
  put(home, 'skills/a/SKILL.md', skillText('a'));
  scanHome(desk);
  approveReflex(desk, OPERATOR, {
    skill: 'a',
    yaml: reflexYaml(['echo {{client}}'], { cwd: work }),
    reason: 'ok',
    origin: 'operator',
  });
  for (const reflex of listReflexes(desk)) setReflexState(desk, OPERATOR, reflex, 'live', 'ok');
  setSwitch(desk, OPERATOR, { name: 'routing', on: true });
  await backUpIfDue(desk, ['desk']);
  const request = { backup: listBackups(desk.dir)[0]?.name };
  expect(() => restoreDesk(desk, OPERATOR, request)).toThrow('is in use');
  desk.store.close();
  expect(() => restoreDesk(desk, AGENT, request)).toThrow('Only the operator');
  const [restored] = restoreDesk(desk, OPERATOR, request);
  expect(existsSync(join(restored?.set_aside ?? '', 'desk.db'))).toBe(true);
  const again = reopen(made);
  expect([readSwitches(again).routing, listReflexes(again).map(({ state }) => state)]).toEqual([
    false,
    ['disabled'],
  ]);
});

test('with no intact backup, starting again must be asked for', async () => {
  const made = await backedUp();
  const { desk } = made;
  desk.store.close();
  for (const path of [join(desk.dir, 'desk.db'), ...listBackups(desk.dir).map((one) => one.path)])
    writeFileSync(path, 'x'.repeat(9999));
  expect(() => restoreDesk(desk, OPERATOR, {})).toThrow('no intact backup');
  expect(restoreDesk(desk, OPERATOR, { fresh: true })).toMatchObject([{ file: 'desk.db', backup: null }]);
  expect(scanHome(reopen(made))).toEqual([]);
});

test.each(['header', 'stages', 'cursors'])(
  'an index that is damaged in its %s just rebuilds',
  async (where) => {
    const made = testDesk('v0.10.0');
    await made.api.app.refresh();
    const outcomes = (desk: Desk): unknown[] =>
      desk.store.sql('SELECT episode_id, outcome FROM outcomes ORDER BY 1').all();
    const before = outcomes(made.desk);
    damageTable(made.desk, 'derived', 'index.db', where === 'header' ? 'stages' : where);
    if (where === 'header') writeFileSync(join(made.desk.dir, 'index.db'), 'x'.repeat(9999));
    const [desk, watching] = [reopen(made), reopen(made)];
    expect(await directClient(desk, OPERATOR).app.refresh()).toEqual({ problems: [] });
    expect(before).not.toEqual([]);
    expect(outcomes(watching)).toEqual(before);
  },
);

test('a command backs up the episodes too, once the desk has the only copy of some', async () => {
  const { desk, hermes, read } = writtenHome();
  const backedUp = async (): Promise<string[]> => {
    read();
    expect(await backUpAfterCommand(desk)).toEqual([]);
    return listBackups(desk.dir)
      .map(({ part }) => part)
      .sort();
  };
  for (const id of ['a', 'b']) hermes.session(id, [user(`request ${id}`), reply('Done.')]);
  expect(await backedUp()).toEqual(['desk']);
  hermes.prune('a');
  expect(await backedUp()).toEqual(['desk', 'history']);
});
