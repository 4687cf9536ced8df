import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readEpisodes, WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { noticeChanges } from '../episodes/changes.ts';
import { LATEST_RUNS, nextUnread, onlyOldRunsWait } from '../episodes/queue.ts';
import { readFromTheEnd, readHistory } from '../episodes/read-history.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { Beside } from './beside.ts';
import { indexHome } from './scheduler.ts';
import { currentProblems } from './problems.ts';
import { ReaderThread } from './reader-thread.ts';
import { studying } from './studying.ts';

const RUNS = 4000;
const CHATS = 12;

/** A few old chats, and then a job's many runs, of which some fail and some get past an error. */
function largeHome() {
  const made = writtenHome();
  const { hermes } = made;
  const failed = () =>
    tool('terminal', { command: 'bin/sync now' }, { output: 'sync: Connection refused', exit_code: 1 });
  hermes.db.transaction(() => {
    for (let n = 0; n < CHATS; n++) {
      const rows = [
        user(`file report ${n + 10}`),
        ...ran(`bin/file ${n + 10}`),
        reply('Filed.'),
        user('thanks'),
        reply('Any time.'),
      ];
      hermes.session(`chat${n}`, rows, { ended_at: hermes.clock + 60 });
    }
    for (let n = 0; n < RUNS; n++) {
      const steps = [...(n % 50 < 2 ? failed() : []), ...(n % 50 === 0 ? [] : ran('bin/sync now'))];
      const fields = { source: 'cron', ended_at: hermes.clock + 60 };
      hermes.session(
        `cron_sync_20260101_${String(n).padStart(6, '0')}`,
        [user('sync the files'), ...steps, reply('Over.')],
        fields,
      );
    }
  })();
  return made;
}

function indexOf({ store }: Desk): unknown[][] {
  return [
    'SELECT episode_id, outcome, probability, errors, findings, evidence, incident FROM outcomes ORDER BY 1',
    'SELECT * FROM uses ORDER BY kind, name, episode_id',
    'SELECT kind, name, summary, detail FROM records ORDER BY 1, 2',
    'SELECT id, file, candidate FROM candidates ORDER BY 1',
    'SELECT id, state, summary, evidence FROM proposals ORDER BY 1',
  ].map((sql) => store.sql(sql).all());
}

/** Reads until every session has been found. */
function queueAll(desk: Desk) {
  const swept = "SELECT 1 FROM reading WHERE name = 'place' AND value ->> 'sweep' IS NULL";
  while (!desk.store.sql(swept).get()) readHistory(desk, { ...WHOLE_PASS, shouldYield: () => true });
}

test("a job's old runs are read after even older chats", () => {
  const { desk } = largeHome();
  queueAll(desk);
  const waiting = nextUnread(desk, -1);
  const lastChat = waiting.findLastIndex((id) => id.startsWith('chat'));
  expect(waiting.length).toBeGreaterThan(RUNS / 2);
  expect(lastChat).toBeLessThan(LATEST_RUNS + CHATS);
  expect(desk.store.sql("SELECT count(*) FROM read_sessions WHERE id GLOB 'chat*'").pluck().get()).toBe(
    CHATS - waiting.filter((id) => id.startsWith('chat')).length,
  );
});

test('runs read from the far end of the queue come out the same, and its head is left alone', () => {
  const { desk, data } = largeHome();
  const alone = openDesk(`${data}/alone`, desk.home, desk.now);
  onTestFinished(() => alone.store.close());
  queueAll(desk);
  const [before, onlooker] = [nextUnread(desk, -1), studying(() => {})];

  while (readFromTheEnd(desk, WHOLE_PASS, onlooker));

  const left = nextUnread(desk, -1);
  expect(before.length - left.length).toBeGreaterThan(1000);
  expect(left).toEqual(before.slice(0, left.length));
  expect(readEpisodes(desk)).toEqual(readEpisodes(alone));
});

test('an old run that goes on while it is read from the far end is read again', () => {
  const { desk, hermes, data } = largeHome();
  queueAll(desk);
  const oldest = nextUnread(desk, -1).at(-1) as string;
  const onlooker = studying(() => {});
  const look = vi.spyOn(onlooker, 'look').mockImplementation(({ session_id }) => {
    if (session_id !== oldest) return undefined;
    hermes.append(oldest, [user('and again'), reply('Done again.')]);
    // As the other thread would, on its own connection.
    const other = openDesk(data, desk.home, desk.now);
    noticeChanges(other);
    other.store.close();
    return undefined;
  });

  readFromTheEnd(desk, WHOLE_PASS, onlooker);

  expect(look).toHaveBeenCalledWith(expect.objectContaining({ session_id: oldest }));
  expect(nextUnread(desk, 1)).toEqual([oldest]);
});

test('a new turn is read at once, though the disk is too slow for a whole batch', () => {
  const { desk, hermes } = largeHome();
  let time = 0;
  const slow = vi.spyOn(performance, 'now').mockImplementation(() => (time += 50));
  onTestFinished(() => slow.mockRestore());
  const slice = () => readHistory(desk, { ...WHOLE_PASS, shouldYield: () => true });
  slice();
  hermes.session('newest', [user('hello'), reply('Hello.')]);
  slice();
  expect(nextUnread(desk, -1)).not.toContain('newest');
});

test('a turn that ended just before a round is judged once it is read, ahead of the spare work', async () => {
  const { desk, hermes } = largeHome();
  const slice = () => readHistory(desk, { ...WHOLE_PASS, shouldYield: () => true });
  queueAll(desk);
  while (!onlyOldRunsWait(desk)) slice();
  hermes.session('newest', [user('hello'), reply('Hello.')]);
  const has = (sql: string) => desk.store.sql(sql).get() !== undefined;
  const isJudged = () =>
    has("SELECT 1 FROM outcomes JOIN episode_rows ON id = episode_id WHERE session_id = 'newest'");
  // The test plays the other thread, on a clock that ends no slice and no round.
  vi.spyOn(performance, 'now').mockReturnValue(0);
  vi.spyOn(ReaderThread.prototype, 'readDuring').mockImplementation((work) => work().then(() => true));
  vi.spyOn(ReaderThread.prototype, 'isReading', 'get').mockImplementation(() => !isJudged());
  onTestFinished(() => void vi.restoreAllMocks());
  let steps = 0;
  const beside = new Beside({
    desk,
    rounds: 2,
    watching: { beginRound: () => ({ files: false }), historyChanged: () => false, onScored() {} },
    onProgress() {
      if (steps === 0) slice();
      if (!isJudged()) steps++;
    },
  });
  onTestFinished(() => beside.stop());

  await beside.round(false);

  expect(steps).toBeLessThanOrEqual(2);
});

test("each round copies the index's log into its file, and afterwards commits do so again", async () => {
  const { desk } = largeHome();
  const size = () => statSync(join(desk.dir, 'index.db')).size;
  const limit = () => desk.store.db.pragma('wal_autocheckpoint', { simple: true });
  const before = { size: size(), limit: limit() };
  const beside = new Beside({ desk, rounds: 1, onProgress() {} });
  onTestFinished(() => beside.stop());
  desk.store.db.exec('CREATE TABLE derived.bulk AS SELECT zeroblob(30000000)');
  expect(size()).toBe(before.size);

  await beside.round(false);

  expect(size()).toBeGreaterThan(30_000_000);
  await beside.stop();
  expect(limit()).toBe(before.limit);
});

test('a failure to file requests is reported as that, and does not hold judging up', async () => {
  const { desk } = largeHome();
  readHistory(desk, WHOLE_PASS);
  desk.store.db.exec(
    "CREATE TRIGGER derived.broken BEFORE INSERT ON filed_requests BEGIN SELECT raise(ABORT, 'no shelf'); END",
  );
  const beside = new Beside({ desk, rounds: 1, onProgress() {} });
  onTestFinished(() => beside.stop());

  while (await beside.round(false));

  expect(currentProblems(desk).map(({ message }) => message)).toEqual(['Filing requests failed: no shelf']);
  expect(desk.store.sql('SELECT count(*) FROM outcomes').pluck().get()).toBe(RUNS + 2 * CHATS);
});

test('a long command leaves no large logs, though the files stay open', async () => {
  const { desk } = largeHome();

  await indexHome(desk);

  for (const log of ['episodes.db-wal', 'index.db-wal'])
    expect(statSync(join(desk.dir, log)).size).toBeLessThanOrEqual(4_000_000);
});

test('a large home that two threads index comes out as from one, though it is mined before all is read', async () => {
  const { desk, data } = largeHome();
  const alone = openDesk(`${data}/alone`, desk.home, desk.now);
  onTestFinished(() => alone.store.close());
  readHistory(alone, WHOLE_PASS);
  await indexHome(alone);

  await indexHome(desk);

  expect(indexOf(alone).map((rows) => rows.length)).toEqual([
    RUNS + 2 * CHATS,
    2 * RUNS + 2 * CHATS,
    1,
    2,
    2,
  ]);
  expect(indexOf(desk)).toEqual(indexOf(alone));
});
