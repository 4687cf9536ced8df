import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import type { RecordKey } from '../../shared/record.ts';
import { indexHome } from '../indexing/scheduler.ts';
import { figuresOf, figuresSince } from './figures.ts';
import { summariesOf } from './summaries.ts';
import { usesSince } from './uses.ts';

test("any window of any record has the figures of the window's uses, whatever was asked before", async () => {
  const { desk } = testDesk('v0.19.0-messy');
  await indexHome(desk);
  const windows = desk.store
    .sql<RecordKey & { since: number }>(
      "SELECT kind, name, at + n AS since FROM uses, (SELECT 0 AS n UNION SELECT 1) WHERE kind <> 'all'",
    )
    .all();

  const shown = windows.map(({ since, ...key }) => {
    const whole = summariesOf(desk, key.kind).get(key.name)?.figures;
    return whole && figuresSince(desk, key, whole, since);
  });

  expect(shown.filter((figures) => figures?.failure_count).length).toBeGreaterThan(5);
  expect(shown).toEqual(windows.map(({ since, ...key }) => figuresOf(usesSince(desk, key, since))));
});
