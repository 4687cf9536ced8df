import { expect, it } from 'vitest';
import { routedDesk } from '../../e2e/support/routing.ts';
import { MASK } from '../text/secrets.ts';
import { behindMasks } from './masking.ts';

it.each([
  ['log in', 'log in', []],
  [MASK, 'Tr0ub4dor', ['Tr0ub4dor']],
  [`try ${MASK} or ${MASK}, then stop`, 'try a1 or b2, then stop', ['a1', 'b2']],
  [`try ${MASK} now`, 'try a1 later', null],
  [`try ${MASK}`, 'try ', null],
  ['log in', 'log in again', null],
])('"%s" hides of "%s": %j', (masked, plain, hidden) => {
  expect(behindMasks(masked, plain)).toEqual(hidden);
});

it('a decision and its run lose a secret that only the rest of the session gave away', async () => {
  const routed = routedDesk();
  await routed.goLive();
  const { decision } = await routed.turn('log time for "Tr0ub4dor"', {
    episode: { request: `log time for "${MASK}"` },
  });
  expect(decision).toMatchObject({ route: 'REFLEX', request: `log time for "${MASK}"` });
  const rows = ['decisions', 'runs'].map((table) => routed.desk.store.sql(`SELECT * FROM ${table}`).all());
  expect(rows.map((each) => each.length)).toEqual([1, 1]);
  expect(JSON.stringify(rows)).not.toContain('Tr0ub4dor');
});
