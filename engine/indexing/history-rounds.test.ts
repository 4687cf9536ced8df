import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put, skillText } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { reply, tool, user } from '../../e2e/support/state-writer.ts';
import { waitingItems } from '../review/items.ts';
import { indexHome, type Watching } from './scheduler.ts';

const ONLY_HISTORY: Watching = {
  beginRound: () => ({ files: false }),
  historyChanged: () => false,
  announce: () => {},
};

test('an unreviewed change names its origin as soon as the turn that made it is read', async () => {
  const { desk, home, hermes, clock } = writtenHome();
  put(home, 'skills/a/SKILL.md', skillText('a'));
  await indexHome(desk);
  clock.now = new Date(clock.now.getTime() + 600_000);
  put(home, 'skills/a/SKILL.md', skillText('a', 'Changed.'));
  utimesSync(join(home, 'skills/a/SKILL.md'), clock.now, clock.now);
  await indexHome(desk);
  expect(waitingItems(desk)).toMatchObject([{ form: 'unreviewed', origin: 'disk' }]);

  hermes.clock = clock.now.getTime() / 1000 - 5;
  const patched = tool('skill_manage', { action: 'patch', name: 'a' }, { success: true });
  hermes.session('s1', [user('fix the skill'), ...patched, reply('Fixed.')]);
  await indexHome(desk, () => {}, ONLY_HISTORY);

  expect(waitingItems(desk)).toMatchObject([{ form: 'unreviewed', origin: 'episode' }]);
});
