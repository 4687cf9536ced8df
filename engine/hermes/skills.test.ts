import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSkill } from './skills.ts';

const withFields = (fields: string): string => `---\nname: a\n${fields}\n---\nBody\n`;

test.each([
  ['a number for a version', 'description: d\nversion: 1.10', { version: '1.10' }],
  [
    'a date for a value',
    'description: d\ncreated: 2026-01-02\nversion: 2026-01-02',
    { version: '2026-01-02' },
  ],
  ['a block description', 'description: >\n  Two\n  lines', { description: 'Two lines' }],
  [
    'tags in both places',
    'description: d\ntags: x, y\nmetadata:\n  hermes:\n    tags: [z, x]',
    { tags: ['z', 'x', 'y'] },
  ],
  [
    "another agent's metadata",
    'description: d\nmetadata: {"openclaw": {"emoji": "🦞"}}\ntriggers: [go]',
    { frontmatter: { triggers: ['go'] } },
  ],
  ['a key given twice', 'description: first\ndescription: last', { description: 'last' }],
])('%s is read', (_, fields, wanted) => {
  expect(parseSkill(withFields(fields))).toMatchObject({
    name: 'a',
    body: 'Body\n',
    problem: null,
    ...wanted,
  });
});

test('a byte-order mark and Windows line ends change nothing', () => {
  const text = withFields('description: d');
  expect(parseSkill(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(parseSkill(text));
});

const aliases = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`).join(
  '\n',
);

test.each([
  ['# Only a heading', 'no frontmatter'],
  ['---\nname: a\n', 'never closed'],
  ['---\n---\nBody', 'no name and no description'],
  ['---\n- a list\n---\n', 'key: value'],
  [withFields(`k0: &k0 x\n${aliases}`), 'alias count'],
  [withFields('loop: &loop [*loop]'), 'circular'],
  [withFields(`deep: ${'['.repeat(20_000)}`), 'not valid YAML'],
  [withFields(`long: ${'x'.repeat(300_000)}`), 'longer than'],
])('a broken file says why (%#)', (text, cause) => {
  expect(parseSkill(text).problem).toContain(cause);
});

test('broken YAML still gives the name and description that Hermes would take', () => {
  expect(parseSkill(withFields('description: Use when: it rains'))).toMatchObject({
    name: 'a',
    description: 'Use when: it rains',
  });
});

test('no text makes it throw, or gives what cannot be stored', () => {
  const piece = fc.constantFrom(
    '\n',
    '---',
    'name',
    ': ',
    '  ',
    '- ',
    '&a ',
    '*a',
    '<<',
    '[',
    '{',
    '}',
    '"',
    '|',
    '!!set ',
    '!!binary ',
    '? ',
    '1',
    '\0',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const skill = parseSkill(`---\n${pieces.join('')}\n---\n`);
      expect(JSON.parse(JSON.stringify(skill))).toEqual(skill);
    }),
    { numRuns: 500 },
  );
});
