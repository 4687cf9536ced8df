import { expect, test } from 'vitest';
import { call, episode, sh } from '../../e2e/support/episode.ts';
import type { Step } from '../../shared/episode.ts';
import { type Instructions, instructionsIn, partsIn } from './blame.ts';

const TEXTS = {
  ship: 'Run `shipit send`.',
  bill: 'Run `./invoice.py`.',
  tone: 'Be brief. Save as `note.md`.',
};
type Name = keyof typeof TEXTS;
const view = (name: Name) => call('skill_view', { name }, { success: true });
const ok = (command: string) => sh(command, 'done');
const bad = (command: string) => sh(command, 'error: no', 1);

test.each<[string, Instructions['via'], Name[], Step[], string]>([
  ['its own command failed', 'skill_view', ['ship'], [view('ship'), bad('shipit send')], 'answerable'],
  [
    'a step that it leaves out failed',
    'skill_view',
    ['ship'],
    [view('ship'), ok('shipit send'), bad('notify all')],
    'answerable',
  ],
  ['it was read, and other work done', 'skill_view', ['ship'], [view('ship'), bad('rsync a b:')], 'none'],
  ['it was read after the error', 'skill_view', ['tone'], [bad('rsync a b:'), view('tone')], 'none'],
  ['it was asked for, and ignored', 'slash', ['ship'], [bad('rsync a b:')], 'answerable'],
  ['it names no command', 'skill_view', ['tone'], [view('tone'), bad('rsync a b:')], 'answerable'],
  ['nothing was run', 'skill_view', ['ship'], [view('ship')], 'answerable'],
  [
    "another's command failed",
    'cron',
    ['ship', 'bill', 'tone'],
    [ok('shipit send'), bad('python3 invoice.py')],
    'elsewhere answerable elsewhere',
  ],
  [
    'only another was followed',
    'cron',
    ['ship', 'bill', 'tone'],
    [ok('shipit send')],
    'answerable none answerable',
  ],
])("a skill's part in a failure where %s", (_, via, names, steps, parts) => {
  const skills = names.map((name) => ({ name, via, ...instructionsIn(TEXTS[name]) }));
  expect(partsIn(episode('do it', steps), 'failure', skills).join(' ')).toBe(parts);
});
