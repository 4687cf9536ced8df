import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { markSender } from '../../engine/episodes/people.ts';
import { saveEpisodes } from '../../engine/episodes/save.ts';
import { OPERATOR } from '../support/desk.ts';
import { episode, sh } from '../support/episode.ts';
import { type RoutedDesk, routedDesk } from '../support/routing.ts';
import { GATEWAY_CONFIG, type Say, startGateway } from './gateway.ts';
import { type Lab, openLab } from './lab.ts';
import { follows, MODEL_ANSWER } from './model.ts';
import { hermesIsFrom, venv } from './venv.ts';

const REQUEST = 'log time for Elm';
const SERVED = 'Served by the reflex task';
const PATIENTLY = { timeout: 60_000, interval: 200 };
const WRITES_CODE = { tool: 'write_file', args: { path: 'hours.py', content: 'client = "{{client}}"' } };

const CONFIG = {
  ...GATEWAY_CONFIG,
  plugins: { enabled: ['testchat', 'testtools'] },
  platform_toolsets: { testchat: ['terminal', 'file', 'skills', 'granted'] },
  known_plugin_toolsets: { testchat: ['granted', 'withheld'] },
  tools: { tool_search: { enabled: 'on' } },
  agent: { verify_on_stop: true },
};

describe.skipIf(!venv)("a reflex among Hermes's own habits", { timeout: 240_000 }, () => {
  let lab: Lab;
  let desk: RoutedDesk;
  let say: Say;
  const requests = () => lab.hermes.model.requests;
  const supervise: (...reflex: Parameters<RoutedDesk['approve']>) => Promise<void> = async (...reflex) => {
    await desk.approve(...reflex);
    await lab.api.routing.move({ name: 'task', state: 'supervised' });
  };
  const runUntil = async (awaited: string): Promise<string> => {
    await say(REQUEST, '/approve');
    return say('/approve', awaited);
  };

  beforeAll(async () => {
    lab = await openLab({ config: CONFIG });
    cpSync(join(import.meta.dirname, 'testtools'), join(lab.home, 'plugins', 'testtools'), {
      recursive: true,
    });
    writeFileSync(join(lab.work, 'pyproject.toml'), '');
    markSender(lab.desk, OPERATOR, { platform: 'testchat', sender: 'ada' }, true);
    desk = routedDesk(lab);
    await lab.api.routing.setSwitch({ on: true });
    await lab.install();
    say = startGateway(lab, lab.hermes);
  }, 240_000);
  afterAll(() => lab.close());
  beforeEach(() => {
    requests().length = 0;
    // Later releases refuse to overwrite a file that the turn has not read.
    rmSync(join(lab.work, 'hours.py'), { force: true });
  });

  it('gets the text of a file that the conversation has read before', async () => {
    writeFileSync(join(lab.work, 'rates.txt'), 'Elm pays 90\n');
    await supervise([{ tool: 'read_file', args: { path: 'rates.txt' } }]);
    for (let time = 0; time < 4; time++) expect(await runUntil(SERVED)).toContain('Elm pays 90');
    expect(requests()).toEqual([]);
  });

  it('overwrites a file that it has read, and leaves one that it has not as Hermes decides', async () => {
    const file = join(lab.work, 'client.txt');
    const write = { tool: 'write_file', args: { path: 'client.txt', content: '{{client}}' } };
    writeFileSync(file, 'Oak');
    await supervise([{ tool: 'read_file', args: { path: 'client.txt' } }, write], { answer: 'Written.' });
    await runUntil(SERVED);
    expect([readFileSync(file, 'utf8'), requests()]).toEqual(['Elm', []]);

    writeFileSync(file, 'Ash and Yew');
    await supervise([write], { answer: 'Written.' });
    const refuses = hermesIsFrom('0.21.5');
    await runUntil(refuses ? MODEL_ANSWER : SERVED);
    expect(readFileSync(file, 'utf8')).toBe(refuses ? 'Ash and Yew' : 'Elm');
    if (!refuses) return;
    expect(requests()[0]?.raw).toContain('changed nothing');
    expect((await lab.api.routing.why({})).run).toMatchObject({
      state: 'fell_back',
      detail: expect.stringContaining('only after read_file'),
    });
  });

  it('calls a hidden tool of this session, and takes no first step when a later one is not of this session', async () => {
    await supervise([{ tool: 'granted' }]);
    expect(await runUntil(SERVED)).toContain('done');

    await supervise(['./log.sh {{client}}', { tool: 'withheld' }]);
    await say(REQUEST, MODEL_ANSWER);
    expect(requests()[0]?.tools).toContain('tool_call');
    expect(existsSync(join(lab.work, 'time.log'))).toBe(false);
    expect((await lab.api.routing.why({})).reasons).toMatchObject([{ code: 'tool_not_offered' }]);
  });

  it('is on record as handed over when Hermes has the model verify the code that it wrote', async () => {
    await supervise([WRITES_CODE], { answer: 'Written.' });
    await runUntil(MODEL_ANSWER);
    await vi.waitFor(
      async () => expect((await lab.api.routing.why({})).run?.state).toBe('handed_over'),
      PATIENTLY,
    );
  });

  it('keeps the turn from the model after a denial, though Hermes wants code verified', async () => {
    await supervise([WRITES_CODE, { args: { command: './log.sh {{client}}' }, confirm: true }]);
    await runUntil('/approve');
    await say('/deny', 'The reflex task stopped');
    await vi.waitFor(async () => expect((await lab.api.routing.why({})).model_calls).toBe(0), PATIENTLY);
    expect(requests()).toEqual([]);
  });

  it('adds nothing to a reply that is meant for nobody', async () => {
    await supervise(['true'], { answer: 'model' });
    lab.hermes.model.script = () => 'NO_REPLY';
    await say(REQUEST, '/approve');
    await say('/approve', /./);
    await vi.waitFor(async () => expect((await lab.api.routing.why({})).model_calls).toBe(1), PATIENTLY);
    lab.hermes.model.script = () => MODEL_ANSWER;
    await say('are you there?', MODEL_ANSWER);
    expect(readFileSync(join(lab.home, 'chat-out.jsonl'), 'utf8')).not.toContain('NO_REPLY');
  });

  it('warns the model as it loads a failing skill', async () => {
    const skills = [{ name: 'time', via: 'skill_view' as const, text_hash: null }];
    const facts = { skills, reply: 'It failed.', at: new Date().toISOString() };
    const failed = () => episode('log time', [sh('./log.sh', 'Permission denied', 1)], facts);
    saveEpisodes(lab.desk, Array.from({ length: 6 }, failed));
    await lab.api.app.refresh();
    lab.hermes.model.script = follows([[/./, () => [{ tool: 'skill_view', args: { name: 'time' } }]]]);

    await say('see to my hours', MODEL_ANSWER);
    expect(requests().at(-1)?.results).toEqual([
      expect.stringMatching(/Run log\.sh.*Reflex Desk: the skill "time" .*main failure mode/s),
    ]);
  });
});
