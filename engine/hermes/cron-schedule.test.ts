import { expect, test } from 'vitest';
import { graceOf, nextRunAfter } from './cron-schedule.ts';

const FRIDAY = Date.parse('2026-03-06T12:00:00Z');

test.each([
  ['0 7 * * *', 'Asia/Tokyo', '2026-03-06T22:00:00Z'],
  ['0 9 * * 0', 'America/New_York', '2026-03-08T13:00:00Z'],
  ['0 9 * * 7', 'UTC', '2026-03-08T09:00:00Z'],
  ['0 9 20 * mon', 'UTC', '2026-03-09T09:00:00Z'],
  ['5/20 * * * *', 'UTC', '2026-03-06T12:05:00Z'],
  ['10 13 * * * 30', 'UTC', '2026-03-06T13:10:30Z'],
  ['0 0 30 2 *', 'UTC', null],
  ['61 * * * *', 'UTC', null],
  ['2027-01-01T10:00:00', 'UTC', null],
])('"%s" in %s next runs at %s', (expr, zone, next) => {
  expect(nextRunAfter({ kind: 'cron', expr }, FRIDAY, zone)).toBe(next && Date.parse(next));
});

test('a zone that does not exist is the machine’s', () => {
  const timing = { kind: 'cron', expr: '0 7 * * *' } as const;
  expect(nextRunAfter(timing, FRIDAY, 'Mars/Olympus')).toBe(nextRunAfter(timing, FRIDAY, undefined));
});

test('grace is half the period, from two minutes to two hours', () => {
  const minutes = [1, 30, 1440].map(
    (each) => graceOf({ kind: 'interval', minutes: each }, FRIDAY, 'UTC') / 60_000,
  );
  expect(minutes).toEqual([2, 15, 120]);
  expect(graceOf({ kind: 'cron', expr: '0 * * * *' }, FRIDAY, 'UTC')).toBe(1_800_000);
  expect(graceOf({ kind: 'once', run_at: FRIDAY + 1e9 }, FRIDAY, 'UTC')).toBe(120_000);
});
