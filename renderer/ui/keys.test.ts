import { expect, test } from 'vitest';
import { chordOf } from './keys.ts';

const PLAIN = { shiftKey: false, ctrlKey: false, metaKey: false, altKey: false };
const chord = (key: string, code: string, held: Partial<typeof PLAIN> = {}, mac = false): string | null =>
  chordOf({ key, code, ...PLAIN, ...held }, mac);

test('a letter counts wherever the layout puts it', () => {
  expect(chord('q', 'KeyA')).toBe('q');
  expect(chord('a', 'KeyQ')).toBe('a');
  expect(chord('z', 'KeyY', { ctrlKey: true })).toBe('mod+z');
});

test('a layout with no Latin letters goes by the key’s place', () => {
  expect(chord('о', 'KeyJ')).toBe('j');
  expect(chord('é', 'KeyA')).toBe('é');
});

test('Shift makes another chord of a letter, and Caps Lock does not', () => {
  expect(chord('R', 'KeyR', { shiftKey: true })).toBe('shift+r');
  expect(chord('R', 'KeyR')).toBe('r');
});

test('a sign is itself, whatever was held to type it', () => {
  expect(chord('/', 'Digit7', { shiftKey: true })).toBe('/');
  expect(chord('[', 'Digit8', { ctrlKey: true, altKey: true })).toBe('[');
  expect(chord('[', 'Digit5', { altKey: true, metaKey: true }, true)).toBe('mod+[');
});

test('the system’s chords are no shortcut', () => {
  expect(chord('a', 'KeyA', { altKey: true })).toBeNull();
  expect(chord('a', 'KeyA', { metaKey: true })).toBeNull();
  expect(chord('k', 'KeyK', { ctrlKey: true }, true)).toBeNull();
});
