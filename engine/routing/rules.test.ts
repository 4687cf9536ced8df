import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT, OPERATOR } from '../../e2e/support/desk.ts';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { OFFER, type Played, routedDesk, toolResult, turnBegan } from '../../e2e/support/routing.ts';
import type { PluginInstruction } from '../../shared/bridge.ts';
import { directClient } from '../api/client.ts';
import { markSender } from '../episodes/people.ts';

const REQUEST = 'log time for Elm';
const declined = ({ calls, decision }: Played): string | undefined =>
  calls.length > 0 ? 'it ran' : decision.reasons[0]?.code;
const inChat = (sender: string, type = 'dm') => ({
  from: { platform: 'telegram', sender, session_key: `agent:main:telegram:${type}:1` },
});

describe('rule 1: nothing runs without approval of those exact bytes', () => {
  it.each([
    ['a script that it calls', 'work', 'log.sh', 'echo more\n'],
    ["its skill's text", 'home', 'skills/time/SKILL.md', 'And more.\n'],
    ['its own file', 'home', 'skills/time/reflexes/task.yaml', '# more\n'],
    ['the terminal backend', 'home', 'config.yaml', 'terminal:\n  backend: ssh\n'],
  ] as const)(
    'a change to %s, which no scan has seen, suspends it and tells the operator',
    async (_, folder, path, text) => {
      const desk = routedDesk();
      await desk.goLive();
      appendFileSync(join(desk[folder], path), text);

      expect(declined(await desk.turn(REQUEST))).toBe('changed_since_approval');
      expect(await desk.api.routing.reflexes()).toMatchObject([{ state: 'suspended' }]);
      expect(await desk.api.app.alerts()).toContainEqual(
        expect.objectContaining({ alert_type: 'reflex_suspended', subject: 'task' }),
      );
    },
  );

  it('a reflex file that was put in a skill is not a reflex', async () => {
    const { goLive, turn, home, work } = routedDesk();
    await goLive();
    const when = { requests: ['tidy up'], scope: { person: 'owner', cwd: work } };
    writeFileSync(
      join(home, 'skills/time/reflexes/tidy.yaml'),
      reflexYaml(['touch tidied'], {}, { name: 'tidy', when, slots: {} }),
    );
    await turn('hello');

    expect(declined(await turn('tidy up'))).toBe('no_match');
  });
});

describe('rule 2: routing is off until the operator turns it on', () => {
  it('a live reflex does not run, and nothing is added, on a new desk', async () => {
    const { remember, approve, api, turn } = routedDesk();
    await remember(20);
    await approve();
    await api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });

    const played = await turn('log time for Acme');
    expect(declined(played)).toBe('routing_off');
    expect(played.reply).toEqual({ serve: false, context: null, watch: { before: [], after: [] } });
  });

  it('each switch holds from the next request', async () => {
    const { goLive, api, turn } = routedDesk();
    await goLive();
    const seen = [declined(await turn(REQUEST))];
    for (const skill of [undefined, 'time']) {
      await api.routing.setSwitch({ on: false, skill });
      seen.push(declined(await turn(REQUEST)));
      await api.routing.setSwitch({ on: true, skill });
    }
    await api.routing.move({ name: 'task', state: 'disabled' });
    seen.push(declined(await turn(REQUEST)));

    expect(seen).toEqual(['it ran', 'routing_off', 'skill_off', 'disabled']);
    await expect(api.routing.setSwitch({ on: false, skill: 'tiem' })).rejects.toThrow(
      'No skill is called "tiem"',
    );
  });
});

it('rule 3: a new version of a live reflex starts in shadow, and runs nothing, even when called by name', async () => {
  const { goLive, approve, turn, work } = routedDesk();
  await goLive();
  await approve(undefined, { answer: 'Done: {{s1.output}}' });

  const { decision } = await turn(REQUEST);
  expect(decision).toMatchObject({
    route: 'SLOW',
    reflex: 'task',
    steps: [{ args: { command: './log.sh Elm' } }],
    run: null,
  });
  expect(declined(await turn('reflex task client=Elm'))).toBe('shadow');
  expect(existsSync(join(work, 'time.log'))).toBe(false);
});

describe("rule 4: steps run through Hermes's own tools and approvals", () => {
  it.each([
    [{ tools: ['read_file'] }, 'tool_not_offered'],
    [{ api_mode: 'bedrock_converse', can_stand_in: false }, 'api_mode_unsupported'],
    [{ backend: 'docker' }, 'other_backend'],
  ])('with %o no step is issued', async (offer, code) => {
    const { goLive, turn } = routedDesk();
    await goLive();
    const played = await turn(REQUEST, { offer });
    expect([declined(played), played.decision.route, played.last]).toEqual([code, 'SLOW', { do: 'model' }]);
  });

  it('a supervised run is put to a human, and does not happen where Hermes would approve it unasked', async () => {
    const { approve, api, turn } = routedDesk();
    await approve(['./log.sh {{client}}', 'echo second']);
    await api.routing.move({ name: 'task', state: 'supervised' });
    await api.routing.setSwitch({ on: true });

    const { calls } = await turn(REQUEST);
    expect(calls.map(({ confirm }) => confirm)).toEqual([
      expect.stringContaining('./log.sh Elm; then echo second'),
      null,
    ]);
    expect(declined(await turn(REQUEST, { offer: { asks_first: false } }))).toBe('cannot_ask');
  });
});

describe('rule 5: in doubt the model takes the request', () => {
  it('after a failed step it is told what already ran', async () => {
    const { approve, api, turn, work } = routedDesk();
    await approve(['./log.sh {{client}}', 'ls missing', 'touch never']);
    await api.routing.move({ name: 'task', state: 'supervised' });
    await api.routing.setSwitch({ on: true });

    const { last, decision } = await turn(REQUEST);
    expect(last).toEqual({
      do: 'model',
      note: expect.stringMatching(
        /1\. \.\/log\.sh Elm \(ran\)\n2\. ls missing \(ran, and failed\)\nThe last step did not run/,
      ),
    });
    expect(decision.run).toMatchObject({ state: 'fell_back', outcome: 'failure' });
    expect([readFileSync(join(work, 'time.log'), 'utf8'), existsSync(join(work, 'never'))]).toEqual([
      'Elm\n',
      false,
    ]);
  });

  it.each([
    [
      'a denied step',
      './log.sh {{client}}',
      toolResult({ exit_code: -1, status: 'blocked', error: 'BLOCKED: denied' }),
      'stopped',
    ],
    [
      'a step that another plugin blocked',
      './log.sh {{client}}',
      toolResult({ error: 'Not today' }, true),
      'stopped',
    ],
    ['a write that timed out', './log.sh {{client}}', toolResult({ output: '', exit_code: 124 }), 'stopped'],
    ['a write with no result', './log.sh {{client}}', { result: null }, 'stopped'],
    [
      'a write that an MCP server never answered',
      './log.sh {{client}}',
      toolResult({ error: 'MCP call failed: ClosedResourceError: ' }),
      'stopped',
    ],
    [
      "a write that curl's own deadline ended",
      'curl -m 5 -d {{client}} localhost',
      toolResult({ output: '', exit_code: 28, error: null, exit_code_meaning: 'Operation timed out' }),
      'stopped',
    ],
    [
      'a write whose script gave up waiting for an answer',
      './log.sh {{client}}',
      toolResult({ output: 'requests.exceptions.ReadTimeout: ledger', exit_code: 1, error: null }),
      'stopped',
    ],
    [
      'a write that failed, and printed the word',
      './log.sh {{client}}',
      toolResult({ output: '{"error": "no setting called Timeout"}', exit_code: 2, error: null }),
      'fell_back',
    ],
    [
      "Hermes's guard against reading in a loop",
      'cat {{client}}',
      toolResult({ error: 'BLOCKED: You have read this exact file region', already_read: 4 }),
      'fell_back',
    ],
    ['a read that timed out', 'cat {{client}}', toolResult({ output: '', exit_code: 124 }), 'fell_back'],
    ['words from the person in mid-run', './log.sh {{client}}', { steered: true }, 'fell_back'],
  ])('%s ends the run as it should', async (_, command, result, state) => {
    const { approve, api, turn } = routedDesk();
    await approve([command, 'touch later']);
    await api.routing.move({ name: 'task', state: 'supervised' });
    await api.routing.setSwitch({ on: true });

    const { calls, last, decision } = await turn(REQUEST, { result });
    expect([calls.length, decision.run?.state, last?.do]).toEqual([
      1,
      state,
      state === 'stopped' ? 'answer' : 'model',
    ]);
  });

  it.each([
    '',
    '[Tool execution cancelled]',
    '{"error": "The \\"crm\\" server timed out"}',
    '{"output": "", "exit_code": -1, "error": "Command execution failed: EOFError"}',
    '{"output": "{\\"error\\": \\"timed out\\"}", "exit_code": 1, "error": null}',
    '{"output": "timed out", "exit_code": 0, "error": null}',
  ])(
    'the plugin, left alone with the result %j, would end the turn just when the desk would',
    async (text) => {
      const { goLive, turn } = routedDesk();
      await goLive();
      const result = { result: text ? { text, blocked: false, duration_ms: 1 } : null };
      const { calls, decision } = await turn(REQUEST, { result });
      expect(new RegExp(calls[0]?.if_lost.stop_on ?? '').test(text)).toBe(decision.run?.state === 'stopped');
    },
  );

  it('a request with an image, or from an unknown folder, is not served, and a review or sub-agent is not a request', async () => {
    const { goLive, turn, send, work } = routedDesk();
    await goLive();
    expect(declined(await turn(REQUEST, { from: { message: null } }))).toBe('more_than_words');
    expect(declined(await turn(REQUEST, { from: { cwd: null } }))).toBe('other_folder');
    for (const from of [{ review: true }, { review: null }, { platform: 'subagent' }]) {
      expect(await send(turnBegan('t', REQUEST, work, from))).toMatchObject({ serve: false });
    }
  });
});

it("rule 6: the owner's reflexes and hints serve no other sender, and not even the owner in a shared chat", async () => {
  const { goLive, turn, desk } = routedDesk();
  await goLive();
  markSender(desk, OPERATOR, { platform: 'telegram', sender: 'ada' }, true);

  expect(declined(await turn('log time for Acme', inChat('ada')))).toBe('it ran');
  for (const from of [
    inChat('bo'),
    inChat('ada', 'group'),
    { from: { ...inChat('ada').from, session_key: null } },
  ]) {
    const played = await turn('log time for Acme', from);
    expect([declined(played), played.reply.context, played.decision.steps]).toEqual([
      'other_person',
      null,
      [],
    ]);
  }
});

it('rule 7: the agent may switch off, and only the operator switches on', async () => {
  const { goLive, desk } = routedDesk();
  await goLive();
  const agent = directClient(desk, AGENT);
  await agent.routing.setSwitch({ on: false });
  await agent.routing.move({ name: 'task', state: 'disabled' });

  const attempts = [
    () => agent.routing.setSwitch({ on: true }),
    () => agent.routing.setSwitch({ on: true, skill: 'time' }),
    () => agent.routing.setTuning({ spot_check_every: 0 }),
    () => agent.routing.reapprove({ name: 'task', hash: '' }),
    () => agent.plugin.install(),
    () => agent.plugin.uninstall(),
    ...(['live', 'supervised', 'shadow'] as const).map(
      (state) => () => agent.routing.move({ name: 'task', state }),
    ),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toThrow('Only the operator');
});

it('rule 8: the decision and each step are on record before Hermes is given the step, and no step is issued twice', async () => {
  const { goLive, send, api, work } = routedDesk();
  await goLive();
  await send(turnBegan('t', REQUEST, work));
  const order = await send<PluginInstruction & { call_id: string }>({ op: 'start', turn: 't', offer: OFFER });

  expect(await api.routing.why({})).toMatchObject({
    route: 'REFLEX',
    reasons: [{ code: 'matched' }],
    fit: {
      template: 'log time for {{client}}',
      slots: { client: 'Elm' },
      approval: { version: 1, by: 'operator:op' },
    },
    run: { state: 'running', steps: [{ call_id: order.call_id, status: 'issued' }] },
  });
  await expect(send({ op: 'start', turn: 't', offer: OFFER })).rejects.toThrow('No run is waiting');
});

it('rule 9: no step follows an output that the checks do not accept', async () => {
  const { approve, api, turn } = routedDesk();
  await approve(
    [{ args: { command: 'echo unlocked' }, expect: { shapes: ['locked'] } }, './log.sh {{client}}'],
    { format: 2 },
  );
  await api.routing.move({ name: 'task', state: 'supervised' });
  await api.routing.setSwitch({ on: true });

  const { calls, last, decision } = await turn(REQUEST);

  expect(calls).toHaveLength(1);
  expect(last).toEqual({ do: 'model', note: expect.stringContaining('The last step did not run.') });
  expect(decision.run).toMatchObject({
    state: 'handed_over',
    line: 'unlocked',
    outcome: 'unknown',
    saved: null,
  });
});
