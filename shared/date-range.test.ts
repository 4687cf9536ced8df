import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundsOf, daysOf, rangeIn, datesInWords, rangeOfDays } from './date-range.ts';

const NOW = new Date('2026-12-24T12:00:00Z');

test('chosen days hold their first and last moment and no other, and come back from the link', () => {
  const day = fc.date({ min: new Date(2020, 0), max: new Date(2030, 0), noInvalidDate: true });
  fc.assert(
    fc.property(day, (at) => {
      const first = at.toLocaleDateString('sv');
      const range = rangeIn(new Map(Object.entries(rangeOfDays({ first, last: first }))) as never);
      const midnight = (later: number): string =>
        new Date(at.getFullYear(), at.getMonth(), at.getDate() + later).toISOString();
      expect(boundsOf(range, NOW)).toEqual({ since: midnight(0), until: midnight(1) });
      expect(daysOf(range, NOW)).toEqual({ first, last: first });
    }),
    { seed: 1 },
  );
});

test('a range reads as it was chosen, and nonsense in a link is left out', () => {
  const linked = (params: Record<string, string>): string =>
    datesInWords(rangeIn({ get: (name) => params[name] ?? null }));
  expect(datesInWords(rangeOfDays({ first: '2026-12-03', last: '2026-12-09' }))).toBe(
    '3 Dec 2026 – 9 Dec 2026',
  );
  expect(datesInWords(rangeOfDays({ first: '', last: '2026-12-09' }))).toBe('Up to 9 Dec 2026');
  expect(linked({ since: new Date(2026, 11, 3, 11, 5).toISOString() })).toBe('From 3 Dec 2026, 11:05');
  expect(linked({ days: '7' })).toBe('Last 7 days');
  expect(linked({ days: '-1', since: '2026-02-31', until: 'soon' })).toBe('All time');
});
