import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { testDesk } from '../../e2e/support/desk.ts';
import { put } from '../../e2e/support/files.ts';
import { editConfig, readConfig } from './config.ts';

const APPROVAL = ['skills', 'write_approval'];

test.each([
  [
    'skills:\n    write_approval: no   # ask\n\n# end\n',
    'skills:\n    write_approval: true   # ask\n\n# end\n',
  ],
  [
    'skills:\n    a:\n    - x  # why\n\n# Web\nweb: 1\n',
    'skills:\n    a:\n    - x  # why\n    write_approval: true\n\n# Web\nweb: 1\n',
  ],
  ['# top\nmodel:   "x"', '# top\nmodel:   "x"\nskills:\n  write_approval: true\n'],
  [
    'skills: # none yet\n  # a: 1\nweb: 1\n',
    'skills: # none yet\n  write_approval: true\n  # a: 1\nweb: 1\n',
  ],
  ['skills: {}  # empty\nweb: 1\n', 'skills: # empty\n  write_approval: true\nweb: 1\n'],
  ['\uFEFFskills:\r\n  a: 1\r\n', '\uFEFFskills:\r\n  a: 1\r\n  write_approval: true\r\n'],
  ['a: 1\r\nskills:\n  write_approval: false\n', 'a: 1\r\nskills:\n  write_approval: true\n'],
  ['# old Mac\rskills:\r  a: 1\r', '# old Mac\rskills:\r  a: 1\r  write_approval: true\r'],
  ['# only a comment\n', '# only a comment\nskills:\n  write_approval: true\n'],
  ['', 'skills:\n  write_approval: true\n'],
])('an edit keeps the rest of %j', (before, after) => {
  expect(editConfig(before, APPROVAL, true)).toBe(after);
});

test('a list that changes keeps the comments of the items that stay', () => {
  const before = 'plugins:\n  enabled:\n    # mine\n    - a  # first\n    - b\nweb: 1\n';
  const added = editConfig(before, ['plugins', 'enabled'], ['a', 'b', 'desk']);
  expect(added).toBe(before.replace('- b\n', '- b\n    - desk\n'));
  expect(editConfig(added, ['plugins', 'enabled'], ['a', 'b'])).toBe(before);
});

test('removing what was added gives the file back', () => {
  const before = 'skills:\n  a: 1 # one\nweb: 1\n';
  expect(editConfig(editConfig(before, APPROVAL, true), APPROVAL, undefined)).toBe(before);
});

test('an edit that would reach another setting through an alias is refused, as is a broken file', () => {
  expect(() => editConfig('skills: &s\n  write_approval: false\nmemory: *s\n', APPROVAL, true)).toThrow(
    'without changing other settings',
  );
  expect(() => editConfig('a:\n\tb: 1\n', APPROVAL, true)).toThrow(/config\.yaml is not valid YAML.*line 2/);
});

test('any edit sets that value and no other', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const leaf = fc.oneof(
    fc.boolean(),
    fc.constantFrom('on', 'x: y', 'two\nlines\n', null, 7),
    fc.array(fc.constantFrom('p', 'q', 'no')),
  );
  const config = fc.dictionary(key, fc.dictionary(key, leaf));
  fc.assert(
    fc.property(config, key, key, leaf, fc.boolean(), (values, outer, inner, value, indentSeq) => {
      const text = editConfig(stringify(values, { version: '1.1', indentSeq }), [outer, inner], value);
      expect(parse(text, { version: '1.1' })).toEqual({
        ...values,
        [outer]: { ...values[outer], [inner]: value },
      });
    }),
    { numRuns: 300 },
  );
});

test('"y" is text to Hermes, so it does not turn approval on', () => {
  const { home } = testDesk();
  put(home, 'config.yaml', 'skills:\n  write_approval: y\n  disabled: [n]\n');
  expect(readConfig(home)).toMatchObject({ writeApproval: false, disabledSkills: ['n'] });
  expect(editConfig('skills:\n  write_approval: y\n', APPROVAL, true)).toContain(': true');
});

test('settings are read as Hermes reads them', () => {
  const { home } = testDesk();
  expect(readConfig(home)).toMatchObject({ problem: null, writeApproval: false, terminalBackend: 'local' });
  put(home, 'config.yaml', 'skills:\n  write_approval: yes\n  disabled: one\nterminal: {backend: docker}\n');
  expect(readConfig(home)).toMatchObject({
    writeApproval: true,
    disabledSkills: ['one'],
    terminalBackend: 'docker',
  });
});
