import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOLD_MS, type Press, Presses, type KeyRole } from './presses.ts';

const ROLES: Record<string, KeyRole> = {
  ...Object.fromEntries('sfuar'.split('').map((key) => [key, 'decides'])),
  ...Object.fromEntries(['j', 'k', 'x', 'g>s'].map((key) => [key, 'moves'])),
  ...Object.fromEntries('/lpv'.split('').map((key) => [key, 'other'])),
};

type Step = string | number | Partial<Press>;

/** The shortcuts that act when these are pressed 100 ms apart. A number is a pause. */
function acted(steps: Step[], roles = ROLES): string[] {
  const presses = new Presses((keys) => roles[keys] ?? 'unbound');
  const keys: string[] = [];
  let at = 0;
  for (const step of [...steps, HOLD_MS]) {
    at += typeof step === 'number' ? step : 100;
    if (typeof step === 'number') keys.push(...(step + 100 >= HOLD_MS ? presses.release() : []));
    else {
      const press = typeof step === 'string' ? { chord: step } : step;
      const due = presses.press({ chord: '', at, repeat: false, place: 'page', ...press });
      if (!(typeof step === 'object' && step.place)) keys.push(...due);
    }
  }
  return keys.filter((one) => one in roles);
}

const decided = (steps: Step[]): string[] => acted(steps).filter((keys) => ROLES[keys] === 'decides');
const typed = (text: string, place: Press['place']): Step[] =>
  text.split('').map((chord) => ({ chord, place }));

test('a key by itself decides, also just after a move, and a move just after it comes second', () => {
  expect(acted(['s', 500, 'j', 'f', 'j', 500, 'u'])).toEqual(['s', 'j', 'f', 'j', 'u']);
});

test('a double press, or a key held down, decides once', () => {
  expect(acted(['a', 250, 'a'])).toEqual(['a']);
  expect(acted(['a', 500, { chord: 'a', repeat: true }, 500, { chord: 'a', repeat: true }])).toEqual(['a']);
  expect(acted(['a', 500, 'a'], { a: 'unread' })).toEqual(['a']);
});

test('a slow sequence is still that sequence', () => {
  expect(acted(['g', 5000, 's'])).toEqual(['g>s']);
});

test.each(['successful runs', 'ask', 'us', 'skills', 'just a', 'a b', 'la', 'looks'])(
  'typing “%s” decides nothing, nor does a key long after it',
  (text) => expect(decided([...text.split(''), 5000, 's'])).toEqual([]),
);

test('typing that goes on after a search, or after its dialog has closed, decides nothing at any speed', () => {
  const search = ['/', ...typed('disk', 'field'), { chord: 'enter', place: 'field' } as const];
  fc.assert(
    fc.property(
      fc.constantFrom<Step[]>(search, typed('not', 'dialog')),
      fc.array(fc.tuple(fc.nat(550), fc.constantFrom(...'sfuarjkxglpve '.split(''), 'enter'))),
      (before, after) => decided([...before, 3000, ...after.flat()]).length === 0,
    ),
  );
});

test.each<[string, Step[]]>([
  ['Escape', ['escape']],
  ['Enter in a dialog', [{ chord: 'enter', place: 'dialog' }]],
  ['J by itself', [1000, 'j', 1000]],
])('after typing, %s makes the keys decide again', (_, steps) => {
  expect(decided([...'hello'.split(''), ...steps, 's'])).toEqual(['s']);
});

test('Escape takes back a key that is still held', () => {
  expect(decided(['a', 'escape'])).toEqual([]);
});
