import { expect, it } from 'vitest';
import { sh } from '../../e2e/support/episode.ts';
import { onlyLooks, roleOf } from './role.ts';

it.each(['./svc status search', './books customer list', './jobs list new', './svc stop api --dry-run'])(
  'takes an unfamiliar program to look: %s',
  (command) => expect(roleOf(sh(command))).toBe('looks'),
);

it.each([
  './svc stop search',
  './svc pause search',
  './shop list add milk',
  './app logs rotate',
  './lint check --fix',
])('takes one to act although it holds a looking word: %s', (command) =>
  expect(roleOf(sh(command))).toBe('acts'),
);

it.each([
  'echo hi>out.txt',
  'echo "$(rm x)"',
  'cat a >>b',
  'ls; `touch x`',
  "sh -c 'ls && rm x'",
  'find . -exec rm {} +',
  'cat <<END\nhi\nEND\nrm x',
  `ls ${'a '.repeat(2000)}&& rm x`,
])('sees a change wherever the shell would make one: %#', (command) => {
  expect(roleOf(sh(command))).toBe('acts');
  expect(onlyLooks(sh(command))).toBe(false);
});

it.each(['echo "a > b"', "grep 'rm x' notes 2>/dev/null", 'echo "$(date)" 2>&1', 'python3 check_disk.py'])(
  'sees none in what only resembles one: %s',
  (command) => expect(roleOf(sh(command))).toBe('looks'),
);
