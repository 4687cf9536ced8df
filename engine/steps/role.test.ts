import { expect, it } from 'vitest';
import { sh } from '../../e2e/support/episode.ts';
import { roleOf } from './role.ts';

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
