import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { readEpisodes, WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { queueProgress } from '../episodes/queue.ts';
import { readHistory } from '../episodes/read-history.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { type Desk, openDesk } from '../store/desk.ts';
import { ReaderThread } from './reader-thread.ts';

const SESSIONS = 900;

/** A desk that has read one batch of its home, and a thread for the rest. */
function begun() {
  const { desk, hermes, data } = writtenHome();
  hermes.db.transaction(() => {
    for (let n = 0; n < SESSIONS; n++) {
      const rows = [
        user(`count ${n}`),
        ...ran(`seq ${n}`),
        reply('Done.'),
        user('thanks'),
        reply('Any time.'),
      ];
      hermes.session(`s${n}`, rows, { ended_at: hermes.clock + 60 });
    }
  })();
  readHistory(desk, { ...WHOLE_PASS, shouldYield: () => true });
  const [reader, alone] = [new ReaderThread(desk), openDesk(`${data}/alone`, desk.home, desk.now)];
  onTestFinished(async () => {
    await reader.stop();
    alone.store.close();
  });
  return { desk, reader, alone };
}

function judged(desk: Desk): unknown[] {
  judgeHistory(desk, WHOLE_PASS);
  return desk.store.sql('SELECT episode_id, outcome, confirmed, evidence FROM outcomes ORDER BY 1').all();
}

test('history that one thread reads while another judges it comes out as from one thread alone', async () => {
  const { desk, reader, alone } = begun();
  expect(queueProgress(desk).done).toBeLessThan(SESSIONS);

  while (reader.isRunning) await reader.readDuring(0, async () => judged(desk));

  expect(queueProgress(desk)).toEqual({ done: SESSIONS, total: SESSIONS });
  expect(readEpisodes(desk)).toEqual(readEpisodes(alone));
  expect(judged(desk)).toEqual(judged(alone));
});

test('a reading thread that dies leaves the rest to be read without it', async () => {
  const { desk, reader, alone } = begun();

  await reader.readDuring(0, () => setTimeout(20).then(() => reader.stop()));

  expect(reader.isRunning).toBe(false);
  expect(readEpisodes(desk)).toEqual(readEpisodes(alone));
});
