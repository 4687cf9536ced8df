import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { type TestDesk, testDesk } from '../../../../e2e/support/desk.ts';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { WHOLE_PASS } from '../../../../e2e/support/history.ts';
import { cronRun } from '../../../../e2e/support/mining.ts';
import type { Candidate } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { indexHome } from '../../../indexing/scheduler.ts';
import { saveEpisodes } from '../../../episodes/save.ts';
import { judgeHistory } from '../../../outcomes/judge-history.ts';
import { openDesk } from '../../../store/desk.ts';
import { listCandidates, listNotOffered } from './candidates.ts';
import { mine } from './mine.ts';

const PROMPT = 'Send the daily report.';
const JOB = { id: 'job1', name: 'Daily report', prompt: PROMPT };

function listJobs({ home }: TestDesk, ...jobs: object[]): void {
  mkdirSync(join(home, 'cron'), { recursive: true });
  writeFileSync(join(home, 'cron', 'jobs.json'), JSON.stringify({ jobs }));
}

const run = (n: number, rest: Partial<Episode> = {}, minutes = 60): Episode =>
  cronRun(1, [sh('./report', `${20 + (n % 7)} rows`)], {
    reply: '[SILENT]',
    at: new Date(Date.UTC(2026, 2, 1) + n * minutes * 60_000).toISOString(),
    ...rest,
  });
const runs = (from: number, to: number, rest: Partial<Episode> = {}, minutes = 60): Episode[] =>
  Array.from({ length: to - from }, (_, n) => run(from + n, rest, minutes));

async function after({ desk, api }: TestDesk, episodes: Episode[] = []): Promise<Candidate[]> {
  saveEpisodes(desk, episodes);
  await api.app.refresh();
  return api.candidates.list();
}

it('gives the same candidates, however the history arrived, as a fresh index does', async () => {
  const t = testDesk();
  listJobs(t, JOB);
  const feeds = ['Rex', 'Polly', 'Nemo', 'Dory'].map((pet) =>
    episode(`feed ${pet}`, [sh(`./feeder ${pet}`, 'fed')]),
  );
  const odd = run(141, { steps: [sh('./report', 'Error: no disk', 1)], reply: 'It failed.' });
  const batches = [
    runs(10, 140),
    feeds.slice(0, 3),
    [run(140)],
    [odd],
    feeds.slice(3),
    runs(142, 145),
    runs(0, 10),
  ];
  for (const batch of batches) await after(t, batch);

  const fresh = openDesk(join(t.data, 'fresh'), t.desk.home, t.desk.now);
  onTestFinished(() => fresh.store.close());
  saveEpisodes(fresh, batches.flat());
  await indexHome(fresh);

  expect(listCandidates(t.desk).map(({ name }) => name)).toEqual(['daily-report', 'feeder']);
  expect(listCandidates(t.desk)).toEqual(listCandidates(fresh));
  expect(listNotOffered(t.desk)).toEqual(listNotOffered(fresh));
});

it('in a window, leaves the new runs of a long history for a while, but never an edit of the job', async () => {
  const t = testDesk();
  listJobs(t, JOB);
  const newest = (): string | undefined => listCandidates(t.desk)[0]?.episodes.at(-1)?.id;
  const inWindow = (episodes: Episode[], seconds = 0): void => {
    saveEpisodes(t.desk, episodes);
    judgeHistory(t.desk, WHOLE_PASS);
    mine(
      { ...t.desk, now: () => new Date(t.desk.now().getTime() + seconds * 1000) },
      { ...WHOLE_PASS, watched: true },
    );
  };
  const [first, second, third, fourth] = runs(120, 124) as [Episode, Episode, Episode, Episode];
  await after(t, [...runs(0, 120), first]);

  listJobs(t, { ...JOB, last_run_at: second.at });
  inWindow([second]);
  expect(newest()).toBe(first.id);
  await after(t);
  expect(newest()).toBe(second.id);
  inWindow([third], 60);
  expect(newest()).toBe(third.id);
  listJobs(t, { ...JOB, name: 'Rows' });
  inWindow([fourth], 61);
  expect([newest(), listCandidates(t.desk)[0]?.name]).toEqual([fourth.id, 'rows']);
});

it('offers nothing for a job that has been removed, or under a prompt that it no longer has', async () => {
  const t = testDesk();
  listJobs(t, JOB);
  expect(await after(t, runs(0, 12))).toHaveLength(1);

  listJobs(t, { ...JOB, prompt: 'Send the weekly report.' });
  expect(await after(t)).toEqual([]);
  expect(await t.api.candidates.notOffered()).toMatchObject([{ reason: { code: 'too_few' } }]);

  listJobs(t, JOB);
  expect(await after(t)).toHaveLength(1);
  listJobs(t);
  expect([await after(t), await t.api.candidates.notOffered(), await t.api.inbox.list({})]).toMatchObject([
    [],
    [],
    [{ kind: 'job', summary: 'Job removed without review' }],
  ]);
});

it('ranks jobs by the tokens saved at their own pace, however long ago they last ran', async () => {
  const t = testDesk();
  const job = (id: string, rest = {}) => ({ id, name: id.toUpperCase(), prompt: PROMPT, ...rest });
  listJobs(t, job('often'), job('heavy'), job('paused', { enabled: false }));
  const [heavy, often, paused] = await after(t, [
    ...runs(0, 40, { cron_job: 'often' }),
    ...runs(0, 40, { cron_job: 'heavy', tokens: 48_000 }, 24 * 60),
    ...runs(0, 40, { cron_job: 'paused' }),
  ]);
  expect([heavy?.name, often?.name, paused?.tokens_saved_per_month]).toEqual(['heavy', 'often', 0]);
  expect([heavy?.tokens_saved_per_month, often?.tokens_saved_per_month]).toEqual([30 * 48_000, 720 * 1000]);
});

it('names a candidate after its job or what is asked, and not after the program that it runs', async () => {
  const t = testDesk();
  listJobs(t, { ...JOB, id: 'a1' }, { ...JOB, id: 'b2' }, { id: 'c3', name: '日报', prompt: '发送日报' });
  const fetches = (request: string, url: string): Episode[] =>
    [1, 2, 3].map(() => episode(request, [sh(`curl -s ${url}`, 'fine')]));
  const candidates = await after(t, [
    ...runs(0, 12, { cron_job: 'a1' }),
    ...runs(0, 12, { cron_job: 'b2' }),
    ...runs(0, 12, { cron_job: 'c3', request: '发送日报' }),
    ...fetches("what's the tide today?", 'https://a.example/t'),
    ...fetches('check the ferry', 'https://b.example/f'),
  ]);
  expect(candidates.map(({ name }) => name).sort()).toEqual([
    'check-the-ferry',
    'daily-report',
    'daily-report-b2',
    'job-c3',
    'whats-the-tide-today',
  ]);
});
