import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { logTime, type RoutedDesk, routedDesk } from '../../e2e/support/routing.ts';
import { backtestFile } from '../reflexes/verify/backtest/backtest-file.ts';
import { findReflex } from '../reflexes/registry/reflexes.ts';

const REQUEST = 'log time for Elm';
const stateOf = async ({ api }: RoutedDesk): Promise<string> =>
  (await api.routing.reflex({ name: 'task' })).state;
const offers = async ({ api }: RoutedDesk) =>
  (await api.inbox.list({})).filter(({ origin, state }) => origin === 'desk' && state === 'pending');

describe('going live', () => {
  it('is offered after three shadow agreements, and happens only when the operator accepts', async () => {
    const desk = routedDesk();
    await desk.remember(20);
    await desk.approve();
    for (const client of ['Elm', 'Fir', 'Gum']) {
      expect(await offers(desk)).toEqual([]);
      await expect(desk.api.routing.move({ name: 'task', state: 'live' })).rejects.toThrow('needs 3');
      const { decision } = await desk.turn(`log time for ${client}`, { model: logTime(client) });
      expect(decision.shadow?.state).toBe('agreed');
    }
    const [offer] = await offers(desk);
    expect([offer?.summary, await stateOf(desk)]).toEqual(['task is ready to go live', 'shadow']);

    await desk.api.inbox.approve({ id: offer?.id ?? '' });
    expect(await stateOf(desk)).toBe('live');
  });

  it('cannot be waived past low confidence, or past a disagreement in a writing step', async () => {
    const few = routedDesk();
    await few.remember(4);
    await few.approve();
    const waived = { name: 'task', state: 'live', waive_shadow: 'In a hurry' } as const;
    await expect(few.api.routing.move(waived)).rejects.toThrow(/Needs \d+ more successes/);

    const { remember, approve, turn, api } = routedDesk();
    await remember(60);
    await approve();
    const { decision } = await turn(REQUEST, { model: logTime('Elm-Street') });
    expect(decision.shadow).toMatchObject({ state: 'disagreed', in_writing_step: true });
    await expect(api.routing.move(waived)).rejects.toThrow('must be acknowledged');
    await api.routing.acknowledge({ id: decision.id });
    expect(await api.routing.move(waived)).toMatchObject({
      state: 'live',
      state_reason: expect.stringContaining('In a hurry'),
    });
  });
});

describe('a live reflex', () => {
  it('says that it served the request, and its savings add up', async () => {
    const { goLive, turn, api } = routedDesk();
    await goLive();
    const { last, decision } = await turn('Please log time for Elm.');

    expect(last).toEqual({
      do: 'answer',
      text: expect.stringMatching(/^logged Elm\n\n\(Served by the reflex task/),
    });
    expect(decision).toMatchObject({
      model_calls: 0,
      episode_id: expect.any(String),
      run: { state: 'answered', outcome: 'success' },
    });
    expect(await api.routing.savings({})).toMatchObject({ runs: 1, calls: 3, tokens: 1000, cost_usd: null });
  });

  it('can be called by name, with each slot once and within its limits', async () => {
    const { goLive, turn } = routedDesk();
    await goLive();
    expect((await turn(`reflex task client="O'Neil Ltd"`)).last).toMatchObject({
      text: expect.stringContaining("logged O'Neil Ltd"),
    });
    for (const slots of ['', 'client=A client=B', 'client=A and delete it', 'client=--help', 'customer=A']) {
      expect((await turn(`reflex task ${slots}`)).calls).toEqual([]);
    }
  });

  it('leaves every so many matches to the model, and compares', async () => {
    const { goLive, turn, api } = routedDesk();
    await goLive();
    await api.routing.setTuning({ spot_check_every: 3 });
    const seen = [];
    for (let n = 0; n < 6; n++) {
      const { run, shadow, hint } = (await turn(REQUEST, { model: logTime('Elm') })).decision;
      seen.push(hint ?? run?.state ?? shadow?.state);
    }
    expect(seen).toEqual(['answered', 'answered', 'agreed', 'answered', 'answered', 'agreed']);
  });

  it("is judged by the person's next words, and suspended when that takes it under the threshold", async () => {
    const desk = routedDesk();
    await desk.goLive(14);
    const from = { session_id: 'chat' };
    const { decision } = await desk.turn(REQUEST, { from });
    await desk.turn("No, that's wrong, I meant the other project", { from });

    expect((await desk.api.routing.why({ id: decision.id })).run?.outcome).toBe('failure');
    expect(await desk.api.routing.reflex({ name: 'task' })).toMatchObject({
      state: 'suspended',
      state_reason: expect.stringContaining('under the threshold'),
    });
  });

  it('is suspended after two failures in a row, however good its record', async () => {
    const desk = routedDesk();
    await desk.goLive(100);
    writeFileSync(join(desk.work, 'broken'), '');
    await desk.turn(REQUEST);
    expect(await stateOf(desk)).toBe('live');
    await desk.turn(REQUEST);
    expect((await desk.api.app.alerts()).map(({ message }) => message)).toContain(
      'The reflex task was suspended. It failed twice in a row.',
    );
  });

  it('is rolled back to an earlier version that was live with a good record', async () => {
    const desk = routedDesk();
    await desk.goLive();
    await desk.approve(['./log.sh {{client}} | grep saved']);
    await desk.api.routing.move({ name: 'task', state: 'supervised' });
    await desk.turn(REQUEST);
    await desk.turn(REQUEST);

    expect((await desk.api.app.alerts()).map(({ alert_type }) => alert_type)).toContain('reflex_rolled_back');
    expect((await desk.turn(REQUEST)).decision).toMatchObject({
      fit: { approval: { version: 3 } },
      run: { state: 'answered' },
    });
  });

  it('is put back where it was by approving the diff of a changed script', async () => {
    const desk = routedDesk();
    await desk.goLive();
    appendFileSync(join(desk.work, 'log.sh'), '# tidied\n');
    await desk.api.app.refresh();
    const [offer] = await offers(desk);
    expect([offer?.summary, await stateOf(desk)]).toEqual(['task is suspended: log.sh changed', 'suspended']);

    await desk.api.inbox.approve({ id: offer?.id ?? '' });
    expect((await desk.turn(REQUEST)).decision.route).toBe('REFLEX');
    expect((await desk.api.app.alerts()).filter(({ subject }) => subject === 'task')).toEqual([]);
  });

  it('does not run while Hermes has its skill disabled on that platform', async () => {
    const { goLive, turn, home } = routedDesk();
    await goLive();
    writeFileSync(join(home, 'config.yaml'), 'skills:\n  platform_disabled:\n    cli: [time]\n');
    expect((await turn(REQUEST)).decision.reasons[0]?.code).toBe('skill_disabled');
    rmSync(join(home, 'config.yaml'));
    expect((await turn(REQUEST)).decision.route).toBe('REFLEX');
  });

  it('once reported as wrong is suspended, fails that case in its back-test, and never again serves it live', async () => {
    const desk = routedDesk();
    await desk.goLive(100);
    await desk.turn(REQUEST);
    await desk.api.routing.reportWrong({ reason: 'Elm is a vendor' });

    expect(await stateOf(desk)).toBe('suspended');
    const { cases } = backtestFile(desk.desk, findReflex(desk.desk, 'task').file);
    expect(cases.filter(({ verdict }) => verdict === 'wrong')).toMatchObject([{ request: REQUEST }]);
    await desk.api.routing.move({ name: 'task', state: 'live' });
    expect((await desk.turn(REQUEST)).decision.reasons[0]?.code).toBe('reported_wrong');
    expect((await desk.turn('log time for Fir')).decision.route).toBe('REFLEX');
  });

  it('regains its record, and that request, when the operator withdraws the report', async () => {
    const desk = routedDesk();
    await desk.goLive();
    const { decision } = await desk.turn(REQUEST);
    const before = await desk.api.routing.reflex({ name: 'task' });
    await desk.api.routing.reportWrong({ reason: 'Elm is a vendor' });
    await desk.api.app.refresh();
    await desk.api.routing.withdrawWrong({});
    await desk.api.app.refresh();

    expect((await desk.api.routing.why({})).run).toEqual(decision.run);
    expect(await desk.api.routing.reflex({ name: 'task' })).toMatchObject({
      state: 'suspended',
      confidence_score: before.confidence_score,
    });
    const { cases } = backtestFile(desk.desk, findReflex(desk.desk, 'task').file);
    expect(cases.filter(({ verdict }) => verdict === 'wrong')).toEqual([]);
    await desk.api.routing.move({ name: 'task', state: 'live' });
    expect((await desk.turn(REQUEST)).decision.route).toBe('REFLEX');
    await expect(desk.api.routing.withdrawWrong({})).rejects.toThrow('has not been reported');
  });
});
