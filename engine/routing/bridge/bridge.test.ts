import { describe, expect, it, onTestFinished } from 'vitest';
import { OPERATOR, testDesk } from '../../../e2e/support/desk.ts';
import { logTime, OFFER, routedDesk, turnBegan, turnEnded } from '../../../e2e/support/routing.ts';
import { PROTOCOL, type Speaker } from '../../../shared/bridge.ts';
import { markSender } from '../../episodes/people.ts';
import { pluginNotes } from '../../episodes/plugin-notes.ts';
import { asOffered } from '../../hermes/turn.ts';
import { openDesk } from '../../store/desk.ts';
import { Bridge } from './bridge.ts';

const REQUEST = 'log time for Elm';

describe('the bridge', () => {
  it('answers a broken line, or a plugin from another release, with an error, and goes on', async () => {
    const replies: object[] = [];
    const bridge = new Bridge(testDesk().desk, {
      send: (reply) => replies.push(reply),
      skills: async () => [],
      catchUp: () => {},
    });
    const lines = [
      '{',
      { protocol: PROTOCOL + 1, id: 1, op: 'hello' },
      { protocol: PROTOCOL, id: 2, op: 'turn' },
      { protocol: PROTOCOL, id: 3, op: 'hello' },
    ];
    for (const line of lines) await bridge.receive(typeof line === 'string' ? line : JSON.stringify(line));

    expect(replies).toMatchObject([
      { id: null, error: expect.any(String) },
      { id: 1, error: expect.stringContaining('plugin install') },
      { id: 2, error: expect.stringContaining('session_id') },
      { id: 3, result: {} },
    ]);
  });

  it('corrects the record when its answer came too late for Hermes to act on', async () => {
    const { goLive, send, api, work } = routedDesk();
    await goLive();
    await send(turnBegan('a', REQUEST, work));
    await send(turnEnded('a', { lost_engine: true, model_calls: 2 }));
    expect(await api.routing.why({})).toMatchObject({
      route: 'SLOW',
      reasons: [{ code: 'too_late' }],
      run: null,
    });

    await send(turnBegan('b', REQUEST, work));
    await send({ op: 'start', turn: 'b', offer: OFFER });
    await send(turnEnded('b', { lost_engine: true, model_calls: 2 }));
    expect((await api.routing.why({})).run).toMatchObject({
      state: 'fell_back',
      steps: [],
      outcome: 'unknown',
    });
  });

  it('passes on what state.db lacks, and keeps no secret', async () => {
    const { send, desk, api, work } = routedDesk();
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    await send(turnBegan('a', `use the token ${secret}`, work));
    await send(turnEnded('a', { preloads: ['time'], model_calls: 1, tokens: 321 }));

    expect(pluginNotes(desk, 'session-a')).toMatchObject({ preloads: ['time'], tokens: [{ tokens: 321 }] });
    expect((await api.routing.why({})).request).toBe('use the token [masked]');
  });

  it('does not wait for an indexer that holds the history, and passes its notes on afterwards', async () => {
    const { send, desk, data, work } = routedDesk();
    const indexer = openDesk(data, desk.home);
    onTestFinished(() => indexer.store.close());
    indexer.store.db.exec('BEGIN; DELETE FROM history.write_lock WHERE 0');
    await send(turnBegan('a', 'hello', work));
    await send(turnEnded('a', { model_calls: 1, tokens: 321 }));
    indexer.store.db.exec('COMMIT');
    await send(turnBegan('b', 'hello', work));
    await send(turnEnded('b'));

    expect(pluginNotes(desk, 'session-a').tokens).toMatchObject([{ tokens: 321 }]);
  });

  it('calls a tool by the name that Hermes offers it under', () => {
    const call = { tool: 'mcp_notes_add', args: { text: 'a' } };
    expect(asOffered(call, { ...OFFER, tools: ['mcp__notes_add'] })?.tool).toBe('mcp__notes_add');
    expect(asOffered(call, { ...OFFER, tools: ['tool_call'], hidden_tools: [call.tool] })).toEqual({
      tool: 'tool_call',
      args: { name: call.tool, arguments: call.args },
    });
    expect(asOffered(call, { ...OFFER, tools: ['tool_call', 'mcp_notes_list'] })).toBeNull();
  });
});

describe('/reflex', () => {
  const OWNER: Speaker = { platform: 'cli', sender: null, shared_chat: false };

  async function afterARun() {
    const desk = routedDesk();
    await desk.goLive();
    const { decision } = await desk.turn(REQUEST);
    const say = async (words: string, from: Speaker | null = OWNER) =>
      (await desk.send<{ text: string }>({ op: 'command', words, from })).text;
    return { ...desk, decision, say };
  }

  it('explains your own last request, and shows the owner the skill table', async () => {
    const { say } = await afterARun();
    expect(await say('why')).toMatch(
      /Route: REFLEX.*approved by operator:op.*client = Elm.*lower bound is \d+%.*ok: \.\/log\.sh Elm.*Saved: 3 model calls/s,
    );
    expect(await say('insights')).toMatch(/time +20 +0/);
  });

  it("shows nothing of the owner's to another sender, or in a shared chat", async () => {
    const { say, decision } = await afterARun();
    for (const from of [
      { platform: 'telegram', sender: 'bo', shared_chat: false },
      { ...OWNER, shared_chat: true },
      null,
    ]) {
      for (const words of ['why', `why ${decision.id}`, 'insights', 'wrong'])
        expect(await say(words, from)).not.toMatch(/Elm|time|task/);
    }
  });

  it("reaches a cron job's run by the id in its reply, whatever was asked since", async () => {
    const { approve, api, turn, send, work } = routedDesk();
    const scope = { person: 'owner', cwd: work, cron_job: 'a1' };
    await approve(['./log.sh Elm'], { when: { requests: [REQUEST], scope }, slots: {} });
    const runJob = (day: number) =>
      turn(REQUEST, {
        from: { platform: 'cron', session_id: `cron_a1_2026122${day}_070000` },
        model: logTime('Elm'),
      });
    for (const day of [1, 2, 3]) await runJob(day);
    await api.outcomes.verdict({ id: (await api.routing.why({})).episode_id ?? '', outcome: 'success' });
    await api.confidence.setGates({ verified: 0.5, live: 0.5 });
    await api.app.refresh();
    await api.routing.move({ name: 'task', state: 'live' });
    await api.routing.setSwitch({ on: true });
    const { last } = await runJob(4);
    await turn('thanks');

    const id = /reflex why (\w+) explains/.exec(last?.do === 'answer' ? last.text : '')?.[1];
    await send({ op: 'command', words: `wrong ${id} not Elm`, from: OWNER });
    expect((await api.routing.why({ id })).run?.wrong).toBe('not Elm');
  });

  it("switches off only a stranger's own requests, and a reflex only if it is theirs", async () => {
    const { say, api, turn, approve, work } = await afterARun();
    const bo = { platform: 'telegram', sender: 'bo', shared_chat: true };
    await approve(['./log.sh Bo'], {
      name: 'bos',
      slots: {},
      when: { requests: ['log mine'], scope: { person: 'telegram:bo', cwd: work } },
    });
    await api.routing.move({ name: 'bos', state: 'supervised' });
    const asBo = async () =>
      (
        await turn('log mine', {
          from: { platform: 'telegram', sender: 'bo', session_key: 'agent:main:telegram:dm:bo' },
        })
      ).decision;
    expect((await asBo()).route).toBe('REFLEX');

    for (const words of ['off task', 'off time', 'off'])
      expect(await say(words, bo)).toContain('your own requests');
    expect(await say('off', null)).toContain('nothing was switched');
    expect(await api.routing.switches()).toMatchObject({
      routing: true,
      skills_off: [],
      people_off: ['telegram:bo'],
    });
    expect((await turn(REQUEST)).decision.route).toBe('REFLEX');
    expect((await asBo()).reasons[0]?.detail).toContain('off for telegram:bo');

    await api.routing.setSwitch({ on: true, person: 'telegram:bo' });
    expect((await asBo()).route).toBe('REFLEX');
    await say('off bos', bo);
    expect(await api.routing.reflexes()).toMatchObject([{ state: 'disabled' }, { state: 'live' }]);
  });

  it('lets the owner switch off for all from a shared chat, under their own name', async () => {
    const { say, api, desk } = await afterARun();
    markSender(desk, OPERATOR, { platform: 'telegram', sender: 'ada' }, true);
    await say('off', { platform: 'telegram', sender: 'ada', shared_chat: true });
    expect((await api.routing.switches()).routing).toBe(false);
    expect(desk.store.sql('SELECT actor FROM audit ORDER BY seq DESC').pluck().get()).toBe(
      'agent:telegram:ada',
    );
  });

  it('reports a run as wrong, and switches off, but never on', async () => {
    const { say, api } = await afterARun();
    await say('wrong the other Elm');
    expect(await api.routing.reflexes()).toMatchObject([{ state: 'suspended' }]);
    for (const words of ['off task', 'off time', 'off']) await say(words);

    expect(await say('on')).toContain('Only the operator');
    expect(await api.routing.switches()).toMatchObject({ routing: false, skills_off: ['time'] });
    expect(await api.routing.reflexes()).toMatchObject([{ state: 'disabled' }]);
  });
});
