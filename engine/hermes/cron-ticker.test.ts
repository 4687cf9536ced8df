import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { put } from '../../e2e/support/files.ts';
import { awaitTick } from './cron-ticker.ts';

test('a stale heartbeat is waited on only while the gateway lives, and until its next tick', async () => {
  const { home } = testDesk();
  put(home, 'cron/ticker_heartbeat', String(Date.now() / 1000 - 9000));
  await awaitTick(home);
  put(home, 'gateway.pid', JSON.stringify({ pid: process.pid }));
  const waiting = awaitTick(home);
  expect(await Promise.race([waiting, sleep(1, 'still')])).toBe('still');
  put(home, 'cron/ticker_heartbeat', String(Date.now() / 1000));
  await waiting;
});
