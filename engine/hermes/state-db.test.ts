import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { readEpisodes, WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, StateWriter, user } from '../../e2e/support/state-writer.ts';
import { readHistory } from '../episodes/read-history.ts';
import { Database } from '../sqlite.ts';
import { readStateDb } from './state-db.ts';

const turn = (text: string) => [user(text), ...ran('date'), reply('Done.')];

function filesOf(home: string): string[] {
  return readdirSync(home)
    .filter((name) => name.startsWith('state.db'))
    .map(
      (name) =>
        `${name} ${createHash('sha256')
          .update(readFileSync(join(home, name)))
          .digest('hex')}`,
    );
}

test('reading a home at rest changes no byte and touches not even its folder', () => {
  const { desk, home } = testDesk('v0.19.0');
  const before = [filesOf(home), statSync(home).mtimeMs];
  expect(readEpisodes(desk).length).toBeGreaterThan(200);
  expect([filesOf(home), statSync(home).mtimeMs]).toEqual(before);
});

test.each([[['', '-wal', '-shm']], [['', '-wal']]])(
  'rows left in the log are read, and the files %j stay as they are',
  (suffixes) => {
    const live = writtenHome();
    live.hermes.session('s', turn('only in the log'));
    const { desk, home } = testDesk();
    for (const suffix of suffixes)
      copyFileSync(join(live.home, `state.db${suffix}`), join(home, `state.db${suffix}`));
    const before = filesOf(home);
    expect(readEpisodes(desk).map((episode) => episode.request)).toEqual(['only in the log']);
    expect(filesOf(home)).toEqual(before);
  },
);

test('a path with spaces, marks and other scripts is read', () => {
  const home = join(testDesk().root, 'mi casa ñ #1 100%41 ?');
  mkdirSync(home);
  const hermes = new StateWriter(home);
  hermes.session('s', turn('hola'));
  hermes.db.close();
  expect(readStateDb(home, (state) => state.lastMessageId())).toBe(4);
});

test('Hermes can write in the middle of a read, and its log still checkpoints afterwards', () => {
  const { home, hermes } = writtenHome();
  hermes.session('s', turn('one'));
  const seen = readStateDb(home, (state) => {
    hermes.append('s', turn('two'));
    return state.messages('s').length;
  });
  expect(seen).toBe(4);
  expect(hermes.db.pragma('wal_checkpoint(TRUNCATE)')).toEqual([{ busy: 0, log: 0, checkpointed: 0 }]);
});

test('in DELETE mode a write in the middle of a read is not blocked, and the read starts again', () => {
  const { home, hermes } = writtenHome();
  hermes.db.pragma('journal_mode = DELETE');
  hermes.session('s', turn('one'));
  let reads = 0;
  const seen = readStateDb(home, (state) => {
    const count = state.messages('s').length;
    if (reads++ === 0) hermes.append('s', turn('two'));
    return count;
  });
  expect([seen, reads]).toEqual([8, 2]);
});

test.each<[string, (path: string) => unknown, RegExp]>([
  ['missing', () => {}, /is missing/],
  ['empty', (path) => writeFileSync(path, ''), /is empty/],
  ['text', (path) => writeFileSync(path, 'not a database\n'.repeat(50)), /is not a SQLite database/],
  ['foreign', (path) => new Database(path).exec('CREATE TABLE t (x)').close(), /no "sessions" table/],
  [
    'look-alike',
    (path) => new Database(path).exec('CREATE TABLE sessions (id)').close(),
    /no "source" column/,
  ],
  ['folder', (path) => mkdirSync(path), /cannot be read/],
])('a %s state.db gets a message that names the file and the cause', (_, make, cause) => {
  const { desk, home } = testDesk();
  const file = join(home, 'state.db');
  make(file);
  const { problems } = readHistory(desk, WHOLE_PASS);
  expect(problems).toEqual([{ file, message: expect.stringMatching(cause) }]);
  expect(problems?.[0]?.message).toContain(file);
});

test.each(['journal_mode = DELETE', 'locking_mode = EXCLUSIVE'])(
  'a database locked under %s is reported, and read once free',
  (mode) => {
    const { desk, home, hermes: first, read } = writtenHome();
    first.db.close();
    const hermes = new StateWriter(home);
    hermes.db.pragma(mode);
    hermes.session('s', turn('one'));
    hermes.db.exec('BEGIN EXCLUSIVE');
    expect(read).toThrow(/state\.db is locked/);
    hermes.db.close();
    expect(readEpisodes(desk)).toHaveLength(1);
  },
);

test('damage costs only the sessions that it touches, and they are read once it is repaired', () => {
  const { desk, home, hermes, read } = writtenHome('v0.10.0');
  for (let i = 0; i < 300; i++)
    hermes.session(`s${i}`, [user(`request ${i} ${'word '.repeat(100)}`), reply(`answer-${i}.`)]);
  hermes.db.close();
  const file = join(home, 'state.db');
  const sound = readFileSync(file);
  const page = Math.floor(sound.indexOf('answer-40.') / 4096) * 4096;
  writeFileSync(file, Buffer.from(sound).fill(0xff, page, page + 4096));
  expect(read).toThrow(/state\.db.*damaged/);
  expect(desk.store.sql('SELECT count(*) FROM episodes').pluck().get()).toBeGreaterThan(280);
  writeFileSync(file, sound);
  expect(read()).toHaveLength(300);
});
