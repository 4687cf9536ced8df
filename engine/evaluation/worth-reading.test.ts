import { expect, test } from 'vitest';
import { AGENT, OPERATOR } from '../../e2e/support/desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';
import { recordVerdict } from '../outcomes/verdicts.ts';
import { setDailyOpinion } from './daily-opinion.ts';
import { promptFor } from './opinion.ts';
import { worthReading } from './worth-reading.ts';

const NOTICE = '[IMPORTANT: You are running as a scheduled cron job. Say [SILENT] and nothing more.]\n\n';

test('left on, it reads recent chat turns once, and one run for each shape of output', async () => {
  const { desk, api, hermes } = writtenHome();
  const chat = (id: string, secondsAgo: number): void => {
    hermes.clock = NOW.getTime() / 1000 - secondsAgo;
    hermes.session(id, [user('Tidy the shed.'), ...ran('./tidy'), reply('Tidied.')]);
  };
  chat('old', 8 * 86_400);
  chat('pruned', 9000);
  chat('due', 8000);
  const outputs = ['ink 61% at 07:00', 'ink 9% at 08:15', 'ink 12% at 09:00\ntray empty', 'ink 40% at 10:00'];
  for (const [n, output] of outputs.entries()) {
    const rows = [user(`${NOTICE}Check.`), ...ran('./ink', output), reply('[SILENT]')];
    hermes.session(`cron_ink_20261225_00000${n}`, rows, { source: 'cron' });
  }
  hermes.session('outage', [user('Tidy the loft.'), reply('API call failed after 3 retries: HTTP 503')]);
  chat('fresh', 300);
  await api.app.refresh();
  hermes.prune('pruned');
  const due = worthReading(desk, 0, 8);
  expect(due.map(({ episode }) => episode.session_id).sort()).toEqual([
    'cron_ink_20261225_000002',
    'cron_ink_20261225_000003',
    'due',
  ]);
  for (const { key } of due) desk.store.sql('INSERT INTO opinions_asked VALUES (?, NULL, 1, 1)').run(key);
  expect(worthReading(desk, 0, 8)).toEqual([]);
  expect(() => setDailyOpinion(desk, AGENT, { on: true })).toThrow('Only the operator');
});

test("the model reads the person's next message, and forgetting that erases what the model made of it", async () => {
  const { desk, api, hermes } = writtenHome();
  hermes.clock = NOW.getTime() / 1000 - 8000;
  const work = [user('Tidy the shed.'), ...ran('./tidy'), reply('Tidied.')];
  hermes.session('chat', [...work, user('Who has the rake?'), reply('Ines.')]);
  await api.app.refresh();
  const [first, talk] = worthReading(desk, 0, 8).map(({ episode }) => episode);
  if (!first || !talk) throw new Error('Both turns are doubtful.');
  expect(promptFor(desk, first)).toContain('"next_message":"Who has the rake?"');
  recordVerdict(desk, OPERATOR, {
    episode_id: first.id,
    outcome: 'failure',
    by: 'model',
    reason: 'The rake is lost.',
  });
  await api.episodes.forget({ ids: [talk.id] });
  expect(outcomeOf(desk, first.id)).toMatchObject({ outcome: 'failure', judged_by: 'model' });
  expect(JSON.stringify([promptFor(desk, first), outcomeOf(desk, first.id)])).not.toContain('rake');
});
