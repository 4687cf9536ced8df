import { expect, it } from 'vitest';
import { call, episode, sh } from '../../../../e2e/support/episode.ts';
import { cronRun, served } from '../../../../e2e/support/mining.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { draftFromOne } from './from-one.ts';

const draft = (from: Episode) => draftFromOne(from, { person: 'owner' });

it('gives a follow-up a phrasing that stands alone, and never fires on the follow-up itself', () => {
  const made = draft(episode('same for Bo', [sh('bin/access grant Bo vault', 'granted')], { position: 2 }));
  expect(served([made], 'access grant Cy vault')).toEqual(['bin/access grant Cy vault']);
  expect(served([made], 'same for Cy')).toBeNull();
  expect(made.notes[0]).toContain('made from the step');
});

it('has the request give what the model made up', () => {
  const made = draft(episode('commit my work', [sh('git commit -m "Fix the login form"', 'done')]));
  expect(served([made], 'git commit "Add a footer"')).toEqual(['git commit -m "Add a footer"']);
  expect(served([made], 'commit my work')).toBeNull();
});

it('holds nothing of a request with a secret in it', () => {
  const made = draft(
    episode('restart worker, key [masked]', [sh('bin/svc restart worker')], { request_exact: false }),
  );
  expect(JSON.stringify(made.file)).not.toContain('masked');
});

it('keeps a look whose failure was the answer, and lets the model word it', () => {
  const { file } = draft(episode('is there a lock file?', [sh('ls app.lock', 'No such file', 2)]));
  expect(file).toMatchObject({ steps: [{ expect: { exit_code: 2 } }], answer: 'model' });
});

it.each<[string, Episode]>([
  ['no tool call', episode('hello')],
  ['a failed act', episode('ship it', [sh('./ship', 'no', 1)])],
  ['a masked step', episode('log in', [{ ...sh('./login [masked]'), exact: false }])],
  ['a delegation', episode('count rows', [call('delegate_task', { goal: 'Count' })])],
  ['a job that begins with the model’s own words', cronRun(1, [sh('./post "All is well today"')])],
])('refuses %s', (_, from) => {
  expect(() => draft(from)).toThrow(/nothing to repeat|made up/);
});

it('suggests a first argument that the request names as a thing, and keeps a subcommand', () => {
  const named = draft(episode('top 5 errors for worker', [sh('bin/errors worker --top 5', 'none')]));
  expect(served([named], 'top 3 errors for billing')).toEqual(['bin/errors billing --top 3']);
  const action = draft(episode('reconcile the last 5 days', [sh('bin/books reconcile --days 5', 'done')]));
  expect(action.suggestions.map(({ value }) => value)).toEqual(['5']);
});
