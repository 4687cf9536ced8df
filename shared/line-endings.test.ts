import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainText, unseenChanges, withEndingsOf } from './line-endings.ts';

const saved = fc
  .tuple(fc.constantFrom('', '\uFEFF'), fc.array(fc.constantFrom('a', 'b', '\n', '\r\n', '\r')))
  .map(([mark, parts]) => mark + parts.join(''));

test('a text that is not edited keeps every byte', () => {
  fc.assert(fc.property(saved, (text) => withEndingsOf(text, plainText(text)) === text));
});

test('endings never change what an edit reads as', () => {
  fc.assert(
    fc.property(saved, saved.map(plainText), (text, edit) => plainText(withEndingsOf(text, edit)) === edit),
  );
});

test('a changed line keeps its ending, and a new one takes that of the line above', () => {
  expect(withEndingsOf('\uFEFFa\r\nb\nc\rd\r\ne', 'a\nnew\nb\nC\nd\ne!')).toBe(
    '\uFEFFa\r\nnew\r\nb\nC\rd\r\ne!',
  );
});

test('a change to endings or to the byte order mark is named, and no other', () => {
  expect(unseenChanges('a\r\nb\nc', 'A\r\nb\nc')).toEqual([]);
  expect(unseenChanges('\uFEFFa\r\nb\r\nc\n', 'a\nb\nc\n')).toEqual([
    'the ending (LF, CRLF or CR) of 2 lines',
    'the byte order mark',
  ]);
});
