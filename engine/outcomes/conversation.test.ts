import { expect, test } from 'vitest';
import { writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { stretchesOf } from '../../shared/conversation.ts';

const turn = (text: string, answer = 'Done.') => [user(text), ...ran(`./do ${text}`), reply(answer)];

test('a conversation is whole from any of its turns, across compression, with outages and branches marked', async () => {
  const { api, hermes, read } = writtenHome();
  const down = (text: string) => [user(text), reply('API call failed after 3 retries: HTTP 503')];
  hermes.session('a', [...turn('one'), ...down('two')]);
  hermes.db.prepare("UPDATE sessions SET end_reason = 'compression', ended_at = ?").run(hermes.clock);
  hermes.session('b', [...down('three'), ...turn('four')], { parent_session_id: 'a' });
  hermes.session('fork', turn('aside'), { parent_session_id: 'b', model_config: '{"_branched_from": "b"}' });
  hermes.append('b', turn('five'));
  hermes.session('other', turn('unrelated'));
  const ids = Object.fromEntries(read().map(({ request, id }) => [request, id]));
  await api.app.refresh();
  const from = (request: string) => api.episodes.conversation({ id: ids[request] ?? '' });
  const shape = async (request: string) =>
    stretchesOf(await from(request)).map(({ outage, turns }) => [
      outage,
      ...turns.map((each) => each.request),
    ]);

  const start = [
    [false, 'one'],
    [true, 'two', 'three'],
  ];
  for (const request of ['one', 'five'])
    expect(await shape(request)).toEqual([...start, [false, 'four', 'five']]);
  expect(await shape('aside')).toEqual([...start, [false, 'four', 'aside']]);
  expect((await from('one')).map(({ branches }) => branches)).toEqual([[], [], [], [ids.aside], []]);
});
