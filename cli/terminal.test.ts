import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printable, table } from './terminal.ts';

test('no text can drive the terminal, and JSON means the same afterwards', () => {
  const controls = fc.constantFrom('\x1b', '\x9b', '\x07', '\r', '\x7f', '\u202e', '[2J', '\\');
  fc.assert(
    fc.property(
      fc.string({ unit: fc.oneof(controls, fc.string({ unit: 'binary', maxLength: 2 })) }),
      (text) => {
        expect(printable(text).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
      },
    ),
  );
});

test('columns line up over wide characters, and a cell stays on one line', () => {
  const rows = [
    ['日本', 5],
    ['a\nlong text', null],
  ];
  const columns = [
    { title: 'name', cell: (row) => row[0], max: 6 },
    { title: 'uses', cell: (row) => row[1], align: 'right' as const },
  ];
  expect(table(rows, columns, '').split('\n')).toEqual(['NAME    USES', '日本       5', 'a lon…     -']);
});
