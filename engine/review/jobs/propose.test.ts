import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { jobEntry } from '../../../e2e/support/job-entry.ts';
import { deskWithJobs } from '../../../e2e/support/jobs-file.ts';
import type { JobEdit } from '../../../shared/job-edit.ts';

const PAUSED = {
  enabled: false,
  state: 'paused',
  paused_at: '2026-03-01T10:00:00+09:00',
  paused_reason: 'Away',
};
const RESUMED = { enabled: true, state: 'scheduled', paused_at: null, paused_reason: null };
const OVERDUE = { next_run_at: '2026-03-01T10:30:00+09:00' };
const SOON = { kind: 'once', run_at: '2026-03-07T09:00:00+09:00', display: 'once at 2026-03-07 09:00' };
const every = (minutes: number) => ({
  schedule: { kind: 'interval', minutes, display: `every ${minutes}m` },
  schedule_display: `every ${minutes}m`,
});
const RUN = {
  last_run_at: '2026-03-06T20:59:00+09:00',
  last_status: 'error',
  last_error: 'HTTP 401',
  repeat: { times: null, completed: 4 },
  a_later_note: 7,
};

describe('an edit to a job', () => {
  it.each<[string, Record<string, unknown>, JobEdit, object]>([
    [
      'Pause',
      {},
      { paused: true },
      { ...PAUSED, paused_at: '2026-03-06T21:00:00+09:00', paused_reason: null },
    ],
    [
      'Resume',
      { ...PAUSED, ...OVERDUE },
      { paused: false },
      { ...RESUMED, next_run_at: '2026-03-06T22:00:00+09:00' },
    ],
    ['Resume', { ...PAUSED, ...OVERDUE, failure_streak: 0 }, { paused: false }, RESUMED],
    [
      'Reschedule to 30 7 * * mon-fri',
      {},
      { schedule: ' 30 7 * * mon-fri' },
      {
        schedule: { kind: 'cron', expr: '30 7 * * mon-fri', display: '30 7 * * mon-fri' },
        schedule_display: '30 7 * * mon-fri',
        next_run_at: '2026-03-09T07:30:00+09:00',
      },
    ],
    ['Reschedule to every 60m', { ...PAUSED, schedule: 'every 60m' }, { schedule: 'every 60m' }, every(60)],
    ['Reschedule to every 120m', PAUSED, { schedule: 'Every 2 hours' }, every(120)],
    [
      'Reschedule to 2026-03-07T09:00:00+09:00',
      {},
      { schedule: '2026-03-07 09:00' },
      { schedule: SOON, schedule_display: SOON.display, next_run_at: SOON.run_at },
    ],
    [
      'Reschedule to every 1440m, change repeat',
      { schedule: SOON, repeat: { times: 1, completed: 0 } },
      { schedule: 'every day' },
      { ...every(1440), repeat: { times: null, completed: 0 }, next_run_at: '2026-03-07T21:00:00+09:00' },
    ],
    ['Edit the prompt', {}, { prompt: '潮汐: "a"\r\n$& 🌊\n' }, { prompt: '潮汐: "a"\r\n$& 🌊\n' }],
    [
      'Use the model gull',
      {},
      { model: 'gull' },
      { model: 'gull', model_snapshot: null, provider_snapshot: 'openrouter' },
    ],
    [
      'Use the default model',
      { model: 'gull', provider: 'nous', model_snapshot: null, provider_snapshot: null },
      { model: null },
      { model: null, model_snapshot: 'petrel' },
    ],
    [
      'Drop tides',
      { skills: ['tides', 'mail'], skill: 'tides' },
      { drop_skills: ['tides'] },
      { skills: ['mail'], skill: 'mail' },
    ],
    [
      'Drop tides',
      { skills: undefined, skill: 'tides' },
      { drop_skills: ['tides'] },
      { skills: [], skill: null },
    ],
  ])('"%s" changes what Hermes would, and nothing else', async (summary, fields, edit, changed) => {
    const [job, other] = [jobEntry('a', { ...fields, unknown: { deep: [1] } }), jobEntry('b')];
    const { api, entries, read, waiting } = await deskWithJobs([job, other]);
    const before = read();
    const proposal = await api.jobEdits.propose({ job: 'job A', edit });
    expect([proposal, read()]).toMatchObject([{ kind: 'job', subject: 'Job a', summary }, before]);
    await api.inbox.approve({ id: proposal.id, expect: proposal.hash });
    expect([entries(), await waiting()]).toEqual([[{ ...job, ...changed }, other], []]);
  });

  it('is neither made stale by a run nor overwrites it, when approved or undone', async () => {
    const { api, change, entries, waiting } = await deskWithJobs([jobEntry('a')]);
    const { id, hash } = await api.jobEdits.propose({ job: 'a', edit: { prompt: 'New.' } });
    expect((await api.inbox.diff({ id })).files).toEqual([
      { path: 'prompt.md', before: 'Send the tide report.', after: 'New.' },
    ]);
    expect(await api.jobEdits.editable({ job: 'a' })).toMatchObject({
      prompt: 'Send the tide report.',
      waiting: [{ id }],
    });
    change('a', RUN);
    expect(await waiting()).toMatchObject([{ id, state: 'pending' }]);
    await api.inbox.approve({ id, expect: hash });
    expect(entries()).toEqual([jobEntry('a', { ...RUN, prompt: 'New.' })]);
    change('a', { last_status: 'ok' });
    await api.inbox.undo({ id });
    expect(entries()).toEqual([jobEntry('a', { ...RUN, last_status: 'ok' })]);
    expect((await api.versions.audit({})).map(({ action }) => action)).toEqual([
      'undo',
      'rollback',
      'approve',
      'propose',
    ]);
  });

  it('goes stale when somebody else edits the job, and then merges by field with theirs', async () => {
    const { api, change, entries, waiting } = await deskWithJobs([jobEntry('a')]);
    const { id } = await api.jobEdits.propose({ job: 'a', edit: { paused: true } });
    change('a', every(5));
    await expect(api.inbox.approve({ id })).rejects.toThrow(/stale/);
    await api.inbox.merge({ id });
    await api.inbox.approve({ id });
    expect(entries()).toMatchObject([{ ...every(5), state: 'paused' }]);
    const [theirs] = await waiting();
    await api.inbox.reject({ id: theirs?.id ?? '', reason: 'Too often' });
    expect(entries()).toMatchObject([{ ...every(60), state: 'paused' }]);
  });

  it('follows the approval of another to the same job, and is proposed only once', async () => {
    const { api, entries } = await deskWithJobs([jobEntry('a')]);
    const propose = async (edit: JobEdit) => (await api.jobEdits.propose({ job: 'a', edit })).id;
    const ids = [await propose({ paused: true }), await propose({ schedule: 'every 5m' })];
    expect(await propose({ paused: true })).toBe(ids[0]);
    for (const id of ids) await api.inbox.approve({ id });
    expect(entries()).toMatchObject([{ ...every(5), state: 'paused' }]);
  });

  it('can be changed by hand in the inbox, where a slip blocks it', async () => {
    const { api, entries } = await deskWithJobs([jobEntry('a')]);
    const { id } = await api.jobEdits.propose({ job: 'a', edit: { paused: true } });
    const type = (text: string) => api.inbox.edit({ id, files: { 'job.yaml': `name: Job a\n${text}` } });
    for (const [text, error] of [
      ['schedule: [', /not YAML/],
      ['schedule: every 1h\nmodle: x', /no setting "modle"/],
      ['schedule: every 1h\npaused: no', /paused/],
      ['schedule: every 1h\nrepeat: -1', /repeat/],
      ['schedule: every 1h\nrepeat: 3', /has run 3 times already/],
      ['schedule: often', /not a schedule/],
      ['', /needs a schedule/],
    ] as const) {
      await type(text);
      await expect(api.inbox.approve({ id })).rejects.toThrow(error);
    }
    await type('schedule: every 2h # slower\ndeliver: telegram');
    await api.inbox.approve({ id });
    expect(entries()).toMatchObject([{ ...every(120), deliver: 'telegram', state: 'scheduled' }]);
    await api.inbox.undo({ id });
    expect(entries()).toMatchObject([{ ...every(60), deliver: 'local' }]);
  });

  it.each([
    ['every day at 9am', '2026-03-07T00:00'],
    ['Weekdays at 12:30 am', '2026-03-08T15:30'],
    ['tues and Thursdays 17:05', '2026-03-10T08:05'],
    ['in 90 min', '2026-03-06T13:30'],
    ['2026-03-08T10:00:00Z', '2026-03-08T10:00'],
  ])('"%s" first runs at %s UTC', async (schedule, at) => {
    const { api } = await deskWithJobs([]);
    expect((await api.jobEdits.nextRuns({ schedule })).runs[0]).toBe(`${at}:00.000Z`);
  });

  it('is refused, with the cause, where the job could not run', async () => {
    const past = { kind: 'once', run_at: '2026-03-01T09:00:00+09:00' };
    const { api, waiting } = await deskWithJobs([
      jobEntry('a'),
      jobEntry('late', { ...PAUSED, schedule: past, name: 'Twin' }),
      jobEntry('done', { schedule: past, enabled: false, state: 'completed', name: 'Twin' }),
    ]);
    const refusals: [string, JobEdit, RegExp][] = [
      ['a', { schedule: '61 * * * *' }, /minute \(0-59\)/],
      ['a', { schedule: '0 0 30 2 *' }, /never run/],
      ['a', { schedule: '0 7 * *' }, /not a schedule/],
      ['a', { schedule: '0 0 L * *' }, /not a schedule/],
      ['a', { schedule: 'someday at 9' }, /not a schedule/],
      ['a', { schedule: 'daily at 13pm' }, /not a schedule/],
      ['a', { schedule: '' }, /not a schedule/],
      ['a', { schedule: '30m' }, /"every 30m", or "in 30m"/],
      ['a', { schedule: 'every 0m' }, /too short/],
      ['a', { schedule: '2026-03-06 20:00' }, /in the past/],
      ['a', { schedule: '2026-13-06 20:00' }, /not a date/],
      ['a', { prompt: ' ' }, /nothing to run/],
      ['a', { drop_skills: ['x'] }, /does not load the skill "x"/],
      ['a', { paused: false }, /running already/],
      ['late', { paused: false }, /time has passed/],
      ['done', { schedule: 'every 1h' }, /last run/],
      ['twin', { paused: true }, /done or late/],
      ['nobody', { paused: true }, /no job "nobody"/],
    ];
    for (const [job, edit, error] of refusals)
      await expect(api.jobEdits.propose({ job, edit })).rejects.toThrow(error);
    expect(await waiting()).toEqual([]);
  });

  it('keeps long ids and entries that are no jobs, in a file as people save it', async () => {
    const { api, put, read } = await deskWithJobs([]);
    const job = JSON.stringify(jobEntry('a', { origin: { chat_id: 1 } })).replace(
      '"chat_id":1',
      '"chat_id":1234567890123456789',
    );
    put('cron/jobs.json', `\uFEFF{"mine": "1234567890123456789",\r\n"jobs": ["junk", ${job}]}`);
    await api.inbox.approve({ id: (await api.jobEdits.propose({ job: 'a', edit: { paused: true } })).id });
    expect(read()).toMatch(
      /"mine": "1234567890123456789".*"junk".*"paused".*"chat_id": 1234567890123456789\n/s,
    );
  });

  it.skipIf(process.platform === 'win32')(
    "waits for Hermes's lock, and builds on what was written under it",
    async () => {
      const { api, home, put, entries } = await deskWithJobs([jobEntry('a')]);
      const { id } = await api.jobEdits.propose({ job: 'a', edit: { prompt: 'New.' } });
      put('cron/next', JSON.stringify({ jobs: [jobEntry('a', RUN)] }));
      const script = `import fcntl, os, time
lock = open(".jobs.lock", "a"); fcntl.flock(lock, fcntl.LOCK_EX); print(flush=True)
time.sleep(0.5); os.replace("next", "jobs.json")`;
      const hermes = spawn('python3', ['-c', script], { cwd: join(home, 'cron') });
      const closed = once(hermes, 'close');
      await once(hermes.stdout, 'data');
      await api.inbox.approve({ id });
      await closed;
      expect(entries()).toEqual([jobEntry('a', { ...RUN, prompt: 'New.' })]);
    },
  );
});
