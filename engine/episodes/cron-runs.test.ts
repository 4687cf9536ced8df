import { expect, test } from 'vitest';
import { writtenHome } from '../../e2e/support/history.ts';
import { queueByMigration } from '../../e2e/support/read-again.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import type { Episode } from '../../shared/episode.ts';
import { isBrokenRun } from '../reflexes/learn/mining/broken.ts';
import promptInputs from '../store/migrations/history/03-prompt-inputs.ts';
import { saveEpisodes } from './save.ts';

const NOTICE = '[IMPORTANT: You are running as a scheduled cron job. Say [SILENT] and nothing more.]\n\n';
const CRON = { source: 'cron' };
const LONG = 'row of figures\n'.repeat(1000);

const asked = (output: string, title = 'Script Output') =>
  user(`${NOTICE}## ${title}\nUse it.\n\n\`\`\`\n${output}\n\`\`\`\n\nreport`);
const run = (n: number): string => `cron_ab_20260101_00000${n}`;

test("a script's output is kept as an input, masked and cut like a result", () => {
  const { hermes, read } = writtenHome();
  for (const [n, output] of [LONG, `token ghp_${'a1B2'.repeat(9)}`, LONG + LONG].entries())
    hermes.session(run(n), [asked(output), reply('[SILENT]')], CRON);
  const kept = (output: unknown, exact: boolean) => ({
    request: 'report',
    request_exact: true,
    inputs: [{ name: 'script', output, exact }],
  });
  expect(read()).toMatchObject([
    kept(LONG, true),
    kept('token [masked]', false),
    kept(expect.stringContaining('characters not kept'), false),
  ]);
});

test("a result is exact when its output is whole, however long Hermes's hint", () => {
  const { hermes, read } = writtenHome();
  const hinted = `{"output": "ok", "exit_code": 0}\n\n[Subdirectory context discovered: a]\n${LONG}`;
  hermes.session('chat', [
    user('look'),
    ...tool('terminal', {}, hinted),
    ...ran('./rows', LONG),
    reply('ok'),
  ]);
  hermes.session(run(0), [user(`${NOTICE}report`), ...ran('./rows', LONG), reply('ok')], CRON);
  expect(read().map(({ steps }) => steps.map(({ result }) => result?.exact))).toEqual([
    [true, false],
    [true],
  ]);
});

test('a run is broken by a failed script, the iteration limit, an error of the provider or no reply', () => {
  const { hermes, read } = writtenHome();
  const limit = user("You've reached the maximum number of tool-calling iterations allowed.");
  for (const [n, rows] of [
    [asked('ok'), reply('[SILENT]')],
    [asked('exit 1', 'Script Error'), reply('[SILENT]')],
    [asked('ok'), ...ran('./rows'), limit, reply('So far, so good.')],
    [asked('ok'), reply('API call failed after 3 retries: HTTP 500')],
    [asked('ok'), ...ran('./rows')],
  ].entries())
    hermes.session(run(n), rows, CRON);
  expect(read().map(isBrokenRun)).toEqual([false, true, true, true, true]);
});

test('runs that were stored without inputs are read again, and those that Hermes has lost stay as they were', () => {
  const { desk, hermes, read } = writtenHome();
  for (const n of [0, 1]) hermes.session(run(n), [asked('ok'), ...ran('./rows', LONG), reply('ok')], CRON);
  const [whole, lost] = read() as [Episode, Episode];
  const asBefore = (episode: Episode): Episode => ({
    ...episode,
    request: 'the tail of an output, and then: report',
    request_exact: false,
    inputs: [],
    steps: episode.steps.map((step) => ({
      ...step,
      result: { fields: { output: 'row' }, text: '', exact: false },
    })),
  });
  saveEpisodes(desk, [whole, lost].map(asBefore));
  hermes.db.exec(
    `DELETE FROM messages WHERE session_id = '${run(1)}'; DELETE FROM sessions WHERE id = '${run(1)}'`,
  );
  queueByMigration(desk, promptInputs);
  expect(read()).toEqual([whole, asBefore(lost)]);
});
