import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CronWriter, OUTPUT } from '../../../e2e/support/cron-writer.ts';
import { testDesk } from '../../../e2e/support/desk.ts';
import { fingerprint, put } from '../../../e2e/support/files.ts';
import { WHOLE_PASS, writtenHome } from '../../../e2e/support/history.ts';
import { NOW } from '../../../e2e/support/homes.ts';
import { ran, reply, user } from '../../../e2e/support/state-writer.ts';
import { filesHolding } from '../../../e2e/support/stored-bytes.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { retention } from '../../episodes/forget.ts';
import { jobNames } from '../../episodes/job-names.ts';
import { readHistory } from '../../episodes/read-history.ts';
import type { CronEntry } from '../../hermes/cron-entries.ts';
import type { Desk } from '../../store/desk.ts';
import { saveEntry } from './entries.ts';
import { keepRunRecords } from './keep-records.ts';
import { modelErrorOf } from './model-errors.ts';
import { readCronFiles } from './read-cron.ts';
import { runReport, runRecords } from './runs.ts';

const NOTICE = '[IMPORTANT: You are running as a scheduled cron job. Say [SILENT] and nothing more.]\n\n';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const minute = (n: number): number => NOW.getTime() - 3 * DAY_MS + n * 60_000 + 400;

function index(desk: Desk) {
  readHistory(desk, WHOLE_PASS);
  const { problems } = readCronFiles(desk, WHOLE_PASS);
  while (keepRunRecords(desk, WHOLE_PASS).more);
  return problems;
}

function rebuild(desk: Desk): void {
  desk.store.db.exec(
    "DELETE FROM run_records; DELETE FROM run_episodes; DELETE FROM cursors WHERE name GLOB 'runs:*'",
  );
  keepRunRecords(desk, WHOLE_PASS);
}

/** Hermes is nine hours ahead of UTC, which only its own timestamps show. */
function cronHome() {
  const written = writtenHome();
  const cron = new CronWriter(written.home, 9);
  const session = (n: number, answer?: string): string => {
    const id = cron.sessionId('a', minute(n));
    written.hermes.clock = minute(n) / 1000;
    const rows = [user(`${NOTICE}Report.`), ...(answer ? [reply(answer)] : [])];
    written.hermes.session(id, rows, {
      source: 'cron',
      ended_at: minute(n) / 1000 + 7,
      end_reason: 'cron_complete',
    });
    return id;
  };
  const logLine = (at: number, line: string): string => `${cron.wall(at)},123 ${line}\n`;
  return { ...written, cron, session, logLine };
}

test('a run is one record, whichever of its session, output, execution and status Hermes still has', () => {
  const { desk, home, cron, session, logLine } = cronHome();
  session(0, 'Only a session.');
  session(1, '[SILENT]');
  cron.output('a', minute(1) + 8000, OUTPUT.reply('[SILENT]'));
  cron.output('a', minute(2), OUTPUT.gated);
  cron.output('a', minute(3), '');
  cron.output('a', minute(4), OUTPUT.reply('Its session is gone.', OUTPUT.reply('Quoted.')));
  const unanswered = session(5);
  session(6, 'Lost on the way.');
  cron.output('a', minute(6) + 8000, OUTPUT.reply('Lost on the way.'));
  session(7);
  cron.output('a', minute(7) + 8000, OUTPUT.error('RuntimeError: HTTP 500'));
  session(8, 'All four.');
  cron.output('a', minute(8) + 8000, OUTPUT.reply('All four.'));
  cron.executions([
    { job: 'a', from: minute(7), to: minute(7) + 9000, error: 'RuntimeError: HTTP 500' },
    { job: 'a', from: minute(8), to: minute(8) + 9000 },
  ]);
  cron.jobs({ id: 'a', last_run_at: minute(8) + 8900 });
  put(
    home,
    'logs/errors.log',
    logLine(
      minute(5) + 5000,
      `ERROR [${unanswered}] agent.conversation_loop: Non-retryable client error: 401 ${TOKEN}`,
    ) +
      logLine(minute(6) + 9000, "ERROR cron.scheduler: Job 'a': delivery error: chat not found") +
      logLine(
        minute(8) + 8500,
        "WARNING cron.scheduler: Job 'a': live adapter delivery to x:1 failed: y, falling back",
      ),
  );
  const before = fingerprint(join(home, 'cron'));
  expect(index(desk)).toEqual([]);
  const runs = runRecords(desk, 'a');
  expect(
    runs.map((run) => [
      run.ending,
      run.episode_id !== null,
      runReport(desk, run),
      run.error,
      run.delivery_error ?? run.delivery,
    ]),
  ).toEqual([
    ['reported', true, 'Only a session.', null, null],
    ['silent', true, null, null, null],
    ['skipped', false, null, null, null],
    ['skipped', false, null, null, null],
    ['reported', false, 'Its session is gone.', null, null],
    ['no_reply', true, null, '401 [masked]', null],
    ['reported', true, 'Lost on the way.', null, 'delivery error: chat not found'],
    ['no_reply', true, null, 'RuntimeError: HTTP 500', null],
    ['reported', true, 'All four.', null, 'delivered'],
  ]);
  expect(fingerprint(join(home, 'cron'))).toEqual(before);
  const stamp = desk.store.stamp();
  readCronFiles(desk, WHOLE_PASS);
  keepRunRecords(desk, WHOLE_PASS);
  expect(desk.store.stamp()).toBe(stamp);
});

test('a job that was removed before the desk first looked has the name in its sessions', () => {
  const { desk, home } = testDesk('v0.19.0');
  rmSync(join(home, 'cron'), { recursive: true });
  index(desk);
  expect(jobNames(desk).get('e52e007ebf11')).toBe('Morning brief');
});

test("a run's record has its script's error and Hermes's notices", () => {
  const { desk, hermes, cron } = cronHome();
  const failed = '## Script Error\nIt failed.\n\n```\nScript exited with code 1\n```\n\n';
  const limit = user("You've reached the maximum number of tool-calling iterations allowed.");
  const rows = [user(`${NOTICE}${failed}Report.`), ...ran('./report'), limit, reply('[SILENT]')];
  hermes.session(cron.sessionId('a', minute(0)), rows, { source: 'cron' });
  index(desk);
  expect(runRecords(desk, 'a')).toMatchObject([
    { ending: 'silent', script_error: 'Script exited with code 1', notices: ['iteration_limit'] },
  ]);
});

test('every run of a recorded home is counted once', () => {
  const { desk } = testDesk('v0.19.0');
  expect(index(desk)).toEqual([]);
  const counts = desk.store.sql<[string, number]>(
    "SELECT cron_job, count(*) FROM episode_rows WHERE kind = 'cron' GROUP BY 1",
  );
  expect(counts.all().length).toBeGreaterThan(0);
  for (const [job, episodes] of counts.raw().all())
    expect(runRecords(desk, job).filter(({ episode_id, output }) => episode_id && output)).toHaveLength(
      episodes,
    );
});

test("the copy outlives Hermes's files, the job and the index", () => {
  const { desk, home, cron } = cronHome();
  cron.output('b', minute(0), OUTPUT.scriptFailed(`Script exited with code 2\nstderr:\nbad ${TOKEN}`));
  cron.jobs({ id: 'b', name: 'Backup', last_run_at: minute(0), last_status: 'error' });
  index(desk);
  cron.output('b', minute(1), OUTPUT.printed('3 files'));
  cron.jobs({ id: 'b', name: 'Backup', last_run_at: minute(1), last_delivery_error: 'Forbidden' });
  index(desk);
  rmSync(join(home, 'cron/output'), { recursive: true });
  cron.jobs();
  index(desk);
  rebuild(desk);
  expect(runRecords(desk, 'b')).toMatchObject([
    { ending: 'script_failed', error: 'Script exited with code 2\nstderr:\nbad [masked]' },
    { ending: 'reported', delivery: 'failed', delivery_error: 'Forbidden' },
  ]);
  expect(jobNames(desk).get('b')).toBe('Backup');
  expect(filesHolding(desk.dir, TOKEN)).toEqual([]);
});

test('a malformed job, output or executions.db is named, and hides nothing else', () => {
  const { desk, home, cron } = cronHome();
  put(
    home,
    'cron/jobs.json',
    JSON.stringify([{ name: 'Lost' }, { id: 'b', last_run_at: cron.iso(minute(1)) }]),
  );
  put(home, 'cron/executions.db', 'not a database, though long enough to have a header'.repeat(9));
  put(home, 'cron/output/.DS_Store', 'x');
  const broken = cron.output('b', minute(0), '');
  put(home, broken, Buffer.from([0, 255, 1]));
  cron.output('b', minute(1), OUTPUT.printed('fine').replaceAll('\n', '\r\n'));
  const named = [
    { file: join(home, 'cron/jobs.json'), message: 'The job "Lost" has no id, and is left out.' },
    { file: join(home, 'cron/executions.db'), message: expect.stringContaining('is not a SQLite database') },
    { file: join(home, broken), message: expect.stringContaining('cannot be read') },
  ];
  expect([index(desk), index(desk)]).toEqual([named, named]);
  expect(runRecords(desk, 'b').map(({ ending }) => ending)).toEqual(['unknown', 'reported']);
});

test("a chat's failed call gets its cause from a log that rotates, or a dump, and never the request", () => {
  const { desk, home, hermes, cron, logLine } = cronHome();
  cron.jobs({ id: 'a', last_run_at: minute(0) });
  for (const id of ['s1', 's2']) hermes.session(id, [user('hello')]);
  const gaveUp = (n: number) =>
    logLine(
      minute(n),
      `ERROR [s1] agent.x: API call failed after 3 retries. HTTP 50${n} | provider=p model=m`,
    );
  put(home, 'logs/errors.log', gaveUp(1) + gaveUp(2).slice(0, 90));
  index(desk);
  appendFileSync(join(home, 'logs/errors.log'), gaveUp(2).slice(90));
  renameSync(join(home, 'logs/errors.log'), join(home, 'logs/errors.log.1'));
  put(home, 'logs/errors.log', gaveUp(3));
  const dump = {
    session_id: 's2',
    request: { body: 'my diary' },
    error: { message: 'No credit', status_code: 402 },
  };
  put(home, 'sessions/request_dump_s2_20261222_210000_000001.json', JSON.stringify(dump));
  put(home, 'sessions/request_dump_s2_20261222_210000_000002.json', '{"cut');
  index(desk);
  expect([1, 2, 3].map((n) => modelErrorOf(desk, 's1', minute(n)))).toEqual([
    'HTTP 501',
    'HTTP 502',
    'HTTP 503',
  ]);
  expect(modelErrorOf(desk, 's2')).toBe('HTTP 402: No credit');
  expect(filesHolding(desk.dir, 'my diary')).toEqual([]);
});

test('forgetting erases all that Hermes wrote of a run, for good', async () => {
  const { desk, api, home, cron, session, logLine } = cronHome();
  const failed = session(0);
  cron.output('a', minute(0) + 8000, OUTPUT.error('walrus'));
  put(
    home,
    'logs/errors.log',
    logLine(minute(0), `ERROR [${failed}] agent.x: Non-retryable client error: walrus`),
  );
  cron.executions([{ job: 'a', from: minute(0), to: minute(0) + 9000, error: 'walrus' }]);
  cron.output('gone', minute(1), OUTPUT.printed('narwhal'), 'Narwhal count');
  session(2, 'Kept.');
  cron.jobs({ id: 'a', last_run_at: minute(2) + 9000 });
  await api.episodes.forget({ session_id: failed });
  expect(filesHolding(desk.dir, 'walrus')).toEqual([]);
  expect(await api.episodes.forget({ before: new Date(minute(2)).toISOString() })).toMatchObject({ runs: 1 });
  desk.store.db.exec('DELETE FROM read_files');
  index(desk);
  rebuild(desk);
  expect([...filesHolding(desk.dir, 'walrus'), ...filesHolding(desk.dir, 'narwhal')]).toEqual([]);
  expect([runRecords(desk, 'a').length, runRecords(desk, 'gone').length]).toEqual([1, 0]);
});

test('a run with no episode expires once Hermes has had nothing of it for the days set', () => {
  const { desk, home, cron, clock } = cronHome();
  retention.change(desk, { kind: 'operator', name: 'op' }, { keep_days: 7 });
  const [pruned] = [0, 1].map((n) => cron.output('b', minute(n), OUTPUT.printed(`run ${n}`)));
  index(desk);
  rmSync(join(home, pruned ?? ''));
  const reportsAfter = (days: number) => {
    clock.now = new Date(NOW.getTime() + days * DAY_MS);
    index(desk);
    return runRecords(desk, 'b').map((run) => runReport(desk, run));
  };
  expect([0, 6, 8].map(reportsAfter)).toEqual([['run 0', 'run 1'], ['run 0', 'run 1'], ['run 1']]);
});

test('entries that come in any order give one record for each run, as a rebuild does', () => {
  const { desk } = testDesk();
  const sources = fc.subarray(['execution', 'output', 'status'] as const);
  const run = fc.record({ gap: fc.integer({ min: 2000, max: 900_000 }), length: fc.nat(7_200_000), sources });
  let jobs = 0;
  const property = fc.property(
    fc.array(run, { maxLength: 25 }),
    fc.infiniteStream(fc.nat()),
    (runs, dice) => {
      const job = `job${jobs++}`;
      let end = minute(0);
      const entries = runs.flatMap(({ gap, length, sources: others }) => {
        const from = end + gap;
        end = from + length;
        const at = { execution: from, output: end - (end % 1000), status: end };
        return [...new Set(['output' as const, ...others])].map((source): CronEntry & { order: number } => ({
          job,
          source,
          key: String(end),
          at: at[source],
          ended_at: source === 'execution' ? end : null,
          ending: 'completed',
          order: Number(dice.next().value),
        }));
      });
      for (const entry of entries.sort((a, b) => a.order - b.order)) {
        saveEntry(desk, entry);
        keepRunRecords(desk, WHOLE_PASS);
      }
      const grown = runRecords(desk, job);
      expect(grown).toHaveLength(runs.length);
      rebuild(desk);
      expect(runRecords(desk, job)).toEqual(grown);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 25 });
});
