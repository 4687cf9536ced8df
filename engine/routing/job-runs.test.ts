import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { episode, sh } from '../../e2e/support/episode.ts';
import { type Played, routedDesk } from '../../e2e/support/routing.ts';
import type { TriedRequest } from '../../shared/contract/routing.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import { Branch } from '../../shared/reflex/branches.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { findReflex } from '../reflexes/registry/reflexes.ts';
import { backtestFile } from '../reflexes/verify/backtest/backtest-file.ts';

const PROMPT = 'Read the meter, and tell me if anything is off.';
const JOB = { kind: 'cron', platform: 'cron', cron_job: 'meter', cwd: null } as const;
const NOTICE =
  '[IMPORTANT: You are running as a scheduled cron job. DELIVERY: Your final response will be automatically delivered to the user. ' +
  'Either report your findings normally, or say [SILENT] and nothing more.]\n\n';
const withScript = (output: string): string =>
  `${NOTICE}## Script Output\nThe following data was collected by a pre-run script. Use it as context for your analysis.\n\n\`\`\`\n${output}\n\`\`\`\n\n${PROMPT}`;

const COUNTER = { shapes: ['total {{n}}'], values: { n: { type: 'number', step: { min: 1, max: 3 } } } };
const BRANCHES = [
  { when: { s1: { empty: true } }, answer: 'silent' },
  { when: { s1: COUNTER }, answer: 'The meter stands at {{s1.n}}.' },
];
const read = (output: string): Step[] => [sh('cat meter', output)];

/** A job with twenty good runs by the model, and its reflex in shadow. */
async function meterJob(
  steps = ['cat meter'],
  branches: object[] = BRANCHES,
  past = (n: number): Partial<Episode> & { steps: Step[] } => ({ steps: read(`total ${n}`) }),
) {
  const test = routedDesk();
  const at = (n: number): string => new Date(test.clock.now.getTime() - (30 - n) * 60_000).toISOString();
  const runs = Array.from({ length: 20 }, (_, i) =>
    episode(PROMPT, [], { ...JOB, at: at(i), api_calls: 2, ...past(i + 1) }),
  );
  saveEpisodes(test.desk, runs);
  await test.api.app.refresh();
  await test.api.outcomes.verdict({ id: runs.at(-1)?.id ?? '', outcome: 'success' });
  const when = { requests: [PROMPT], scope: { person: 'owner', cron_job: 'meter', cwd: test.work } };
  await test.approve(steps, {
    format: 2,
    when,
    slots: {},
    answer: 'model',
    branches: branches.map((each) => Branch.parse(each)),
  });
  let count = 0;
  return {
    ...test,
    async start(): Promise<void> {
      await test.api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
      await test.api.routing.setSwitch({ on: true });
    },
    fire(meter: string, rest: Partial<Episode> = {}, message = NOTICE + PROMPT): Promise<Played> {
      writeFileSync(join(test.work, 'meter'), meter);
      const from = {
        platform: 'cron',
        session_id: `cron_meter_20260101_${String(++count).padStart(6, '0')}`,
      };
      return test.turn(message, { from, model: rest.steps, episode: { ...JOB, request: PROMPT, ...rest } });
    },
  };
}

describe("a job's live reflex", () => {
  it('is silent, or reports by template, going on from what the last run saw', async () => {
    const job = await meterJob();
    await job.start();
    expect((await job.fire('total 22')).last).toMatchObject({
      do: 'answer',
      text: expect.stringContaining('stands at 22.'),
    });
    const quiet = await job.fire('');
    expect(quiet.last).toEqual({ do: 'answer', text: '[SILENT]' });
    expect(quiet.decision.run).toMatchObject({ state: 'answered', branch: 0, outcome: 'success' });
    expect((await job.fire('total 25')).decision.run).toMatchObject({ state: 'answered', branch: 1 });
  });

  it('hands news to the model, however often, at no cost to its record', async () => {
    const job = await meterJob();
    await job.start();
    for (const news of ['total 20', 'total 21\nLEAK in the cellar', 'total 90']) {
      const { last, calls, decision } = await job.fire(news, {
        reply: 'I could not read the meter: it failed.',
      });
      expect(calls).toHaveLength(1);
      expect(last).toEqual({ do: 'model', note: expect.stringContaining('cat meter (ran)') });
      expect(decision.run).toMatchObject({ state: 'handed_over', branch: null, outcome: 'unknown' });
      if (news.includes('LEAK')) expect(decision.run?.line).toBe('LEAK in the cellar');
    }
    expect(await job.api.routing.reflex({ name: 'task' })).toMatchObject({ state: 'live', failed_runs: 0 });
  });

  it("compares with the model's run when that was the last", async () => {
    const job = await meterJob();
    await job.start();
    await job.fire('total 21');
    await job.api.routing.setSwitch({ on: false });
    await job.fire('', { steps: read('total 50') });
    await job.api.routing.setSwitch({ on: true });
    expect((await job.fire('total 51')).decision.run?.state).toBe('answered');
  });

  it("needs no step, and checks its script's output", async () => {
    const inputs = [{ name: 'script', output: 'all dry', failed: false, exact: true }];
    const branch = { when: { script: { shapes: ['all dry'] } }, answer: '{{script.output}}' };
    const job = await meterJob([], [branch], () => ({ steps: [], inputs }));
    await job.start();
    const served = await job.fire('', { inputs }, withScript('all dry'));
    expect(served.last).toMatchObject({ do: 'answer', text: expect.stringMatching(/^all dry\n/) });
    expect(served.decision.run?.outcome).toBe('success');
    for (const message of [withScript('wet floor'), NOTICE + PROMPT])
      expect((await job.fire('', {}, message)).decision.run).toMatchObject({
        state: 'handed_over',
        steps: [],
      });
  });
});

describe("a job's reflex in shadow", () => {
  it('agrees whatever the wording and the digging, and is not compared on news', async () => {
    const job = await meterJob();
    const shadowOf = async (steps: Step[], reply: string) =>
      (await job.fire('', { steps, reply })).decision.shadow;
    expect(await shadowOf([sh('ls'), sh('cat ./meter 2>&1', 'total 21')], 'Twenty-one.')).toMatchObject({
      state: 'agreed',
      branch: 1,
    });
    expect(await shadowOf(read('LEAK'), 'A leak!')).toMatchObject({ state: 'not_compared', line: 'LEAK' });
    expect(await shadowOf(read(''), 'The meter is blank.')).toMatchObject({
      state: 'disagreed',
      in_writing_step: false,
    });
    expect(await shadowOf([...read(''), sh('rm meter.lock')], '[SILENT]')).toMatchObject({
      state: 'disagreed',
      in_writing_step: true,
    });
  });
});

describe("a job's back-test", () => {
  const quiet = [{ when: { s1: { empty: true } }, answer: 'silent' }];
  async function backtest(
    past: (n: number) => Partial<Episode>,
    branches: object[] = quiet,
    step = './probe --all',
  ) {
    const job = await meterJob([step], branches, (n) => ({
      steps: [sh('./probe --all')],
      reply: '[SILENT]',
      ...past(n),
    }));
    return backtestFile(job.desk, findReflex(job.desk, 'task').file);
  }
  const speaks = (times: number) => (n: number) => (n <= times ? { reply: 'Nothing new.' } : {});

  it('lets the model speak by whim in one run of ten, or in any where the branch says so', async () => {
    expect(await backtest(speaks(2))).toMatchObject({ gate: 'passed', wrong: 2, answered: 18, runs: 20 });
    expect(await backtest(speaks(3))).toMatchObject({ gate: 'failed' });
    expect(await backtest(speaks(9), [{ ...quiet[0], or: 'Nothing new.' }])).toMatchObject({
      gate: 'passed',
      wrong: 0,
    });
  });

  it('fails on one change that the reflex lacks, but not on digging or on news', async () => {
    const once =
      (...steps: Step[]) =>
      (n: number) =>
        n === 5 ? { steps } : {};
    const restart = sh('kill 41');
    expect(await backtest(once(sh('./probe --all'), restart))).toMatchObject({ gate: 'failed', wrong: 1 });
    expect(await backtest(once(sh('./probe --all'), sh('./probe -v --all > /tmp/out')))).toMatchObject({
      wrong: 0,
    });
    const news = await backtest(once(sh('./probe --all', 'stuck: 41'), restart));
    expect(news).toMatchObject({ gate: 'passed', answered: 19 });
    expect(news.cases[4]).toMatchObject({ verdict: 'handed_over', line: 'stuck: 41' });
  });

  it('fails a step that the model never ran that way', async () => {
    expect(await backtest(() => ({}), quiet, './probe --some')).toMatchObject({ gate: 'failed', wrong: 20 });
  });
});

it('plays tried requests on their recorded results, one run after another, and stores nothing', async () => {
  const job = await meterJob();
  const line = (output: string, command = 'cat meter 2>&1'): TriedRequest => ({
    text: NOTICE + PROMPT,
    cron_job: 'meter',
    results: [{ tool: 'terminal', args: { command }, result: JSON.stringify({ output, exit_code: 0 }) }],
  });
  const requests = [
    line('total 23'),
    line('total 26'),
    line('total 26'),
    line(''),
    line('', 'ls'),
    { text: PROMPT, cron_job: 'meter' },
  ];
  const decisions = await job.api.routing.route({ requests, what_if: true });
  expect(decisions.map(({ run }) => run && [run.state, run.answer, run.steps.length])).toEqual([
    ['answered', 'The meter stands at 23.', 1],
    ['answered', 'The meter stands at 26.', 1],
    ['handed_over', null, 1],
    ['answered', '[SILENT]', 1],
    ['handed_over', null, 0],
    undefined,
  ]);
  expect(await job.api.routing.decisions({})).toEqual([]);
});
