import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writtenHome } from '../../e2e/support/history.ts';
import { putFile } from '../../e2e/support/staged-files.ts';
import { ran, reply, type Row, user } from '../../e2e/support/state-writer.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';

const logged = (client: string, first: Row = {}, middle: Row[] = []): Row[] => [
  user(`log time for ${client}`, first),
  ...ran(`./log.sh ${client}`, `logged ${client}`),
  ...middle,
  reply(`Logged ${client}.`),
];
const CLIENTS = ['Acme', 'Birch', 'Dune', 'Elm', 'Fjord'];

test.each([
  ['known', (client: string) => logged(client), 'success', 1],
  ['an unknown kind', (client: string) => logged(client, { display_kind: 'poll' }), 'unknown', 0],
  [
    'an unknown role',
    (client: string) => logged(client, {}, [{ role: 'critic', content: 'no' }]),
    'unknown',
    0,
  ],
  [
    'an unknown wrapper',
    (client: string) => logged(client, { content: `[Calendar context: none]\n\nlog time for ${client}` }),
    'unknown',
    0,
  ],
])('a habit whose rows are %s', async (_, rows, outcome, candidates) => {
  const { api, desk, hermes, read } = writtenHome('v0.20.0');
  for (const client of CLIENTS) hermes.session(client, rows(client));
  await api.app.refresh();
  expect(read().map(({ id }) => outcomeOf(desk, id)?.outcome)).toEqual(CLIENTS.map(() => outcome));
  expect(await api.candidates.list()).toHaveLength(candidates);
  expect(await api.app.alerts()).toHaveLength(1 - candidates);
});

test("a row of an unknown kind is not taken for the person's word on the turn before", async () => {
  const { api, desk, hermes, read } = writtenHome('v0.20.0');
  hermes.session('s', [...logged('Acme'), user("No, that's wrong.", { display_kind: 'poll' }), reply('Hm.')]);
  await api.app.refresh();
  expect(read().map(({ id }) => outcomeOf(desk, id)?.outcome)).toEqual(['success', 'unknown']);
});

test('one notice counts them all, and once dismissed comes back only for a new shape', async () => {
  const { api, home, hermes } = writtenHome('v0.20.0');
  const alerts = () => api.app.refresh().then(() => api.app.alerts());
  for (const client of ['Acme', 'Birch']) hermes.session(client, logged(client, { display_kind: 'poll' }));
  putFile(home, 'pending/memory/a1.json', '{"payload": {"action": "merge", "target": "memory"}}');
  const [notice, ...others] = await alerts();
  expect([notice?.message, others]).toEqual([
    expect.stringContaining('2 episodes (row kind "poll") and 1 staged write'),
    [],
  ]);
  await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('does not know the action "merge"');

  await api.app.dismissAlert({ id: notice?.id ?? '' });
  hermes.session('Dune', logged('Dune', { display_kind: 'poll' }));
  expect(await alerts()).toEqual([]);
  hermes.session('Elm', logged('Elm', { display_kind: 'quiz' }));
  rmSync(join(home, 'pending/memory/a1.json'));
  expect(await alerts()).toMatchObject([
    { message: expect.stringMatching(/4 episodes.*"quiz"\) in a form/) },
  ]);
  // Whether Hermes applied it is not guessed either.
  expect(await api.inbox.list({ decided: 10 })).toEqual([]);
});
