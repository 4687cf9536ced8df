import { chmodSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT } from '../../../e2e/support/desk.ts';
import { jobEntry } from '../../../e2e/support/job-entry.ts';
import { deskWithJobs } from '../../../e2e/support/jobs-file.ts';
import { skillText } from '../../../e2e/support/staged-files.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { directClient } from '../../api/client.ts';

const SCRIPT = { 'scripts/poll.sh': 'echo calm\n' };
const oneShot = (id: string, run_at: string) =>
  jobEntry(id, {
    schedule: { kind: 'once', run_at },
    next_run_at: run_at,
    repeat: { times: 1, completed: 0 },
  });
const idOf = ([first]: { id: string }[]): string => first?.id ?? '';

describe('jobs and scripts that change on disk', () => {
  it('raise nothing when first seen, after an upgrade, when new, or for a run', async () => {
    const { api, save, put, change, entries, waiting } = await deskWithJobs([], SCRIPT);
    save([jobEntry('a', { script: 'poll.sh' })]);
    expect([await waiting(), await api.versions.audit({})]).toEqual([[], []]);
    save([...entries(), jobEntry('b')]);
    put('scripts/seen.json', '[1]');
    change('a', {
      last_error: 'x',
      state: 'error',
      model_snapshot: 'y',
      repeat: { completed: 9 },
      later_note: 1,
    });
    expect(await waiting()).toEqual([]);
    expect((await api.versions.subjects()).map(({ name, version }) => `${name} ${version}`).sort()).toEqual([
      'Job a 1',
      'Job b 1',
      'poll.sh 1',
    ]);
  });

  it('show a replaced prompt, warn of its secret, and revert only that', async () => {
    const { api, change, entries, waiting } = await deskWithJobs([jobEntry('a')]);
    const prompt = `Use ghp_${'a1B2'.repeat(9)}`;
    change('a', { prompt, name: prompt, last_status: 'error' });
    const items = await waiting();
    expect(items).toMatchObject([
      { kind: 'job', subject: 'Use [masked]', summary: 'Renamed, prompt changed without review' },
    ]);
    expect((await api.inbox.review({ id: idOf(items) })).findings).toMatchObject([
      { check: 'secrets' },
      { check: 'secrets', path: 'prompt.md' },
    ]);
    await api.inbox.reject({ id: idOf(items), reason: 'Not mine' });
    expect([entries(), await waiting()]).toEqual([[jobEntry('a', { last_status: 'error' })], []]);
    expect(JSON.stringify(await api.versions.audit({}))).not.toContain('ghp_');
  });

  it('show an edited script and a deleted one, which returns with its mode', async () => {
    const { api, home, put, read, waiting } = await deskWithJobs(
      [jobEntry('a', { script: './poll.sh' })],
      SCRIPT,
    );
    const file = join(home, 'scripts/poll.sh');
    put('scripts/poll.sh', 'echo storm\n');
    chmodSync(file, 0o750);
    const edited = await waiting();
    expect(edited).toMatchObject([
      { kind: 'job', subject: 'poll.sh', summary: 'Script edited without review' },
    ]);
    expect((await api.inbox.review({ id: idOf(edited) })).jobs).toEqual([{ id: 'a', name: 'Job a' }]);
    await api.inbox.approve({ id: idOf(edited) });
    rmSync(join(home, 'scripts'), { recursive: true });
    await api.inbox.reject({ id: idOf(await waiting()), reason: 'Needed' });
    expect([read('scripts/poll.sh'), statSync(file).mode & 0o777]).toEqual(['echo storm\n', 0o750]);
  });

  it.each<[string, (file: string, put: (path: string, text: string) => void) => void]>([
    ['emptied', (_file, put) => put('cron/jobs.json', '{"jobs": []}')],
    ['deleted', (file) => rmSync(file)],
    [
      'cut to nothing',
      (file, put) => {
        put('cron/jobs.json', '');
        utimesSync(file, 1, 1);
      },
    ],
  ])('are one item when the file is %s, and all come back', async (_how, wipe) => {
    const extra = { origin: { platform: 'telegram', chat_id: '7' }, unknown: [1], script: 'poll.sh' };
    const paused = { enabled: false, state: 'paused', paused_reason: 'Away', name: 'Job a' };
    const jobs = [jobEntry('a', extra), jobEntry('b', paused), oneShot('c', '2026-03-07T09:00:00+09:00')];
    const { api, home, clock, put, read, entries, waiting } = await deskWithJobs(jobs, SCRIPT);
    wipe(join(home, 'cron/jobs.json'), put);
    rmSync(join(home, 'scripts/poll.sh'));
    const items = await waiting();
    expect(items).toMatchObject([{ summary: '3 jobs and 1 script removed without review' }]);
    const { state, lines } = await api.overview.read();
    expect([state, lines.at(-1)?.title]).toEqual([
      'trouble',
      '3 jobs and 1 script went missing, and will not run.',
    ]);
    clock.now += DAY_MS;
    const { files, findings } = await api.inbox.review({ id: idOf(items) });
    expect(new Set(files.map(({ path }) => path)).size).toBe(7);
    expect(findings).toMatchObject([{ detail: expect.stringContaining('Job c has passed'), blocks: false }]);
    await api.inbox.reject({ id: idOf(items), reason: 'An update did it' });
    expect(entries().sort((x, y) => String(x.id).localeCompare(String(y.id)))).toMatchObject([
      {
        ...extra,
        name: 'Job a',
        prompt: 'Send the tide report.',
        enabled: true,
        next_run_at: '2026-03-07T22:00:00+09:00',
      },
      { ...paused, id: 'b' },
      { id: 'c', state: 'completed', next_run_at: null },
    ]);
    expect([read('scripts/poll.sh'), await waiting()]).toEqual([SCRIPT['scripts/poll.sh'], []]);
    await api.inbox.undo({ id: idOf(items) });
    expect(entries()).toEqual([]);
  });

  it('warn before restoring a job that was made anew', async () => {
    const { api, save, waiting } = await deskWithJobs([jobEntry('a')]);
    save([jobEntry('b', { name: 'Job a' })]);
    const { findings } = await api.inbox.review({ id: idOf(await waiting()) });
    expect(findings).toMatchObject([{ detail: expect.stringContaining('both will run') }]);
  });

  it('are not deleted by a file that is half-written, unreadable or out of reach', async () => {
    const { api, home, put, read, waiting } = await deskWithJobs([jobEntry('a')]);
    const whole = read();
    const { id } = await api.jobEdits.propose({ job: 'a', edit: { paused: true } });
    for (const text of ['', whole.slice(0, 90), 'null', '{"jobs": 3}']) {
      put('cron/jobs.json', text);
      expect(await waiting()).toMatchObject([{ id, state: 'pending' }]);
      await expect(api.inbox.approve({ id })).rejects.toThrow(/cron\/jobs.json/);
      expect(read()).toBe(text);
    }
    rmSync(join(home, 'cron'), { recursive: true });
    symlinkSync(join(home, 'unmounted'), join(home, 'cron'));
    expect(await waiting()).toMatchObject([{ id, state: 'pending' }]);
  });

  it.each<[string, (whole: string) => Buffer]>([
    ['cut short', (whole) => Buffer.from(whole.slice(0, 900))],
    ['filled with zeros', (whole) => Buffer.alloc(whole.length)],
    ['saved as UTF-16', (whole) => Buffer.from(`\uFEFF${whole}`, 'utf16le')],
    ['saved as Latin-1', (whole) => Buffer.from(whole, 'latin1')],
  ])(
    'come back from a file that is %s, which is kept, and nothing passes as reviewed',
    async (_how, damage) => {
      const jobs = [
        jobEntry('a', { prompt: 'Marée' }),
        jobEntry('b'),
        oneShot('c', '2026-03-07T09:00:00+09:00'),
      ];
      const { api, desk, home, clock, read, change, entries, waiting } = await deskWithJobs(jobs);
      await expect(api.jobEdits.restore()).rejects.toThrow('not damaged');
      await api.jobEdits.propose({ job: 'a', edit: { paused: true } });
      change('b', { prompt: 'Replaced.' });
      const pending = async () => (await waiting()).map(({ id, state, summary }) => [id, state, summary]);
      const [before, bytes] = [await pending(), damage(read())];
      writeFileSync(join(home, 'cron/jobs.json'), bytes);
      clock.now += DAY_MS;
      expect([await pending(), await api.jobEdits.missing()]).toMatchObject([before, { in_damaged_file: 3 }]);
      await expect(directClient(desk, AGENT).jobEdits.restore()).rejects.toThrow('Only the operator');
      const { kept_as, ...names } = await api.jobEdits.restore();
      expect([readFileSync(kept_as), names]).toEqual([
        bytes,
        { restored: ['Job a', 'Job b'], spent: ['Job c'] },
      ]);
      expect(entries()).toMatchObject([{ prompt: 'Marée', enabled: true }, { prompt: 'Replaced.' }]);
      expect([await pending(), await api.jobEdits.missing()]).toEqual([
        before,
        { in_damaged_file: 0, losses: [] },
      ]);
    },
  );

  it('show no part of a password that Hermes cut in two to name the job, even once the prompt is another', async () => {
    const prompt = 'Check queue size: redis://default:s3cr3tPassw0rdLong@cache:6379';
    const { api, change, save, waiting } = await deskWithJobs([
      jobEntry('a', { prompt, name: prompt.slice(0, 50) }),
    ]);
    const shown = async () =>
      JSON.stringify([
        await waiting(),
        await api.jobs.list(),
        await api.versions.audit({}),
        await api.overview.read(),
      ]);
    const pause = () => api.jobEdits.propose({ job: 'a', edit: { paused: true } });
    for (const step of [pause, async () => change('a', { prompt: 'Check it.' }), async () => save([])]) {
      await step();
      expect(await shown()).toContain('redis://default:[masked]');
      expect(await shown()).not.toContain('s3cr3t');
    }
  });

  it('let Hermes remove a job that is spent, but not one that had runs left', async () => {
    const counted = (id: string, times: number) => jobEntry(id, { repeat: { times, completed: 3 } });
    const { api, clock, save, change, waiting } = await deskWithJobs([
      oneShot('due', '2026-03-06T23:00:00+09:00'),
      oneShot('later', '2026-04-01T09:00:00+09:00'),
      counted('few', 10),
      counted('many', 100),
    ]);
    change('due', { prompt: 'Remind me again.' });
    expect(await waiting()).toHaveLength(1);
    clock.now += DAY_MS;
    save([]);
    const [item, other] = await waiting();
    expect([item?.subject, other]).toEqual(['2 jobs', undefined]);
    const origins = ['due', 'later', 'few', 'many'].map(
      async (id) => (await api.versions.history({ subject: `job:${id}` })).versions.at(-1)?.origin,
    );
    expect(await Promise.all(origins)).toEqual(['spent', 'disk', 'spent', 'disk']);
  });

  it('can be rolled back by name, which a skill of that name keeps for itself', async () => {
    const skill = { 'skills/tides/SKILL.md': skillText('tides') };
    const { api, change, entries, waiting } = await deskWithJobs([jobEntry('a', { name: 'tides' })], skill);
    change('a', { enabled: false, state: 'paused', model: 'gull' });
    expect(await waiting()).toMatchObject([{ summary: 'Paused, model changed without review' }]);
    expect((await api.versions.history({ subject: 'tides' })).subject.kind).toBe('skill');
    await api.versions.rollback({ subject: 'job:tides', reason: 'Mine' });
    expect([entries(), await waiting()]).toMatchObject([[{ enabled: true, model: null }], []]);
  });
});
