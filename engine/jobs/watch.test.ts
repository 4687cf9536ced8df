import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CronWriter, OUTPUT } from '../../e2e/support/cron-writer.ts';
import { Dice } from '../../e2e/support/dice.ts';
import { put } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { type Row, ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { directClient } from '../api/client.ts';
import { openDesk } from '../store/desk.ts';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { Database } from '../sqlite.ts';
import { noteAwake } from './waking.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const START = NOW.getTime();
const NOTICE = '[IMPORTANT: You are running as a scheduled cron job. Report briefly.]\n\n';

const failed = (command: string, output: string): Row[] =>
  tool('terminal', { command }, { output, exit_code: 1 });
const denied = (command: string): Row[] =>
  tool(
    'terminal',
    { command },
    { output: '', exit_code: -1, error: 'BLOCKED: not in cron', status: 'blocked' },
  );
const GOOD = (): Row[] => [...ran('bin/tides today', 'high 06:10'), reply('High tide is at 06:10.')];
const QUIET = (): Row[] => [...ran('bin/tides today', 'no change'), reply('[SILENT]')];
const BROKEN = (): Row[] => [
  ...failed('bin/tides today', 'tides: the gauge at pier 4 is offline'),
  reply('[SILENT]'),
];
const UNANSWERED = (): Row[] => [];
const times = (count: number, run: () => Row[]): (() => Row[])[] => Array.from({ length: count }, () => run);

function home() {
  const t = writtenHome();
  const cron = new CronWriter(t.home);
  put(t.home, 'config.yaml', 'timezone: UTC\n');
  /** Hourly runs, of which the last began at `end`. A null is a run that did not happen. */
  const runs = (job: string, plan: ((() => Row[]) | null)[], end = START - 30 * MINUTE): void => {
    for (const [n, run] of plan.entries()) {
      const at = end - (plan.length - 1 - n) * HOUR;
      t.hermes.clock = at / 1000 - 3;
      const fields = { source: 'cron', ended_at: at / 1000 + 30, input_tokens: 100 };
      if (run)
        t.hermes.session(cron.sessionId(job, at), [user(`${NOTICE}Send the tide report.`), ...run()], fields);
    }
  };
  const hourly = (id: string, rest: object = {}) => ({
    id,
    name: id,
    schedule: { kind: 'interval', minutes: 60, display: 'every 60m' },
    next_run_at: cron.iso(START + 30 * MINUTE),
    ...rest,
  });
  const look = async (at = t.clock.now.getTime()) => {
    t.clock.now = new Date(at);
    expect((await t.api.app.refresh()).problems).toEqual([]);
    const jobs = await t.api.jobs.list();
    const incidents = await t.api.jobs.incidents({});
    return {
      jobs,
      incidents,
      health: Object.fromEntries(jobs.map(({ id, health }) => [id, health])),
      told: incidents.map(
        ({ kind, jobs: ids, to, runs: bad }) => `${kind} ${ids.join('+')} x${bad} ${to ? 'closed' : 'open'}`,
      ),
    };
  };
  return { ...t, cron, runs, hourly, look };
}

test('an incident opens, is in every report under one id, and closes on a good run', async () => {
  const t = home();
  t.cron.jobs(t.hourly('tides'));
  t.runs('tides', [...times(30, GOOD), ...times(4, QUIET), ...times(3, BROKEN)]);
  const first = await t.look();
  const cause = 'tides: the gauge at pier 4 is offline';
  expect(first.jobs).toMatchObject([
    { health: 'failing', cause, runs: 37, bad_runs: 3, total_tokens: 3700, silent_tokens: 700 },
  ]);
  expect((await t.api.app.alerts()).filter(({ alert_type }) => alert_type === 'incident')).toMatchObject([
    { subject: 'tides', message: expect.stringContaining(cause) },
  ]);
  expect((await t.api.confidence.insights({})).cron_jobs).toMatchObject([
    { confidence_score: null, failing: expect.stringContaining(cause) },
  ]);
  const page = await t.api.jobs.runs({ id: 'tides', show: 'reported', limit: 2, offset: 28 });
  expect(page).toMatchObject({ total: 30, runs: [{ report: 'High tide is at 06:10.' }, { status: 'ok' }] });
  expect((await t.api.jobs.detail({ id: 'tides' })).days.reduce((sum, day) => sum + day.bad_runs, 0)).toBe(3);

  t.runs('tides', [BROKEN, GOOD], START + 90 * MINUTE);
  const later = await t.look(START + 2 * HOUR);
  expect(later.told).toEqual(['error tides x4 closed']);
  expect(later.incidents[0]?.id).toBe(first.incidents[0]?.id);
  expect(later.jobs).toMatchObject([{ health: 'healthy', since: later.incidents[0]?.to }]);
  expect((await t.api.app.alerts()).map(({ alert_type }) => alert_type)).not.toContain('incident');
});

test('each kind of trouble is told apart, and a slip beside the work is none', async () => {
  const t = home();
  const plans: Record<string, () => Row[]> = {
    blocked: () => [...denied('rm -rf /srv/old'), ...ran('ls /srv'), reply('See above.')],
    rerouted: () => [...denied('curl -s tides.example | python3'), ...GOOD()],
    idle: () => [reply('[SILENT]')],
    strays: () => [
      ...ran('bin/tides today', ''),
      ...failed('bin/tides --debug', 'tides: no such flag'),
      reply('[SILENT]'),
    ],
    paused: BROKEN,
    removed: BROKEN,
  };
  for (const [job, plan] of Object.entries(plans))
    t.runs(job, [...times(6, GOOD), ...times(3, plan)], START - job.length * 25 * HOUR);
  for (const n of [1, 2, 3])
    t.cron.output(
      'script',
      START - n * HOUR,
      OUTPUT.scriptFailed('Script exited with code 2\nstderr:\nno disk'),
    );
  t.runs('mute', [GOOD]);
  t.cron.jobs(
    ...['blocked', 'rerouted', 'idle', 'strays'].map((id) => t.hourly(id)),
    t.hourly('paused', { enabled: false, state: 'paused' }),
    t.hourly('script', { no_agent: true, script: 'df.sh' }),
    t.hourly('mute', { last_run_at: START - 29 * MINUTE, last_delivery_error: 'Telegram: chat not found' }),
  );
  const { jobs, incidents } = await t.look();
  expect(Object.fromEntries(jobs.map(({ id, health, incident }) => [id, incident?.kind ?? health]))).toEqual({
    blocked: 'blocked',
    rerouted: 'healthy',
    idle: 'idle',
    strays: 'healthy',
    paused: 'paused',
    removed: 'removed',
    script: 'script_error',
    mute: 'undelivered',
  });
  expect(incidents.flatMap(({ to, cause }) => (to ? [] : cause)).sort()).toEqual([
    'Hermes did not permit `rm -rf /srv/old`',
    'Telegram: chat not found',
    'The model answered without calling any tool, where it always did',
    'no disk',
  ]);
});

test('a daily job fails on one failed step or its own word, but on a mere suspicion only after three runs', async () => {
  const t = home();
  const OWNS_UP = (): Row[] => [
    ...ran('bin/tides today', 'high 06:10'),
    reply('I could not produce the tide report.'),
  ];
  const DETOUR = (): Row[] => [
    ...tool(
      'patch',
      { path: '/srv/tides.md' },
      { success: false, error: 'Could not find a match for old_string in the file' },
    ),
    ...ran('bin/board refresh', 'ok'),
    reply('Now for the report:'),
  ];
  const plans = {
    step: [GOOD, BROKEN],
    once: [GOOD, OWNS_UP],
    detour: [GOOD, DETOUR],
    apart: [DETOUR, DETOUR, GOOD, DETOUR],
    thrice: [GOOD, ...times(3, DETOUR)],
  };
  const daily = { schedule: { kind: 'interval', minutes: 1440, display: 'every 1440m' } };
  t.cron.jobs(...Object.keys(plans).map((id) => t.hourly(id, daily)));
  for (const [job, plan] of Object.entries(plans)) t.runs(job, plan);
  const { told, health } = await t.look();
  expect(told.sort()).toEqual(['error once x1 open', 'error step x1 open', 'error thrice x3 open']);
  expect(health).toEqual({
    step: 'failing',
    once: 'failing',
    detour: 'healthy',
    apart: 'healthy',
    thrice: 'failing',
  });

  const [doubted] = (await t.api.jobs.runs({ id: 'detour', show: 'reported', limit: 1, offset: 0 })).runs;
  expect(doubted?.status).toBe('unknown');
  await t.api.outcomes.verdict({ id: doubted?.episode_id ?? '', outcome: 'failure' });
  expect((await t.look()).health).toMatchObject({ detour: 'failing' });
});

test('an outage takes in the chats that it met, and a verdict or forgetting changes an incident', async () => {
  const t = home();
  t.cron.jobs(t.hourly('a'), t.hourly('b'), t.hourly('c'));
  t.runs('a', [GOOD, ...times(4, UNANSWERED)]);
  t.runs('b', [GOOD, ...times(3, UNANSWERED)], START - 50 * MINUTE);
  t.runs('c', times(3, BROKEN), START - 20 * HOUR);
  t.hermes.clock = (START - 2 * HOUR) / 1000;
  t.hermes.session('chat', [user('Are you there?')], { ended_at: t.hermes.clock + 9 });
  const { incidents, told } = await t.look();
  expect(told).toEqual(['no_reply a+b x7 open', 'error c x3 open']);
  expect(incidents[0]).toMatchObject({
    chats: 1,
    summary: expect.stringMatching(/^a and b have had no answer/),
  });

  await t.api.outcomes.verdict({ id: incidents[1]?.episode_id ?? '', outcome: 'success' });
  await t.api.episodes.forget({ session_id: 'chat' });
  expect((await t.look()).incidents).toMatchObject([{ id: incidents[0]?.id, chats: 0 }]);
});

test('jobs become overdue as time passes, past their grace since waking, and stay so through a sleep', async () => {
  const t = home();
  const once = {
    schedule: { kind: 'once', run_at: t.cron.iso(START - HOUR) },
    next_run_at: null,
    last_run_at: START - HOUR,
  };
  const others = [t.hourly('off', { enabled: false }), t.hourly('once', once)];
  t.cron.jobs(t.hourly('a'), t.hourly('b'), ...others);
  for (const job of ['a', 'b']) t.runs(job, times(2, GOOD));
  const stayAwake = (minutes: number): void => {
    for (let n = 0; n < minutes; n++) {
      t.clock.now = new Date(t.clock.now.getTime() + MINUTE);
      noteAwake(t.desk);
    }
  };
  noteAwake(t.desk);
  expect((await t.look(START + 9 * HOUR)).told).toEqual([]);
  stayAwake(29);
  expect((await t.look()).told).toEqual([]);
  stayAwake(2);
  const stopped = await t.look();
  expect(stopped.told).toEqual(['not_running a+b x0 open']);
  expect(stopped.health).toEqual({ a: 'not_running', b: 'not_running', off: 'paused', once: 'paused' });
  expect((await t.look(START + 20 * HOUR)).incidents).toEqual(stopped.incidents);

  put(t.home, 'cron/jobs.json', '{"jobs": [{"id": "a", ');
  await t.api.app.refresh();
  expect(await t.api.jobs.incidents({})).toEqual(stopped.incidents);

  t.cron.jobs(t.hourly('a'), t.hourly('b'), ...others);
  for (const job of ['a', 'b']) t.runs(job, [GOOD], START + 20 * HOUR);
  expect((await t.look(START + 20.1 * HOUR)).incidents).toMatchObject([
    { id: stopped.incidents[0]?.id, open_jobs: [] },
  ]);
});

test('a past gap is an incident only if other jobs ran through it', async () => {
  const t = home();
  const gap = Array.from({ length: 6 }, () => null);
  t.cron.jobs(t.hourly('a'), t.hourly('b'));
  t.runs('a', [GOOD, GOOD, ...gap, GOOD, GOOD, ...times(6, GOOD), GOOD]);
  t.runs('b', [GOOD, GOOD, ...gap, GOOD, GOOD, ...gap, GOOD], START - 20 * MINUTE);
  expect((await t.look()).told).toEqual(['not_running b x0 closed']);
});

test('runs that come a few at a time give what a new index gives', async () => {
  const [t, dice] = [home(), new Dice(7)];
  const idle = (): Row[] => [reply('[SILENT]')];
  const plan = Array.from({ length: 24 }, () =>
    times(dice.between(1, 5), dice.pick([GOOD, GOOD, GOOD, QUIET, QUIET, BROKEN, UNANSWERED, idle])),
  ).flat();
  t.cron.jobs(t.hourly('tides'));
  for (let done = 0; done < plan.length; ) {
    const some = plan.slice(done, done + dice.between(1, 5));
    done += some.length;
    t.runs('tides', some, START - (plan.length - done + 1) * HOUR);
    await t.look();
  }
  const { jobs, incidents } = await t.look();
  expect(incidents.length).toBeGreaterThan(2);
  const fresh = openDesk(`${t.data}/fresh`, t.desk.home, t.desk.now);
  onTestFinished(() => fresh.store.close());
  const api = directClient(fresh, OPERATOR);
  await api.app.refresh();
  expect([await api.jobs.list(), await api.jobs.incidents({})]).toEqual([jobs, incidents]);
});

test('a reminder that looks in vain for a way to send itself has done its work', async () => {
  const t = home();
  const reminds = (): Row[] => [reply('Lock the gate.')];
  const hunts = (): Row[] => [
    ...failed('sendmail ysolde', 'bash: sendmail: command not found'),
    ...reminds(),
  ];
  t.cron.jobs(t.hourly('gate'));
  t.runs('gate', [...times(8, reminds), ...times(3, hunts)]);
  expect((await t.look()).told).toEqual([]);
});

test('runs that left an empty session, or only an error, are one outage', async () => {
  const t = home();
  t.cron.jobs(t.hourly('empty'), t.hourly('bare'), t.hourly('lost'));
  t.runs('empty', times(2, GOOD), START - 5 * HOUR);
  for (const at of [3, 2, 1].map((n) => START - n * HOUR)) {
    t.hermes.clock = at / 1000;
    t.hermes.session(t.cron.sessionId('empty', at), [], { source: 'cron', ended_at: at / 1000 + 9 });
    if (at > START - 2 * HOUR)
      t.cron.output('empty', at + 9000, OUTPUT.error('RuntimeError: HTTP 401: bad key'));
    t.cron.output('bare', at, OUTPUT.error('RuntimeError: HTTP 401: bad key'));
    t.hermes.session(t.cron.sessionId('lost', at), [], {
      source: 'cron',
      ended_at: at / 1000,
      input_tokens: 9,
    });
  }
  expect((await t.look()).told).toEqual(['no_reply bare+empty x6 open']);
});

test('a run that never ends, and a job with no usable schedule, are not running', async () => {
  const t = home();
  t.cron.jobs(
    t.hourly('stuck'),
    t.hourly('slow'),
    { id: 'bare' },
    { id: 'vast', schedule: { kind: 'interval', minutes: 1e30 } },
    t.hourly('new', { next_run_at: null }),
  );
  t.cron.executions([
    { job: 'stuck', from: START - 9 * HOUR, to: 0 },
    { job: 'slow', from: START - 1.9 * HOUR, to: 0 },
    { job: 'other', from: START - 5 * HOUR, to: 0 },
  ]);
  const db = new Database(join(t.home, 'cron/executions.db'));
  db.exec("UPDATE executions SET status = 'running', finished_at = NULL");
  db.close();
  const { jobs, health } = await t.look();
  expect(health).toMatchObject({
    stuck: 'not_running',
    slow: 'healthy',
    bare: 'not_running',
    vast: 'not_running',
    new: 'healthy',
  });
  expect(jobs.find(({ id }) => id === 'stuck')?.cause).toMatch(/has not ended/);
});

test('a failed run does not hide a failed delivery, nor a misdated output an incident', async () => {
  const t = home();
  const admits = (): Row[] => [
    ...failed('bin/tides today', 'tides: offline'),
    reply('The tide check failed.'),
  ];
  t.runs('mute', [GOOD, admits]);
  t.runs('tides', times(3, BROKEN));
  t.cron.output('tides', START + 999 * HOUR, '');
  t.cron.jobs(
    t.hourly('tides'),
    t.hourly('mute', { last_run_at: START - 29 * MINUTE, last_delivery_error: 'Telegram: chat not found' }),
  );
  expect((await t.api.app.refresh()).problems).toMatchObject([
    { message: expect.stringContaining('future') },
  ]);
  expect(await t.api.jobs.incidents({ open: true })).toMatchObject([
    { kind: 'undelivered', cause: 'Telegram: chat not found' },
    { kind: 'error', jobs: ['tides'] },
  ]);
});

test('a copy with no jobs.json shows its last trouble, and no job that stopped in trouble is confident', async () => {
  const t = home();
  const plan = [...times(12, GOOD), ...times(3, UNANSWERED)];
  t.runs('late', plan, START - 2000 * HOUR);
  t.runs('early', plan, START - 3000 * HOUR);
  expect((await t.look()).health).toEqual({ late: 'failing', early: 'removed' });
  expect((await t.api.confidence.insights({})).cron_jobs.map((job) => job.confidence_score)).toEqual([
    null,
    null,
  ]);
  t.cron.jobs();
  expect((await t.look()).health).toEqual({ late: 'removed', early: 'removed' });
});

test('a pause that the desk saw is no gap, and a job that has just been resumed is not overdue', async () => {
  const t = home();
  const jobs = (rest: object) =>
    t.cron.jobs(t.hourly('a', { next_run_at: t.cron.iso(START + 11 * HOUR) }), t.hourly('b', rest));
  t.runs('b', times(3, GOOD));
  jobs({ enabled: false, state: 'paused' });
  await t.look();
  t.runs('a', times(12, GOOD), START + 9.5 * HOUR);
  jobs({});
  put(t.home, 'cron/ticker_heartbeat', String((START + 10 * HOUR) / 1000));
  expect((await t.look(START + 10 * HOUR)).told).toEqual([]);
  t.runs('b', [GOOD], START + 10 * HOUR + MINUTE);
  expect((await t.look(START + 10.1 * HOUR)).told).toEqual([]);
});

test('hours kept in another time zone are no gaps, and its outputs join their sessions', async () => {
  const t = home();
  const tokyo = new CronWriter(t.home, 9);
  t.cron.jobs(t.hourly('poll'), t.hourly('office', { schedule: { kind: 'cron', expr: '0 9-12 * * *' } }));
  const midnight = START - (START % (24 * HOUR)) - 72 * HOUR;
  t.runs('poll', times(55, GOOD), midnight + 54 * HOUR);
  for (const at of [0, 1, 2, 3, 24, 25, 26, 27, 48, 49].map((hour) => midnight + hour * HOUR)) {
    t.hermes.clock = at / 1000;
    t.hermes.session(tokyo.sessionId('office', at), [user(`${NOTICE}Report.`), ...GOOD()], {
      source: 'cron',
    });
    tokyo.output('office', at + MINUTE, OUTPUT.reply('High tide is at 06:10.'));
  }
  const { told, jobs } = await t.look();
  expect(told).toEqual([]);
  expect(jobs.find(({ id }) => id === 'office')?.runs).toBe(10);
});

test('a job that Hermes keeps passing over has a warning', async () => {
  const t = home();
  t.cron.jobs(t.hourly('skipped'), t.hourly('weekly', { schedule: { kind: 'cron', expr: '0 9 * * 1' } }));
  for (const job of ['skipped', 'weekly']) t.runs(job, [GOOD], START - 96 * HOUR);
  const warnings = Object.fromEntries((await t.look()).jobs.map(({ id, warning }) => [id, warning]));
  expect(warnings).toEqual({ skipped: expect.stringMatching(/^It has not run since/), weekly: null });
});
