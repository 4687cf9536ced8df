import { describe, expect, it } from 'vitest';
import { sh } from '../../e2e/support/episode.ts';
import { PROMPT, NOTICE, read, meterJob } from '../../e2e/support/meter-job.ts';
import { OFFER, routedDesk, toolResult, turnBegan } from '../../e2e/support/routing.ts';
import type { PluginInstruction } from '../../shared/bridge.ts';
import type { TriedRequest } from '../../shared/contract/routing.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import { findReflex } from '../reflexes/registry/reflexes.ts';
import { backtestFile } from '../reflexes/verify/backtest/backtest-file.ts';

const withScript = (output: string): string =>
  `${NOTICE}## Script Output\nThe following data was collected by a pre-run script. Use it as context for your analysis.\n\n\`\`\`\n${output}\n\`\`\`\n\n${PROMPT}`;

describe("a job's live reflex", () => {
  it('is silent, or reports by template, going on from what the last run saw', async () => {
    const job = await meterJob(routedDesk());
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
    const job = await meterJob(routedDesk());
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

  it('stays live while its command fails, and serves again once that is fixed', async () => {
    const job = await meterJob(routedDesk());
    await job.start();
    for (let n = 0; n < 5; n++) {
      const { last, decision } = await job.turn(NOTICE + PROMPT, {
        from: { platform: 'cron', session_id: `cron_meter_20260102_00000${n}` },
        result: toolResult({ output: 'meter: no route to host', exit_code: 7 }),
      });
      expect(last).toEqual({ do: 'model', note: expect.stringContaining('ran, and failed') });
      expect(decision.run).toMatchObject({ state: 'fell_back', outcome: 'unknown' });
    }
    expect((await job.fire('')).last).toEqual({ do: 'answer', text: '[SILENT]' });
    expect(await job.api.routing.reflex({ name: 'task' })).toMatchObject({
      answered_runs: 1,
      handed_over_runs: 5,
      failed_runs: 0,
    });
  });

  it('outlasts a whim in a spot check, but not a model that reports in three in a row', async () => {
    const job = await meterJob(routedDesk());
    await job.start();
    const after = [];
    for (let check = 0; check < 3; check++) {
      for (let n = 1; n < 20; n++) await job.fire('');
      const { decision } = await job.fire('', { steps: read(''), reply: 'The meter is blank.' });
      expect(decision.shadow).toMatchObject({ spot_check: true, state: 'disagreed' });
      after.push(await job.api.routing.reflex({ name: 'task' }));
    }
    expect(after).toMatchObject([
      { state: 'live' },
      { state: 'live' },
      { state: 'suspended', state_reason: expect.stringContaining('last 3 spot checks') },
    ]);
  });

  it('keeps no secret of an output, in a value, a refused line or at a cut', async () => {
    const lease = { shapes: ['token: {{id}}'], values: { id: { type: 'id', like: ['*'] } } };
    const branches = [{ when: { s1: lease }, answer: 'silent' }];
    const job = await meterJob(routedDesk(), undefined, branches, (n) => ({
      steps: read(`token: a${n}`),
      reply: '[SILENT]',
    }));
    await job.start();
    const secret = 'q7Zx81LmP0aa93Kd';
    for (const output of [
      `token: ${secret}`,
      `password=${secret}`,
      `${'x'.repeat(1970)} db://me:${secret}-and-more@host`,
    ])
      expect((await job.fire(output)).decision.run).not.toBeNull();
    expect(JSON.stringify(job.desk.store.sql('SELECT * FROM runs').all())).not.toContain(secret);
  });

  it('hands a change over again if the provider failed the first time', async () => {
    const release = { shapes: ['release {{id}}'], values: { id: { type: 'id', like: ['v#'], stays: true } } };
    const past = () => ({ steps: read('release v1'), reply: '[SILENT]' });
    const job = await meterJob(routedDesk(), undefined, [{ when: { s1: release }, answer: 'silent' }], past);
    await job.start();
    // Hermes does not report the end of a turn in which the provider failed.
    const turn = 'lost';
    await job.send(
      turnBegan(turn, NOTICE + PROMPT, job.work, {
        platform: 'cron',
        session_id: 'cron_meter_20260102_000000',
      }),
    );
    const { call_id } = await job.send<PluginInstruction & { do: 'call' }>({
      op: 'start',
      turn,
      offer: OFFER,
    });
    const done = { result: null, steered: false, ...toolResult({ output: 'release v2', exit_code: 0 }) };
    expect(await job.send({ op: 'step', turn, call_id, ...done })).toMatchObject({ do: 'model' });

    expect((await job.fire('release v2')).last).toMatchObject({ do: 'model' });
    expect((await job.fire('release v2')).last).toEqual({ do: 'answer', text: '[SILENT]' });
  });

  it("compares with the model's run when that was the last", async () => {
    const job = await meterJob(routedDesk());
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
    const job = await meterJob(routedDesk(), [], [branch], () => ({ steps: [], inputs }));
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
    const job = await meterJob(routedDesk());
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
    const job = await meterJob(routedDesk(), [step], branches, (n) => ({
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
  const job = await meterJob(routedDesk());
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

it("divides one recorded call between two steps where the branch's shapes leave one way to", async () => {
  const when = { s1: { shapes: ['tank full', 'pump on'] }, s2: { shapes: ['verified'] } };
  const job = await meterJob(routedDesk(), ['./state', './verify'], [{ when, answer: 'silent' }]);
  const requests = ['tank full\npump on\nverified', 'tank full\npump on\nLEAK\nverified'].map((output) => ({
    text: PROMPT,
    cron_job: 'meter',
    results: [{ ...sh('./state && ./verify'), result: JSON.stringify({ output, exit_code: 0 }) }],
  }));
  const decisions = await job.api.routing.route({ requests, what_if: true });
  expect(decisions.map(({ run }) => run?.state)).toEqual(['answered', 'handed_over']);
});
