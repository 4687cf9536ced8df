import { expect, test } from 'vitest';
import type { RecordKey } from '../../shared/record.ts';
import { testDesk } from '../../e2e/support/desk.ts';
import { indexHome } from '../indexing/scheduler.ts';
import { type Totals, totalsOf, totalsSince } from './totals.ts';
import { usesSince } from './uses.ts';

/** SQLite rounds a sum of fractions differently. */
const rounded = (totals: Totals) => ({
  ...totals,
  means: Object.values(totals.means).map((mean) => mean?.toPrecision(12)),
});

test('SQLite adds up any window of any record as the uses in hand do', async () => {
  const { desk } = testDesk('v0.19.0-messy');
  await indexHome(desk);
  const windows = desk.store
    .sql<RecordKey & { since: number }>(
      'SELECT kind, name, at + n AS since FROM uses, (SELECT 0 AS n UNION SELECT 1)',
    )
    .all();

  const inHand = windows.map(({ since, ...key }) => totalsOf(usesSince(desk, key, since)));

  expect(inHand.filter(({ incidents }) => incidents.length > 1).length).toBeGreaterThan(10);
  expect(windows.map(({ since, ...key }) => rounded(totalsSince(desk, key, since)))).toEqual(
    inHand.map(rounded),
  );
});
