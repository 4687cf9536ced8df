import { expect, test } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { queueByMigration } from '../../e2e/support/read-again.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import type { Episode } from '../../shared/episode.ts';
import { judge } from '../outcomes/judge.ts';
import laterShapes from '../store/migrations/history/04-later-shapes.ts';
import { forgetEpisodes } from './forget.ts';
import { saveEpisodes } from './save.ts';

const READ_AGAIN = laterShapes.slice(laterShapes.indexOf('INSERT'));
const NO_TEXT = '(The user sent a message with no text content)';
const VOICE = `[The user sent a voice message~ Here's what they said: "ship it"]\n\n${NO_TEXT}`;
const CRON = '[IMPORTANT: You are running as a scheduled cron job.]\n\n';

test('episodes that an earlier release misread are put right, and keep their ids', () => {
  const { desk, hermes, read } = writtenHome('v0.20.0');
  hermes.session('a', [user(VOICE), reply('Shipped.')]);
  hermes.session('b', [user('ship it'), reply('Not processed.', { display_kind: 'failed_turn' })]);
  hermes.session('c', [
    user('ship it'),
    ...ran('./build'),
    user('staging', { display_kind: 'steer' }),
    ...ran('./ship'),
    reply('Done.'),
  ]);
  hermes.session(
    'cron_ab_20260101_000000',
    [user(`${CRON}report\n\n## Run Context\nBerlin`), ...ran('./rows'), reply('ok')],
    { source: 'cron' },
  );
  const right = read();
  const [voice, failed, steered, run] = right as [Episode, Episode, Episode, Episode];
  const row = hermes.db.prepare("SELECT id, timestamp FROM messages WHERE display_kind = 'steer'").get() as {
    id: number;
    timestamp: number;
  };
  const secondHalf = { message_id: row.id, at: new Date(row.timestamp * 1000).toISOString(), position: 1 };
  saveEpisodes(desk, [
    { ...voice, request: NO_TEXT },
    { ...failed, reply: 'Not processed.', ending: 'replied', notices: [] },
    { ...steered, steps: steered.steps.slice(0, 1), inputs: [], reply: null, ending: 'no_reply' },
    { ...steered, ...secondHalf, id: 'half', request: 'staging', steps: steered.steps.slice(1) },
    { ...run, request: 'report\n\n## Run Context\nBerlin', inputs: [] },
  ]);
  queueByMigration(desk, READ_AGAIN);
  expect(read()).toEqual(right);
});

test('a forgotten episode does not come back because its words are now read otherwise', () => {
  const { desk, hermes, read } = writtenHome();
  hermes.session('a', [user(VOICE), reply('Shipped.')]);
  const [voice] = read() as [Episode];
  saveEpisodes(desk, [{ ...voice, request: NO_TEXT }]);
  forgetEpisodes(desk, OPERATOR, { ids: [voice.id] });
  hermes.append('a', [user('and the docs'), reply('Those too.')]);
  expect(read()).toMatchObject([{ request: 'and the docs' }]);
});

test.each([
  ['[CRON_FAILURE]\nDas Kind lief ins Leere.', 'failure'],
  ['[CRON_FAILURE]', 'failure'],
  ['All three rows are in. No need for\n[CRON_FAILURE]', 'success'],
])('a cron run that replies %j is a %s', (said, outcome) => {
  const { hermes, read } = writtenHome();
  hermes.session('cron_ab_20260101_000000', [user(`${CRON}report`), ...ran('./rows'), reply(said)], {
    source: 'cron',
  });
  expect(read().map((episode) => judge(episode).outcome)).toEqual([outcome]);
});
