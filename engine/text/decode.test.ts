import { expect, test } from 'vitest';
import { decode, exactText, textOrNull } from './decode.ts';

test.each(['\uFEFFé\r\nb\rc\n', '\uFEFF\uFEFF', '日本語 🙂', ''])(
  '%j encodes to the same bytes again',
  (text) => {
    const bytes = Buffer.from(text);
    expect(Buffer.from(exactText(bytes))).toEqual(bytes);
    expect(textOrNull(bytes)).toBe(text);
  },
);

test('text that is only read loses its byte order mark, and keeps its line endings', () => {
  expect(decode(Buffer.from('\uFEFFa\r\n'))).toBe('a\r\n');
});

test('another encoding is never guessed', () => {
  for (const bytes of [Buffer.from('café', 'latin1'), Buffer.from('\uFEFFcafe', 'utf16le')]) {
    expect(() => decode(bytes, { strict: true })).toThrow(/utf-8/);
    expect(decode(bytes)).toContain('\uFFFD');
    expect(textOrNull(bytes)).toBeNull();
  }
  expect(textOrNull(Buffer.from('cafe', 'utf16le'))).toBeNull();
});
