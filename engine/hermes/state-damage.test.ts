import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { readEpisodes, WHOLE_PASS } from '../../e2e/support/history.ts';
import { readHistory } from '../episodes/read-history.ts';
import { Database } from '../sqlite.ts';

/** The messy home, with the leaf pages of one table or index (counted from its end if negative) zeroed by `damage`. */
function messyHome() {
  const { desk, home } = testDesk('v0.19.0-messy');
  const file = join(home, 'state.db');
  const db = new Database(file);
  const pages = db
    .prepare<[], { name: string; pgoffset: number; pgsize: number }>(
      "SELECT name, pgoffset, pgsize FROM dbstat WHERE pagetype = 'leaf' ORDER BY name, path",
    )
    .all();
  const sessions = db.prepare('SELECT id FROM sessions').pluck().all() as string[];
  db.close();
  const damage = (name: string, nth: number): void => {
    const page = pages.filter((one) => one.name === name).at(nth);
    if (!page) throw new Error(`${name} has no page ${nth}`);
    writeFileSync(file, readFileSync(file).fill(0, page.pgoffset, page.pgoffset + page.pgsize));
  };
  /** The sessions that SQLite itself can still read. */
  const sound = (): string[] => {
    const damaged = new Database(file);
    const readable = sessions.filter((id) => {
      try {
        damaged.prepare('SELECT * FROM sessions WHERE id = ?').all(id);
        return damaged.prepare('SELECT * FROM messages WHERE session_id = ?').all(id);
      } catch {
        return false;
      }
    });
    damaged.close();
    return readable.sort();
  };
  const read = () => desk.store.sql<string>('SELECT id FROM read_sessions ORDER BY id').pluck().all();
  return { desk, sessions, damage, sound, read };
}

test.each([
  ['messages', -3],
  ['messages', -1],
  ['messages', 0],
  ['sessions', -1],
])('a zeroed page of %s (%i) hides only the sessions on it, and they are counted', (table, nth) => {
  const { desk, sessions, damage, sound, read } = messyHome();
  damage(table, nth);
  const { problems } = readHistory(desk, WHOLE_PASS);
  expect(read()).toEqual(sound());
  const lost = sessions.length - read().length;
  expect(lost).toBeLessThan(15);
  expect(problems?.map(({ message }) => message)).toEqual([
    expect.stringMatching(new RegExp(`^${lost === 1 ? 'Session' : `${lost} sessions`} .*damaged`)),
  ]);
});

test.each(['idx_messages_session', 'idx_messages_session_active', 'sqlite_autoindex_sessions_1'])(
  'a zeroed page of the index %s hides nothing',
  (index) => {
    const { desk, damage } = messyHome();
    damage(index, -1);
    const ids = (of = desk) => readEpisodes(of).map(({ id }) => id);
    expect(ids()).toEqual(ids(messyHome().desk));
  },
);

test('damage to sessions that were already read takes none for pruned', () => {
  const { desk, damage } = messyHome();
  const before = readEpisodes(desk).length;
  damage('sessions', -1);
  expect(readHistory(desk, WHOLE_PASS).problems).toMatchObject([
    { message: expect.stringContaining('The others are unaffected') },
  ]);
  expect(desk.store.sql('SELECT count(*) FROM episodes').pluck().get()).toBe(before);
  expect(desk.store.sql('SELECT 1 FROM read_sessions WHERE pruned_at IS NOT NULL').all()).toEqual([]);
});
