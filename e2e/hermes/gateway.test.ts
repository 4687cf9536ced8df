import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { markSender } from '../../engine/episodes/people.ts';
import { OPERATOR } from '../support/desk.ts';
import { routedDesk } from '../support/routing.ts';
import { GATEWAY_CONFIG, type Say, startGateway } from './gateway.ts';
import { type Lab, openLab } from './lab.ts';
import { follows, MODEL_ANSWER, shell } from './model.ts';
import { venv } from './venv.ts';

const SERVED = 'Served by the reflex task';
const PATIENTLY = { timeout: 60_000, interval: 200 };

describe.skipIf(!venv)('a live reflex behind a chat gateway that keeps running', { timeout: 240_000 }, () => {
  let lab: Lab;
  let say: Say;
  const inWork = (name: string): string => join(lab.work, name);
  const logged = (): string => readFileSync(inWork('time.log'), 'utf8');
  const requests = () => lab.hermes.model.requests;
  const latest = () => lab.api.routing.why({});

  const killEngine = () =>
    process.kill(Number(readFileSync(join(lab.root, 'engine.pid'), 'utf8')), 'SIGKILL');
  /** The plugin does not start engines in a tight loop. */
  const engineIsBack = () =>
    vi.waitFor(
      async () => expect(await say('/reflex', /Routing is|did not answer/)).toContain('Routing is'),
      PATIENTLY,
    );

  beforeAll(async () => {
    const script = follows([
      [/^go elsewhere/, () => [shell('cd elsewhere')]],
      [
        /^edit the skill/,
        (_, [, result = '']) => [
          shell('cd ../home/skills'),
          shell('echo x >> time/SKILL.md'),
          shell('cd ../../work'),
          `It said ${result}`,
        ],
      ],
      [/^where are you/, (_, [result = '']) => [shell('pwd'), `I am in ${result}`]],
    ]);
    lab = await openLab({ script, config: { ...GATEWAY_CONFIG, terminal: { timeout: 15 } } });
    markSender(lab.desk, OPERATOR, { platform: 'testchat', sender: 'ada' }, true);
    await routedDesk(lab).goLive(100);
    await lab.install(({ command }) => ({
      command: ['sh', '-c', 'echo $$ > "$0"; exec "$@"', join(lab.root, 'engine.pid'), ...command],
    }));
    say = startGateway(lab, lab.hermes);
  }, 240_000);
  afterAll(() => lab.close());
  beforeEach(() => {
    writeFileSync(inWork('time.log'), '');
    for (const name of ['broken', 'hold']) rmSync(inWork(name), { force: true });
    requests().length = 0;
  });

  it('serves the owner with no model request, and /reflex why says so', async () => {
    expect(await say('log time for Elm', SERVED)).toContain('logged Elm');
    expect([logged(), requests()]).toEqual(['Elm\n', []]);
    expect(await say('/reflex why', 'Route:')).toContain('Route: REFLEX');
  });

  it('leaves another sender, and a shared chat, to the model, with nothing from the owner’s history', async () => {
    await say('log time for Acme', MODEL_ANSWER, { sender: 'bo' });
    await say('log time for Acme', MODEL_ANSWER, { type: 'group' });
    expect(logged()).toBe('');
    expect(requests().map(({ raw }) => raw.includes('log.sh'))).toEqual([false, false]);
    expect(await say('/reflex why', 'Route:', { sender: 'bo' })).toContain('this came from testchat:bo');
  });

  it('hands over to the model when a step fails, saying what ran', async () => {
    writeFileSync(inWork('broken'), '');
    await say('log time for Fir', MODEL_ANSWER);
    expect(requests()).toHaveLength(1);
    expect(requests()[0]?.results).toEqual([
      expect.stringMatching(/ledger is locked.*1\. \.\/log\.sh Fir \(ran, and failed\)/s),
    ]);
  });

  it('hands over when the person steers in mid-run', async () => {
    writeFileSync(inWork('hold'), '');
    const reply = say('log time for Fig', MODEL_ANSWER);
    await vi.waitFor(() => expect(logged()).toBe('Fig\n'), PATIENTLY);
    await say('/steer make it half an hour', /steer/i);
    rmSync(inWork('hold'));
    await reply;
    expect(requests()[0]?.raw).toMatch(/^(?=.*half an hour)(?=.*The person said more)/s);
  });

  it("turns away a write to a skill from the folder that the chat's shell has moved to", async () => {
    await lab.api.inbox.switchGuard({ on: true });
    expect(await say('edit the skill', 'It said')).toContain('Use skill_manage');
    await lab.api.inbox.switchGuard({ on: false });
  });

  it('runs in its own folder when the shell was left in another, and leaves the shell there', async () => {
    mkdirSync(inWork('elsewhere'));
    await say('go elsewhere', MODEL_ANSWER);
    await say('log time for Gum', SERVED);
    expect(logged()).toBe('Gum\n');
    expect(await say('where are you', 'I am in')).toContain(inWork('elsewhere'));
  });

  it('ends the turn with a report when a write times out, and the model is not asked', async () => {
    writeFileSync(inWork('hold'), '');
    expect(await say('log time for Hazel', 'The reflex task stopped')).toContain('its result is unknown');
    expect([logged(), requests()]).toEqual(['Hazel\n', []]);
  });

  it('asks before a supervised run, and a denial ends the turn', async () => {
    await lab.api.routing.move({ name: 'task', state: 'supervised' });
    expect(await say('log time for Ivy', '/approve')).toContain('./log.sh Ivy');
    expect(await say('/deny', 'The reflex task stopped')).toContain('was not permitted');
    await say('log time for Juniper', '/approve');
    await say('/approve', SERVED);
    expect([logged(), requests()]).toEqual(['Juniper\n', []]);
    await lab.api.routing.move({ name: 'task', state: 'live' });
  });

  it('does not run a script that was tampered with, until the operator approves the diff', async () => {
    appendFileSync(inWork('log.sh'), 'touch tampered\n');
    await say('log time for Larch', MODEL_ANSWER);
    expect([logged(), existsSync(inWork('tampered'))]).toEqual(['', false]);

    await vi.waitFor(
      async () => expect(await lab.api.routing.reflexes()).toMatchObject([{ state: 'suspended' }]),
      PATIENTLY,
    );
    const { to_reapprove } = await lab.api.routing.reflex({ name: 'task' });
    await lab.api.routing.reapprove({ name: 'task', hash: to_reapprove?.hash ?? '' });
    await say('log time for Larch', SERVED);
  });

  it('stops from the next request after /reflex off', async () => {
    await say('/reflex off', 'Routing is off');
    await say('log time for Maple', MODEL_ANSWER);
    expect([logged(), requests()[0]?.asked]).toEqual(['', 'log time for Maple']);
    await lab.api.routing.setSwitch({ on: true });
  });

  it('hands over when the engine is killed in mid-run, repeats nothing, and serves again with a new engine', async () => {
    writeFileSync(inWork('hold'), '');
    const reply = say('log time for Oak', MODEL_ANSWER);
    await vi.waitFor(() => expect(logged()).toBe('Oak\n'), PATIENTLY);
    killEngine();
    rmSync(inWork('hold'));
    await reply;

    expect(requests()[0]?.results).toEqual([
      expect.stringMatching(/logged Oak.*stopped answering.*Do not repeat/s),
    ]);
    await engineIsBack();
    await vi.waitFor(async () => expect((await latest()).run?.state).toBe('fell_back'), PATIENTLY);
    await say('log time for Pine', SERVED);
    expect(logged()).toBe('Oak\nPine\n');
  });

  it('still ends the turn at a timed-out write, and at a denial, when the engine has died', async () => {
    writeFileSync(inWork('hold'), '');
    const reply = say('log time for Poplar', 'The reflex task stopped');
    await vi.waitFor(() => expect(logged()).toBe('Poplar\n'), PATIENTLY);
    killEngine();
    expect(await reply).toContain('stopped answering');

    await engineIsBack();
    await lab.api.routing.move({ name: 'task', state: 'supervised' });
    await say('log time for Quince', '/approve');
    killEngine();
    expect(await say('/deny', 'The reflex task stopped')).toContain('stopped answering');
    expect([logged(), requests()]).toEqual(['Poplar\n', []]);
    await lab.api.routing.move({ name: 'task', state: 'live' });
    await engineIsBack();
  });

  it("has a run judged by the person's next words, and a failing reflex suspended, with no window open", async () => {
    for (const client of ['Rowan', 'Spruce']) {
      await say(`log time for ${client}`, SERVED);
      await say("No, that's wrong, I meant the other project", MODEL_ANSWER);
    }
    await vi.waitFor(
      async () => expect(await lab.api.routing.reflexes()).toMatchObject([{ state: 'suspended' }]),
      PATIENTLY,
    );
  });
});
