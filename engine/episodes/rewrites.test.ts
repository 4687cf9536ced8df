import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writtenHome } from '../../e2e/support/history.ts';
import { type Row, ran, reply, user } from '../../e2e/support/state-writer.ts';
import { sessionEpisodes } from './episodes.ts';

const SUMMARY = user('[CONTEXT COMPACTION] Earlier work.\n--- END OF CONTEXT SUMMARY ---');
const turn = (text: string, id?: string) => [user(text), ...ran('date', 'ok', id), reply('Done.')];
const chat = (text: string) => [user(text), reply('Fine.')];

test('rows written again under new ids keep their episodes, ids and times', () => {
  const { hermes, read } = writtenHome();
  const rows = [...turn('one'), ...chat('ok'), ...chat('ok')];
  hermes.session('s', rows);
  const before = read();
  hermes.replace('s', rows);
  expect(read()).toEqual(
    before.map((episode) => ({ ...episode, message_id: episode.message_id + rows.length })),
  );
});

test("the gateway's retry, which deletes the first attempt, leaves it undone beside the second", () => {
  const { hermes, read } = writtenHome();
  const first = turn('one');
  hermes.session('s', [...first, ...turn('two')]);
  const ids = read().map((episode) => episode.id);
  hermes.replace('s', [...first, ...turn('two')]);
  const after = read();
  expect(after.map((e) => [e.request, e.undone, e.retried])).toEqual([
    ['one', false, false],
    ['two', true, true],
    ['two', false, false],
  ]);
  expect(after.slice(0, 2).map((episode) => episode.id)).toEqual(ids);
});

test('compaction that deletes rows takes nothing from the episodes already kept', () => {
  const { hermes, read } = writtenHome();
  const head = [user('one', { timestamp: hermes.clock }), ...ran('first')];
  const last = turn('three');
  hermes.session('s', [...head, ...ran('second'), reply('Both.'), ...turn('two'), ...last]);
  const shape = () => read().map((e) => [e.id, e.steps, e.reply, e.undone]);
  const before = shape();
  hermes.replace('s', [...head, SUMMARY, ...last]);
  expect(shape()).toEqual(before);
  hermes.append('s', turn('four'));
  expect(shape().slice(0, 3)).toEqual(before);
});

test('an undo, which adds no row, is noticed', () => {
  const { hermes, read } = writtenHome();
  hermes.session('s', [...turn('one'), ...turn('two')]);
  read();
  hermes.db.exec('UPDATE messages SET active = 0 WHERE id > 4');
  expect(read().map((episode) => episode.undone)).toEqual([false, true]);
});

test('compaction just before the first model call does not double the request', () => {
  const { hermes, read } = writtenHome();
  const one = turn('one');
  hermes.session('s', [...one, user('two')]);
  hermes.clock += 20;
  hermes.append('s', [...one, SUMMARY, user('two')], 0.001);
  hermes.append('s', turn('two').slice(1));
  expect(read().map((e) => [e.request, e.steps.length, e.ending])).toEqual([
    ['one', 1, 'replied'],
    ['two', 1, 'replied'],
  ]);
});

test('a turn that compaction splits over two sessions is one episode, even after the parent is pruned', () => {
  const { hermes, read } = writtenHome();
  const begun = [...turn('one'), user('two'), ...ran('first')];
  hermes.session('a', begun, { end_reason: 'compression', ended_at: hermes.clock + 25 });
  read();
  hermes.clock += 10;
  hermes.session('b', [], { parent_session_id: 'a' });
  hermes.append('b', [SUMMARY, ...begun], 0.001);
  hermes.append('b', [...ran('second'), reply('Both.')]);
  const shape = () => read().map((e) => [e.session_id, e.request, e.steps.length, e.reply]);
  const whole = [
    ['a', 'one', 1, 'Done.'],
    ['a', 'two', 2, 'Both.'],
  ];
  expect(shape()).toEqual(whole);
  hermes.prune('a');
  hermes.append('b', turn('three'));
  expect(shape()).toEqual([...whole, ['b', 'three', 1, 'Done.']]);
});

test('however a chat is compacted and whenever it is read, each turn is one episode with a steady id', () => {
  const { desk, hermes, read } = writtenHome();
  const plan = fc.record({
    text: fc.constantFrom('ok', 'again', 'status'),
    work: fc.constantFrom('none', 'unique ids', 'counted ids'),
    keptTurns: fc.option(fc.integer({ min: 1, max: 3 }), { freq: 2 }),
    read: fc.boolean(),
  });
  let sessions = 0;
  fc.assert(
    fc.property(fc.array(plan, { minLength: 1, maxLength: 7 }), (plans) => {
      const id = `s${sessions++}`;
      const turns: Row[][] = [];
      let seen: string[] = [];
      hermes.session(id, []);
      for (const { text, work, keptTurns, read: now } of plans) {
        turns.push(work === 'none' ? chat(text) : turn(text, work === 'counted ids' ? 'call_0' : undefined));
        hermes.append(id, turns.at(-1) ?? []);
        if (keptTurns && turns.length > keptTurns + 1) {
          hermes.clock += 10;
          hermes.append(id, [...(turns[0] ?? []), SUMMARY, ...turns.slice(-keptTurns).flat()], 0.001);
        }
        if (now) seen = read().flatMap((episode) => (episode.session_id === id ? episode.id : []));
      }
      read();
      const episodes = sessionEpisodes(desk, id);
      expect(episodes.map((e) => [e.request, e.steps.length, e.undone])).toEqual(
        plans.map((p) => [p.text, Number(p.work !== 'none'), false]),
      );
      expect(episodes.slice(0, seen.length).map((episode) => episode.id)).toEqual(seen);
    }),
    { numRuns: 60 },
  );
});

test('a turn is kept when the provider gives out a long call id a second time', () => {
  const { hermes, read } = writtenHome();
  const id = 'call_ORFOG4jtgQK83YBzrDBgOTUy';
  hermes.session('chat', [
    user('book the early train'),
    ...ran('./book early', 'full', id),
    reply('It is full.'),
    user('then the late one'),
    ...ran('./book late', 'booked', id),
    reply('Booked.'),
  ]);
  expect(read().map(({ steps }) => steps.map((step) => step.result?.fields?.output))).toEqual([
    ['full'],
    ['booked'],
  ]);
});
