import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { sessionEpisodes } from '../episodes/episodes.ts';
import { nextUnread, queueProgress } from '../episodes/queue.ts';
import { readHistory } from '../episodes/read-history.ts';
import { listCandidates } from '../reflexes/learn/mining/candidates.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { currentProblems } from './problems.ts';
import { indexHome, type Watching } from './scheduler.ts';

const RUNS = 2700;
const CHATS = 12;

const runId = (n: number) => `cron_sync_20260101_${String(n).padStart(6, '0')}`;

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
      hermes.session(runId(n), [user('sync the files'), ...steps, reply('Over.')], fields);
    }
  })();
  return made;
}

function indexOf({ store }: Desk): unknown[][] {
  return [
    'SELECT episode_id, outcome, probability, errors, findings, evidence, failure FROM outcomes ORDER BY 1',
    'SELECT * FROM uses ORDER BY kind, name, episode_id',
    'SELECT kind, name, summary, detail FROM records ORDER BY 1, 2',
    'SELECT id, file, candidate FROM candidates ORDER BY 1',
    'SELECT id, state, summary, evidence FROM proposals ORDER BY 1',
  ].map((sql) => store.sql(sql).all());
}

const ONE_BATCH = { ...WHOLE_PASS, shouldYield: () => true };

/** Reads until every session has been found. Enough of them then wait for a reader thread to be started. */
function queueAll(desk: Desk) {
  const swept = "SELECT 1 FROM reading WHERE name = 'place' AND value ->> 'sweep' IS NULL";
  while (!desk.store.sql(swept).get()) readHistory(desk, ONE_BATCH);
  expect(nextUnread(desk, -1).length).toBeGreaterThan(1500);
}

const judgedInOrder = ({ store }: Desk): string[] =>
  store
    .sql<string>(
      'SELECT session_id FROM outcomes JOIN episode_rows ON id = episode_id ORDER BY outcomes.revision',
    )
    .pluck()
    .all();

/** A window on a home whose files do not change. */
const windowThat = (does: Partial<Watching>): Watching => ({
  beginRound: () => ({ files: false }),
  historyChanged: () => false,
  announce() {},
  ...does,
});

test('sessions are read newest first, whether they are chats or runs', () => {
  const { desk } = largeHome();
  queueAll(desk);

  const waiting = nextUnread(desk, -1);

  const newestFirst = [
    ...Array.from({ length: CHATS }, (_, n) => `chat${n}`),
    ...Array.from({ length: RUNS }, (_, n) => runId(n)),
  ].reverse();
  expect(waiting.length).toBeGreaterThan(RUNS / 2);
  expect(waiting).toEqual(newestFirst.filter((id) => waiting.includes(id)));
  expect(waiting).not.toContain(newestFirst[0]);
});

test('an old run that goes on during a first index is read again', async () => {
  const { desk, hermes } = largeHome();
  const requests = () => sessionEpisodes(desk, runId(RUNS - 1)).map(({ request }) => request);
  queueAll(desk);
  let hasGoneOn = false;
  const beginRound = () => {
    if (!hasGoneOn && requests().length > 0) {
      hermes.append(runId(RUNS - 1), [user('and again'), reply('Done again.')]);
      hasGoneOn = true;
    }
    return { files: false };
  };

  await indexHome(desk, undefined, windowThat({ beginRound }));

  expect(requests()).toEqual(['sync the files', 'and again']);
});

test('a new turn is read at once, though the disk is too slow for a whole batch', () => {
  const { desk, hermes } = largeHome();
  let time = 0;
  const slow = vi.spyOn(performance, 'now').mockImplementation(() => (time += 50));
  onTestFinished(() => slow.mockRestore());
  readHistory(desk, ONE_BATCH);
  hermes.session('newest', [user('hello'), reply('Hello.')]);

  readHistory(desk, ONE_BATCH);

  expect(sessionEpisodes(desk, 'newest')).toMatchObject([{ request: 'hello', reply: 'Hello.' }]);
  expect(queueProgress(desk).done).toBeLessThan(RUNS / 2);
});

test('a turn that ends during a first index is judged before the history that waits, and shown before mining', async () => {
  const { desk, hermes } = largeHome();
  queueAll(desk);
  const waiting = nextUnread(desk, -1);
  hermes.session('newest', [user('hello'), reply('Hello.')]);
  const shown: { hasTurn: boolean; isMined: boolean }[] = [];
  const announce = () =>
    void shown.push({
      hasTurn: judgedInOrder(desk).includes('newest'),
      isMined: listCandidates(desk).length > 0,
    });

  await indexHome(desk, undefined, windowThat({ announce }));

  expect(judgedInOrder(desk).filter((id) => id === 'newest' || id === waiting[0])).toEqual([
    'newest',
    waiting[0],
  ]);
  expect(shown.find(({ hasTurn }) => hasTurn)).toEqual({ hasTurn: true, isMined: false });
  expect(listCandidates(desk)).not.toEqual([]);
});

test('a second indexer has its turn while the first still has work', async () => {
  const { desk, data } = largeHome();
  queueAll(desk);
  const other = openDesk(data, desk.home, desk.now);
  onTestFinished(() => other.store.close());
  const rounds: string[] = [];
  const windowOf = (name: string) =>
    windowThat({
      beginRound() {
        rounds.push(name);
        return { files: false };
      },
    });

  await Promise.all([
    indexHome(desk, undefined, windowOf('first')),
    indexHome(other, undefined, windowOf('second')),
  ]);

  expect(rounds.join(' ')).toMatch(/^first .*second.* first/);
  expect(judgedInOrder(desk)).toHaveLength(RUNS + 2 * CHATS);
});

test("indexing copies the index's log into its file", async () => {
  const { desk } = writtenHome();
  desk.store.db.exec('CREATE TABLE derived.bulk AS SELECT zeroblob(3000000)');
  const size = () => statSync(join(desk.dir, 'index.db')).size;
  expect(size()).toBeLessThan(3_000_000);

  await indexHome(desk);

  expect(size()).toBeGreaterThan(3_000_000);
});

test('a failure to file requests is reported as that, and does not hold judging up', async () => {
  const { desk } = largeHome();
  readHistory(desk, WHOLE_PASS);
  desk.store.db.exec(
    "CREATE TRIGGER derived.broken BEFORE INSERT ON filed_requests BEGIN SELECT raise(ABORT, 'no room'); END",
  );

  await indexHome(desk);

  expect(currentProblems(desk).map(({ message }) => message)).toEqual([
    'Filing requests failed: no room',
    'Finding patterns failed: no room',
  ]);
  expect(desk.store.sql('SELECT count(*) FROM outcomes').pluck().get()).toBe(RUNS + 2 * CHATS);
});

test('a long command leaves no large logs, though the files stay open', async () => {
  const { desk } = largeHome();

  await indexHome(desk);

  for (const log of ['episodes.db-wal', 'index.db-wal'])
    expect(statSync(join(desk.dir, log)).size).toBeLessThanOrEqual(4_000_000);
});

test('a large home that two threads index comes out as from one', async () => {
  const { desk, data } = largeHome();
  const alone = openDesk(`${data}/alone`, desk.home, desk.now);
  onTestFinished(() => alone.store.close());
  readHistory(alone, WHOLE_PASS);
  await indexHome(alone);
  queueAll(desk);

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
