import { expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { draftsOf } from '../../../../e2e/support/mining.ts';
import type { Episode, Step } from '../../../../shared/episode.ts';

const UNRELATED = [
  'why is the build so slow',
  'are we ready for the demo',
  'wo ist der Vertrag',
  '今天有什么安排',
  'remind me where we left off',
];
const asked = (requests: string[], step: Step): Episode[] =>
  requests.map((request) => episode(request, [step]));
const phrasings = (episodes: Episode[]): string[][] =>
  draftsOf(episodes).map(({ file }) => file.when.requests.toSorted());

it.each([
  sh('ls', 'a b'),
  sh('git status', 'clean'),
  sh('date', 'Monday'),
  call('cronjob', { action: 'list' }),
])('finds no routine in unrelated requests that each led to $args', (step) => {
  expect(draftsOf(asked(UNRELATED, step))).toEqual([]);
  expect(draftsOf(asked([...UNRELATED, 'are we ready for the demo'], step))).toEqual([]);
});

it('finds none in unrelated questions that each name a file to read', () => {
  const read = (request: string, path: string): Episode =>
    episode(request, [call('read_file', { path }, { content: '1|x' })]);
  expect(
    draftsOf([
      read('summarise plan.md', 'plan.md'),
      read('is notes.txt rude', 'notes.txt'),
      read('who wrote poem.txt', 'poem.txt'),
    ]),
  ).toEqual([]);
});

it('keeps the requests that belong together, without those that took the same look by chance', () => {
  const own = ['anything uncommitted', 'anything uncommitted', 'is anything uncommitted', 'show the status'];
  expect(phrasings(asked([...UNRELATED, ...own], sh('git status', 'clean')))).toEqual([[...new Set(own)]]);
});

it('takes any wording of work that changes something', () => {
  const own = ['back up my files', 'make a safety copy', 'save everything'];
  expect(phrasings(asked(own, sh('./snapshot', 'ok')))).toEqual([own]);
});
