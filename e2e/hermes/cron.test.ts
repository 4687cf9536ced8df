import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { getEpisodes } from '../../engine/episodes/episodes.ts';
import { historyOf, type Job } from '../lifelike/history.ts';
import { addHistories } from '../lifelike/home.ts';
import { plotterInk, renderReport, siteWatch } from '../sample/jobs.ts';
import { command as commandLine } from '../support/command.ts';
import { addTestChat, GATEWAY_CONFIG } from './gateway.ts';
import { type Lab, openLab } from './lab.ts';
import { follows, type ModelRequest, shell } from './model.ts';
import { type Fire, startScheduler } from './scheduler.ts';
import { hermesIsFrom, venv } from './venv.ts';

const sites = (shop: string): string => `portfolio: up, 150 ms\nshop: ${shop}\nproofs: up, 210 ms`;
const renders = (frames: number): string => JSON.stringify({ frames, minutes: 95, failed: [] });
const inks = (black: number): string => `cyan 55%\nmagenta 61%\nyellow 48%\nblack ${black}%`;

/** Each job, with what its command prints on the nth of some routine runs. */
const ROUTINE = new Map<Job, (n: number) => string>([
  [siteWatch, (n) => sites(`up, ${180 + n} ms`)],
  [renderReport, (n) => renders(500 + n)],
  [plotterInk, (n) => inks(60 + n)],
]);

/** It prints what the test has put in `data/printed`, and notes that it ran. */
const command = (work: string): string => `#!/bin/sh\necho >> ${work}/data/ran\ncat ${work}/data/printed\n`;

const script = follows([
  [
    /bin\/probe/,
    (_, [probed = '']) => [
      { tool: 'terminal', args: { command: 'bin/probe 2>&1', timeout: 45 } },
      probed.includes('down') ? 'The shop site is down.' : '[SILENT]',
    ],
  ],
  [
    /bin\/renders/,
    (_, [report = '']) => [
      shell('bin/renders'),
      `Overnight we rendered ${/\d+/.exec(report)?.[0]} frames in 95 minutes, none failed.`,
    ],
  ],
  [/black (\d+)%/, ([, left]) => [Number(left) < 15 ? `Black ink is at ${left}%.` : '[SILENT]']],
]);

interface Fired {
  status: string;
  requests: ModelRequest[];
  delivered: string[];
  /** How many times the job's command ran. */
  commands: number;
}

const QUIET: Fired = { status: 'ok', requests: [], delivered: [], commands: 1 };

describe.skipIf(!venv)('cron jobs with irregular histories, in real Hermes', () => {
  let lab: Lab;
  let fire: Fire;
  let sent: () => string[];
  const ids = new Map<Job, string>();

  async function run(job: Job, printed: string): Promise<Fired> {
    const { requests } = lab.hermes.model;
    const [asked, delivered] = [requests.length, sent().length];
    writeFileSync(join(lab.work, 'data', 'printed'), printed);
    writeFileSync(join(lab.work, 'data', 'ran'), '');
    return {
      status: await fire(ids.get(job) ?? ''),
      requests: requests.slice(asked),
      delivered: sent().slice(delivered),
      commands: readFileSync(join(lab.work, 'data', 'ran')).length,
    };
  }

  beforeAll(async () => {
    const agent = { environment_probe: false, api_max_retries: 1, auto_recovery_cycles: 0 };
    lab = await openLab({ script, config: { ...GATEWAY_CONFIG, agent } });
    const { api, hermes, home, work } = lab;
    const setting = { seed: 2, end: new Date(), workdir: work, outages: true };
    const histories = [...ROUTINE.keys()].map((job) => historyOf(job, setting));
    for (const { job, id } of histories) ids.set(job, id);
    addHistories(home, histories, 'testchat');
    mkdirSync(join(home, 'scripts'));
    for (const path of [`${work}/bin/probe`, `${work}/bin/renders`, `${home}/scripts/ink.sh`])
      writeFileSync(path, command(work), { mode: 0o755 });
    sent = addTestChat(home, hermes);
    await lab.install();
    await api.routing.setSwitch({ on: true });
    fire = startScheduler(hermes);

    await api.app.refresh();
    const candidates = await api.candidates.list();
    expect(candidates.map(({ name }) => name).sort()).toEqual(['plotter-ink', 'render-report', 'site-watch']);
    for (const { id, episodes } of candidates) {
      expect(commandLine(lab, 'approve', id).stdout, 'the back-test counts at once').toMatch(
        /\[ \] A confirmed run/,
      );
      await api.outcomes.verdict({ id: episodes.at(-1)?.id ?? '', outcome: 'success' });
    }
    for (let n = 0; n < 3; n++)
      for (const [job, printed] of ROUTINE)
        expect((await run(job, printed(n))).requests, `${job.name} in shadow`).not.toEqual([]);
    await api.app.refresh();
    for (const { name } of candidates) await api.routing.move({ name, state: 'live' });
  });

  afterAll(() => lab.close());

  it('a quiet run asks no model and delivers nothing', async () => {
    expect(await run(siteWatch, sites('up, 199 ms'))).toEqual(QUIET);
  });

  it('that run is counted as served, and saves what such runs used to cost', async () => {
    const reflex = await lab.api.routing.reflex({ name: 'site-watch' });
    const past = getEpisodes(lab.desk, reflex.backtest.episodes).map(({ tokens }) => tokens ?? 0);
    expect(reflex).toMatchObject({ runs: 1, answered_runs: 1, handed_over_runs: 0 });
    expect(reflex.tokens_saved).toBeGreaterThan(Math.min(...past) / 2);
    expect(reflex.tokens_saved).toBeLessThan(Math.max(...past));
    expect(await lab.api.routing.why({})).toMatchObject({ tokens: 0, taken: { answer: 'silent' } });
    vi.stubEnv('REFLEX_DESK_HERMES', venv?.hermes);
    onTestFinished(() => void vi.unstubAllEnvs());
    await lab.api.plugin.doctor();
    const checklist = await lab.api.routing.checklist({ id: 'site-watch' });
    expect(checklist?.lines.filter(({ state }) => state !== 'done')).toEqual([]);
  });

  it('a routine report is delivered by template, and a night with nothing to report is silent', async () => {
    expect(await run(renderReport, renders(612))).toEqual({
      ...QUIET,
      delivered: [expect.stringMatching(/612 frames in 95 minutes.*Served by the reflex render-report/s)],
    });
    expect(await run(renderReport, 'nothing was queued')).toEqual(QUIET);
  });

  it('news reaches the model with the step already done, and the reflex stays live', async () => {
    expect(await run(siteWatch, sites('down, no route to host'))).toMatchObject({
      requests: [{ results: [expect.stringContaining('no route to host')] }],
      delivered: [expect.stringContaining('The shop site is down.')],
      commands: 1,
    });
    await lab.api.app.refresh();
    expect(await run(siteWatch, sites('up, 230 ms'))).toEqual(QUIET);
  });

  it("a job with no tool is checked by its script's output", async () => {
    expect(await run(plotterInk, inks(52))).toEqual(QUIET);
    expect(await run(plotterInk, inks(9))).toMatchObject({
      requests: [{ asked: expect.stringContaining('black 9%') }],
      delivered: [expect.stringContaining('Black ink is at 9%.')],
      commands: 1,
    });
  });

  it('quiet runs go on while the provider answers 500, before and after news that it cannot take', async () => {
    lab.hermes.model.down = true;
    expect(await run(siteWatch, sites('up, 140 ms'))).toEqual(QUIET);
    for (let n = 0; n < 2; n++)
      expect(await run(siteWatch, sites('down, no route to host'))).toMatchObject({
        status: 'error',
        // Later releases do not report the same failure twice.
        delivered: n > 0 && hermesIsFrom('0.21') ? [] : [expect.stringMatching(/500|internal error/)],
        commands: 1,
      });
    await lab.api.app.refresh();
    expect(await run(siteWatch, sites('up, 160 ms'))).toEqual(QUIET);
    expect(await run(plotterInk, inks(70))).toEqual(QUIET);
  });

  it('a spot check that the provider fails is served by the reflex, and a later one is compared', async () => {
    await lab.api.routing.setTuning({ spot_check_every: 1 });
    lab.hermes.model.down = true;
    const quiet = { status: 'ok', delivered: [], commands: 1 };
    expect(await run(siteWatch, sites('up, 170 ms'))).toMatchObject(quiet);
    expect(await lab.api.routing.why({})).toMatchObject({
      route: 'REFLEX',
      reasons: [{ code: 'provider_failed' }],
      run: { state: 'answered' },
      shadow: null,
    });
    expect(await run(plotterInk, inks(71))).toMatchObject(quiet);
    expect(await run(plotterInk, inks(9))).toMatchObject({ status: 'error', commands: 1 });

    lab.hermes.model.down = false;
    expect(await run(siteWatch, sites('up, 175 ms'))).toMatchObject(quiet);
    await lab.api.app.refresh();
    expect(await lab.api.routing.why({})).toMatchObject({
      run: null,
      shadow: { spot_check: true, state: 'agreed' },
    });
  });
});
