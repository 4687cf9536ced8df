import { expect, test } from 'vitest';
import { learnCapture, takes } from './captures.ts';

/** Ten outputs that each name a ticket among other numbers. */
function samples(lead: (n: number) => string) {
  return Array.from({ length: 10 }, (_, n) => ({
    value: `${4100 + n}`,
    output: `queue 7\n${'x'.repeat(n)} 12 ${lead(n)} ${4100 + n} (${n + 20})\n3 waiting`,
  }));
}

function takenOf(all: ReturnType<typeof samples>) {
  const capture = learnCapture(all);
  return capture && all.filter((sample) => takes(capture, sample)).length;
}

test('a value is found by the words before it, however they are spaced', () => {
  expect(takenOf(samples((n) => `opened${' '.repeat(n + 1)}ticket`))).toBe(10);
});

test('words that four outputs in five have are enough', () => {
  expect(takenOf(samples((n) => (n < 8 ? 'ticket' : 'case')))).toBe(8);
});

test('words that fewer have teach nothing', () => {
  expect(takenOf(samples((n) => (n < 7 ? 'ticket' : 'case')))).toBeNull();
});
