import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { fingerprint } from '../../e2e/support/files.ts';
import { indexInBackground } from '../indexing/scheduler.ts';
import { Database } from '../sqlite.ts';
import { tryLock } from './lock.ts';
import { deskMigrations, historyMigrations } from './migrations/index.ts';
import { Store } from './store.ts';

test('a write to the index does not hold up a write to the desk', () => {
  const { desk } = testDesk();
  const other = new Store(desk.dir);
  other.db.pragma('busy_timeout = 0');
  desk.store.transaction(['history', 'derived'], () => {
    other.transaction('desk', () => other.sql("INSERT INTO settings VALUES ('a', '{}')").run());
    expect(() => other.transaction('derived', () => {})).toThrow(/locked/);
  });
  other.close();
  expect(desk.store.sql("SELECT 1 FROM settings WHERE key = 'a'").get()).toBeDefined();
});

test('the stamp moves when another connection writes, and only then', () => {
  const { desk } = testDesk();
  const before = desk.store.stamp();
  const other = new Store(desk.dir);
  other.transaction('desk', () => {});
  expect(desk.store.stamp()).toBe(before);
  other.sql("INSERT INTO cursors VALUES ('a', 'b')").run();
  other.close();
  expect(desk.store.stamp()).not.toBe(before);
});

test.each([
  ['desk.db', 'main'],
  ['episodes.db', 'history'],
])('%s from a newer release is refused, and nothing is touched', (file, schema) => {
  const { desk } = testDesk();
  desk.store.db.pragma(`${schema}.user_version = 9999`);
  desk.store.db.pragma('derived.user_version = 9999');
  desk.store.close();
  const before = fingerprint(desk.dir);
  expect(() => new Store(desk.dir)).toThrow(`${file} was written by a newer`);
  expect(fingerprint(desk.dir)).toEqual(before);
});

test("the desk's files are the owner's alone", () => {
  const { desk } = testDesk();
  for (const file of ['', 'desk.db', 'episodes.db', 'index.db']) {
    expect(statSync(join(desk.dir, file)).mode & 0o077).toBe(0);
  }
});

test('a lock has one holder at a time', () => {
  const path = join(testDesk().desk.dir, 'test.lock');
  const release = tryLock(path);
  expect(tryLock(path)).toBeNull();
  release?.();
  const again = tryLock(path);
  expect(again).not.toBeNull();
  again?.();
});

test('a statement gives whole rows after another caller has plucked from the same text', () => {
  const { store } = testDesk().desk;
  expect(store.sql('SELECT 1 AS one').pluck().get()).toBe(1);
  expect(store.sql('SELECT 1 AS one').raw().get()).toEqual([1]);
  expect(store.sql('SELECT 1 AS one').get()).toEqual({ one: 1 });
});

test('history in its first form opens with its queue as it was', () => {
  const { root } = testDesk();
  const old = new Database(join(root, 'episodes.db'));
  old.exec(`CREATE TABLE write_lock (unused INTEGER); ${historyMigrations[0]}; PRAGMA user_version = 1`);
  old.exec("INSERT INTO unread_sessions VALUES ('s1', 5, NULL)");
  old.close();
  const store = new Store(root);
  expect(store.sql('SELECT * FROM unread_sessions').all()).toEqual([{ id: 's1', last_at: 5, failure: null }]);
  store.close();
});

test('a desk from before the index of outcomes opens with its runs, and reads their outcomes from the index alone', () => {
  const { root } = testDesk();
  const old = new Database(join(root, 'desk.db'));
  old.exec(
    `CREATE TABLE write_lock (unused INTEGER); ${deskMigrations.slice(0, 8).join(';')}; PRAGMA user_version = 8`,
  );
  old.exec(`INSERT INTO decisions (seq, id, turn, at, session_id, platform, request, route, decision)
            VALUES (1, 'd', 't', 'noon', 's', 'cli', 'log time', 'REFLEX', '{}');
            INSERT INTO runs (seq, at, reflex_id, hash, supervised, state, steps, outcome)
            VALUES (1, 'noon', 'r', 'h', 0, 'answered', '[]', 'success')`);
  const before = old.prepare('SELECT * FROM runs').all();
  old.close();

  const store = new Store(root);

  expect(store.sql('SELECT * FROM runs').all()).toEqual([
    { ...(before[0] as object), branch: 0, line: null, seen: null },
  ]);
  const outcomes = "SELECT outcome FROM runs WHERE reflex_id = 'r' AND hash = 'h' ORDER BY seq DESC";
  expect(store.sql(outcomes).pluck().all()).toEqual(['success']);
  expect(store.sql(`EXPLAIN QUERY PLAN ${outcomes}`).get()).toMatchObject({
    detail: expect.stringContaining('COVERING INDEX'),
  });
  store.close();
});

test.each([
  ['history', 'episodes.db-wal'],
  ['derived', 'index.db-wal'],
])('the log of %s, which a long reading made large, is small again at rest', async (part, file) => {
  const { desk } = testDesk();
  const size = () => statSync(join(desk.dir, file)).size;
  desk.store.db.exec(`CREATE TABLE ${part}.bulk AS SELECT zeroblob(30000000)`);
  expect(size()).toBeGreaterThan(30_000_000);

  while (await indexInBackground(desk));

  expect(size()).toBeLessThan(5_000_000);
});

test('trimming a log waits for no reader, and is made up for later', () => {
  const { desk } = testDesk();
  const file = join(desk.dir, 'episodes.db');
  const reader = new Database(file);
  reader.exec('BEGIN; SELECT count(*) FROM episode_bodies');
  desk.store.sql('INSERT INTO episode_bodies VALUES (1, zeroblob(6000000))').run();
  const began = performance.now();

  desk.store.trimLog('history');

  expect(performance.now() - began).toBeLessThan(5000);
  expect(desk.store.db.pragma('busy_timeout', { simple: true })).toBe(10_000);
  reader.close();
  desk.store.trimLog('history');
  expect(statSync(`${file}-wal`).size).toBe(0);
});
