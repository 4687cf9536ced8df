import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { put } from '../../e2e/support/files.ts';
import { clockOf } from './cron-clock.ts';
import { parseOutput } from './cron-output.ts';
import { readTicker } from './cron-ticker.ts';

const HEAD = '# Cron Job: Tides\n\n**Job ID:** a1\n**Run Time:** 2026-12-01 07:00:00\n';
const framed = (prompt: string, reply: string): string =>
  `**Schedule:** x\n\n**Prompt Characters:** ${Array.from(prompt).length}\n## Prompt\n\n${prompt}\n\n**Response Characters:** ${reply.length}\n## Response\n\n${reply}\n`;
const QUOTING = 'Before 🌊🌊\n## Response\n\nafter';

test.each([
  [framed(QUOTING, QUOTING), { ending: 'reported', report: QUOTING, prompted: true }],
  [framed('Go.', '(No response generated)'), { ending: 'no_reply' }],
  [framed('Go.', '[CRON_FAILURE]\nThe feed is empty.'), { ending: 'failed', error: 'The feed is empty.' }],
  ['**Mode:** monitor\n**Status:** no_change (agent run suppressed)\n', { ending: 'skipped' }],
  [
    '**Mode:** monitor\n**Status:** monitor source failed\n\nHTTP 404\n',
    { ending: 'script_failed', error: 'HTTP 404' },
  ],
  [
    '**Status:** BLOCKED (configuration)\n\nNot run.\n\n**Reason:** no key\n',
    { ending: 'refused', error: 'no key' },
  ],
  ['**Mode:** no_agent (script)\n**Status:** silent (wakeAgent=false)\n', { ending: 'silent' }],
  ['**Mode:** no_agent (script)\n\n---\n\n**Status:** script failed\n', { ending: 'reported' }],
])('an output of %j', (body, output) => {
  expect(parseOutput(HEAD + body)).toMatchObject({ name: 'Tides', ...output });
});

test('an output that was cut short, or has a status of a later release, is not guessed at', () => {
  for (const body of ['**Schedule:** x\n\n## Prompt\n\nGo', '**Status:** postponed\n'])
    expect(parseOutput(HEAD + body)).toBeUndefined();
});

test("a wall-clock time is read in Hermes's zone, through a change of the clocks", () => {
  const berlin = clockOf('Europe/Berlin', '2026-12-01T07:00:00.5+01:00');
  const [summer, winter] = ['00:30', '01:30'].map((time) => Date.parse(`2026-10-25T${time}Z`));
  expect(berlin('2026-07-01_07-00-00.md')).toBe(Date.parse('2026-07-01T05:00Z'));
  expect([summer, winter].map((written) => berlin('20261025_023000', written))).toEqual([summer, winter]);
  expect(clockOf('Nowhere/Land', '2026-12-01T07:00:00+05:45')('20261201_070000')).toBe(
    Date.parse('2026-12-01T01:15Z'),
  );
});

test("the ticker's marks are read with or without a process id", () => {
  const { home } = testDesk();
  expect(readTicker(home)).toEqual({ heartbeat: null, last_success: null, error: null });
  put(home, 'cron/ticker_heartbeat', '1798687484.25 4242');
  put(home, 'cron/ticker_last_success', '1798687000.0');
  put(home, 'cron/ticker_last_error', '1798687484.25\nOSError: disk full\n');
  expect(readTicker(home)).toEqual({
    heartbeat: 1_798_687_484_250,
    last_success: 1_798_687_000_000,
    error: 'OSError: disk full',
  });
});
