import { describe, expect, it } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import { draftsOf } from '../../e2e/support/mining.ts';
import { routedDesk } from '../../e2e/support/routing.ts';
import type { SlotOf } from '../../shared/reflex/slots.ts';
import { forgetEpisodes } from '../episodes/forget.ts';
import { saveEpisodes } from '../episodes/save.ts';

async function liveWith(limits: Omit<SlotOf<'text'>, 'type'>) {
  const desk = routedDesk();
  await desk.remember(20);
  const client = {
    type: 'text',
    form: 'name',
    seen: ['Acme', 'Birch', 'Cobalt', 'Dune'],
    ...limits,
  } as const;
  await desk.approve(undefined, { slots: { client: { ...client, seen: [...client.seen] } } });
  await desk.api.routing.move({ name: 'task', state: 'live', waive_shadow: 'Seen enough' });
  await desk.api.routing.setSwitch({ on: true });
  const hear = async (request: string, command: string, rest = {}) => {
    const heard = episode(request, [sh(command, 'ok')], rest);
    saveEpisodes(desk.desk, [heard]);
    await desk.api.app.refresh();
    return heard;
  };
  const fate = async (value: string, asks_first = true) => {
    const { calls, decision } = await desk.turn(`log time for ${value}`, { offer: { asks_first } });
    return calls[0] ? (calls[0].confirm ?? 'ran') : decision.reasons[0]?.code;
  };
  return { ...desk, hear, fate };
}

describe('a value that a text slot has never seen', () => {
  it('runs unasked by default, unless it ends in a word that she or the reflex uses for something else', async () => {
    const { hear, fate, desk, api } = await liveWith({});
    const heard = await hear('has the deposit come in?', './bank');
    await hear('look up blue harbor cafe', './find "blue harbor cafe"');
    await hear('is the studio open?', './hours', { platform: 'telegram', sender: '42' });
    for (const name of ['Initech', 'Blue Harbor Cafe', 'Lumen Studio', 'Clay Deposits', '"Hooli Deposit"'])
      expect(await fate(name)).toBe('ran');
    for (const name of ['Hooli Deposit', 'Hooli Task']) expect(await fate(name)).toBe('extra_words');

    forgetEpisodes(desk, OPERATOR, { ids: [heard.id] });
    await api.app.refresh();
    expect(desk.store.sql("SELECT 1 FROM ordinary_words WHERE word = 'deposit'").get()).toBeUndefined();
  });

  it('stays doubtful when only the first request that showed the word is forgotten', async () => {
    const { hear, fate, desk, api } = await liveWith({});
    const first = await hear('has the deposit come in?', './bank');
    await hear('any news of that deposit?', './bank');
    forgetEpisodes(desk, OPERATOR, { ids: [first.id] });
    await api.app.refresh();
    expect(await fate('Hooli Deposit')).toBe('extra_words');
  });

  it('is declined by a slot of one word if it is an ordinary word of hers', async () => {
    const { hear, fate } = await liveWith({ form: 'any', max_words: 1 });
    await hear('why is my laptop slow', 'top -b -n 1');
    expect([await fate('laptop'), await fate('caddy')]).toEqual(['extra_words', 'ran']);
  });

  it('is shown before anything runs where the slot asks, and goes to the model where Hermes cannot', async () => {
    const { fate } = await liveWith({ new_values: 'ask' });
    expect(await fate('acme')).toBe('ran');
    expect(await fate('Sandra Oh')).toContain('has not seen client "Sandra Oh" before');
    expect(await fate('Initech', false)).toBe('cannot_ask');
    expect(await fate('Not Initech')).toBe('negation');
  });

  it('never fires where the slot declines', async () => {
    const { fate } = await liveWith({ new_values: 'decline' });
    expect([await fate('Birch'), await fate('Initech')]).toEqual(['ran', 'outside_limits']);
  });

  it('is asked about by default where a long history has stopped showing new words', () => {
    const services = ['api', 'redis', 'nginx', 'worker', 'mailer'];
    const restarts = Array.from({ length: 20 }, (_, i) =>
      episode(`restart ${services[i % 5]}`, [sh(`./svc restart ${services[i % 5]}`, 'ok')]),
    );
    const slotAfter = (count: number) =>
      Object.values(draftsOf(restarts.slice(0, count))[0]?.file.slots ?? {});
    expect([slotAfter(8), slotAfter(20)]).toMatchObject([[{ new_values: 'take' }], [{ new_values: 'ask' }]]);
  });
});
