import { expect, test } from 'vitest';
import { testDesk } from '../../../e2e/support/desk.ts';
import { episode, sh } from '../../../e2e/support/episode.ts';
import type { Episode, Step } from '../../../shared/episode.ts';
import { saveEpisodes } from '../../episodes/save.ts';
import { failuresOf } from '../failure.ts';
import { judge } from '../judge.ts';

const run = (steps: Step[], rest: Partial<Episode>): Episode =>
  episode('Send the tide report.', steps, { kind: 'cron', cron_job: 'tides', ...rest });
const script = (output: string, failed: boolean) => [{ name: 'script', output, failed, exact: true }];
const skills = [{ name: 'tide-table', via: 'cron' as const, text_hash: null }];

test.each<[string, Partial<Episode>]>([
  [
    'Script timed out after 120s: mirror.py',
    { inputs: script('Script timed out after 120s: mirror.py', true) },
  ],
  [
    'Hermes could not find the skill tide-table',
    { notices: ['skill_skipped'], reply: '⚠️ Skill(s) not found and skipped: tide-table\n\nAs usual.' },
  ],
  ['Hermes could not find one of its skills', { notices: ['skill_skipped'], reply: '[SILENT]' }],
  ['Hermes stopped it at the iteration limit', { notices: ['iteration_limit'] }],
])('a run with clean steps is a failure when %s', (message, rest) => {
  const failed = run([sh('bin/tides today', 'high 06:10')], rest);
  const { outcome, evidence } = judge(failed);
  expect(outcome).toBe('failure');
  expect(failuresOf(failed, evidence).failure?.message).toBe(message);
});

test('a run needs no tool to succeed, unless it had nothing to read and nothing to say', () => {
  const outcomeOf = (rest: Partial<Episode>): string => judge(run([], rest)).outcome;
  expect(outcomeOf({ reply: 'Time to lock the gate. Has everyone paid?' })).toBe('success');
  expect(outcomeOf({ reply: '[SILENT]', inputs: script('0 new', false) })).toBe('success');
  expect(outcomeOf({ reply: '[SILENT]' })).toBe('unknown');
  expect(outcomeOf({ reply: '[SILENT]', skills })).toBe('unknown');
});

test('a run that leaves out what its job always does is no success, whichever is read first', async () => {
  const { api, desk } = testDesk();
  const [read, post] = [() => sh('bin/tides today', 'high 06:10'), () => sh('bin/board post', 'posted')];
  const usual = Array.from({ length: 14 }, (_, n) => run([read(), post(), sh(`ls day${'abc'[n % 3]}`)], {}));
  const joined = run([sh('bin/tides today && bin/board post', 'high 06:10\nposted')], {});
  const short = run([read()], {});
  const edited = run([read()], { request: 'Only read the tides.' });
  const outcomes = async () => {
    await api.app.refresh();
    const { episodes } = await api.outcomes.list({ filter: {} });
    return [joined, short, edited].map(({ id }) => episodes.find((each) => each.id === id));
  };
  saveEpisodes(desk, [joined, short, edited]);
  expect((await outcomes()).map((each) => each?.outcome)).toEqual(['success', 'success', 'success']);
  saveEpisodes(desk, usual);
  expect(await outcomes()).toMatchObject([
    { outcome: 'success' },
    {
      outcome: 'unknown',
      evidence: [{ code: 'left_out', detail: expect.stringContaining('board post') }, {}],
    },
    { outcome: 'success' },
  ]);
});
