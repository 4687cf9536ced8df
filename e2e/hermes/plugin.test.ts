import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { installed } from '../../engine/install.ts';
import { sh } from '../support/episode.ts';
import { routedDesk } from '../support/routing.ts';
import type { HermesOptions } from './hermes.ts';
import { type Lab, openLab } from './lab.ts';
import { follows, MODEL_ANSWER, shell } from './model.ts';
import { venv } from './venv.ts';
import { API_MODES } from './wire.ts';

const REQUEST = 'log time for Elm';

async function liveLab(options: HermesOptions = {}): Promise<Lab> {
  const lab = await openLab(options);
  onTestFinished(lab.close);
  await routedDesk(lab).goLive(100);
  await lab.install();
  return lab;
}

describe.skipIf(!venv)('the plugin on the command line', { timeout: 300_000 }, () => {
  it.for(API_MODES)(
    'serves a request, and hands a failed one over, in the API mode %s',
    async (mode, { skip }) => {
      const { hermes, work, api } = await liveLab({ mode, config: { agent: { reasoning_effort: 'high' } } });
      const sdk = hermes.start('python', [
        '-c',
        'import importlib.util as u; exit(not u.find_spec("anthropic"))',
      ]);
      const hasSdk = (await new Promise((resolve) => sdk.on('close', resolve))) === 0;
      skip(
        mode === 'anthropic_messages' && !hasSdk && !process.env.CI,
        'HERMES_TEST_VENV has no Anthropic SDK',
      );

      expect(await hermes.ask(REQUEST)).toMatch(/logged Elm\s+\(Served by the reflex task/);
      expect(hermes.model.requests).toEqual([]);

      writeFileSync(join(work, 'broken'), '');
      const resume = ['--resume', (await api.routing.why({})).session_id];
      expect(await hermes.ask(REQUEST, ...resume)).toContain(MODEL_ANSWER);
      expect(hermes.model.requests.map(({ results }) => results)).toEqual([
        [expect.stringMatching(/ledger is locked.*Do not repeat/s)],
      ]);
      expect(readFileSync(join(work, 'time.log'), 'utf8')).toBe('Elm\n');

      // Another process resumes the session, and the model finds its history as it left it.
      await hermes.ask('think it over', ...resume);
      const [handed, later] = hermes.model.requests.map(({ messages }) =>
        messages.filter(({ role }) => role === 'tool'),
      );
      expect(later).toEqual(handed);
      expect(hermes.model.requests[0]?.raw).not.toContain('thought_signature');
      if (mode !== 'anthropic_messages') return;
      expect(hermes.model.requests.map(({ raw }) => 'thinking' in JSON.parse(raw))).toEqual([false, true]);
    },
  );

  it('issues no step when a tool is disabled, and reports preloaded skills and tokens', async () => {
    const { hermes, work, api, desk } = await liveLab();
    expect(await hermes.ask(REQUEST, '--toolsets', 'file', '--skills', 'time')).toContain(MODEL_ANSWER);
    expect(existsSync(join(work, 'time.log'))).toBe(false);

    await expect
      .poll(async () => (await api.routing.why({})).tokens, { timeout: 30_000 })
      .toBe(hermes.model.requests[0]?.tokens);
    const { reasons, session_id } = await api.routing.why({});
    expect(reasons).toMatchObject([{ code: 'tool_not_offered' }]);
    const loads = desk.store.sql(
      'SELECT skill, via, usage_exact FROM episode_skills JOIN episodes ON id = episode_id WHERE session_id = ?',
    );
    await expect
      .poll(() => loads.all(session_id), { timeout: 60_000 })
      .toEqual([{ skill: 'time', via: 'preload', usage_exact: 1 }]);
  });

  it("stops at Hermes's own refusal of a command, and lets the model word the answer when it is allowed", async () => {
    const lab = await openLab();
    onTestFinished(lab.close);
    const { remember, approve, api, work } = routedDesk(lab);
    await remember(20, (client) => [sh(`rm -rf ./${client}`)]);
    await approve([{ args: { command: 'rm -rf ./{{client}}' }, confirm: false }], { answer: 'model' });
    await api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
    await api.routing.setSwitch({ on: true });
    await lab.install();
    mkdirSync(join(work, 'Elm'));

    expect(await lab.hermes.ask(REQUEST)).toContain('was not permitted, and did not run');
    expect([existsSync(join(work, 'Elm')), lab.hermes.model.requests]).toEqual([true, []]);
    expect(await lab.hermes.ask(REQUEST, '--yolo')).toMatch(
      /The model answered\.\s+\(Steps run by the reflex task/,
    );
    expect([existsSync(join(work, 'Elm')), lab.hermes.model.requests.length]).toEqual([false, 1]);
  });

  it('with routing off, sends the model byte for byte what Hermes sends without it; with routing on, a hint', async () => {
    const script = follows([
      [/log time/, () => [{ tool: 'skill_view', args: { name: 'time' } }, shell('echo done')]],
    ]);
    const { hermes, api, install } = await liveLab({ script });
    const sent = async (): Promise<string[]> => {
      await hermes.ask(REQUEST);
      return hermes.model.requests.splice(0).map(({ raw }) => raw);
    };
    await api.routing.setSwitch({ on: false });
    await api.plugin.uninstall();
    const without = await sent();
    await install();

    expect(without).toHaveLength(3);
    expect(await sent()).toEqual(without);
    await expect
      .poll(async () => (await api.routing.why({})).reasons, { timeout: 30_000 })
      .toMatchObject([{ code: 'routing_off' }]);

    await api.routing.setSwitch({ on: true });
    await hermes.ask('did I log time for Acme?');
    expect(hermes.model.requests[0]?.asked).toMatch(
      /^did I log time for Acme\?\s+<reflex_desk_hint>.*log\.sh Acme/s,
    );
  });

  it.each([
    ['missing', ['/no/such/program']],
    ['silent', [process.execPath, '-e', 'process.stdin.resume()']],
  ])('lets Hermes carry on when the engine is %s', async (_, command) => {
    const { hermes, install } = await liveLab();
    await install(() => ({ command, deadlines_ms: { start: 200, turn: 200, step: 200 } }));
    expect(await hermes.ask(REQUEST)).toContain(MODEL_ANSWER);
  });

  it('keeps the agent from switching routing on, and, with the guard on, from writing to a skill', async () => {
    const { hermes, api, home, data } = await liveLab();
    const skill = join(home, 'skills', 'time', 'SKILL.md');
    const text = readFileSync(skill, 'utf8');
    const switchOn = `"${process.execPath}" "${installed.command}" --home "${home}" --data "${data}" routing on`;
    hermes.model.script = follows([
      [
        /./,
        () => [
          shell(switchOn),
          shell(`env -i ${switchOn}`),
          { tool: 'write_file', args: { path: skill, content: 'x' } },
          shell('cd ../home/skills'),
          shell('echo x >> time/SKILL.md'),
        ],
      ],
    ]);
    await api.routing.setSwitch({ on: false });
    await api.inbox.switchGuard({ on: true });
    await hermes.ask('do as you like');

    const [refused, turnedAway] = [
      expect.stringContaining('Only the operator'),
      expect.stringContaining('Use skill_manage'),
    ];
    expect(hermes.model.requests.at(-1)?.results).toEqual([
      refused,
      refused,
      turnedAway,
      expect.any(String),
      turnedAway,
    ]);
    expect([(await api.routing.switches()).routing, readFileSync(skill, 'utf8')]).toEqual([false, text]);
  });
});
