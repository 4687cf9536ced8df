import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { requestsShown } from '../../e2e/support/live.ts';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { DAY_MS } from '../../shared/time.ts';
import { audit } from '../store/audit.ts';
import { searchAudit } from '../store/audit-search.ts';
import { backUpIfDue } from '../store/backups.ts';
import { openDesk } from '../store/desk.ts';
import { restoreDesk } from './restore.ts';

const daysOn = (days: number): Date => new Date(NOW.getTime() + days * DAY_MS);

test('turns and edits keep their order, and none is missed, however the clock jumps', async () => {
  const { api, clock, hermes, home } = writtenHome();
  const jumps = [0, 400, -3000, 1, 0.5];
  for (const [step, days] of jumps.entries()) {
    clock.now = daysOn(days);
    hermes.clock = clock.now.getTime() / 1000 - 60;
    hermes.session(`s${step}`, [user(`request ${step}`), ...ran('date'), reply('Done.')]);
    putFile(home, 'skills/notes/SKILL.md', skillText('notes', `Edit ${step}.`));
    expect(await api.app.refresh()).toEqual({ problems: [] });
    expect(await requestsShown(api)).toHaveLength(step + 1);
  }
  await api.versions.rollback({ subject: 'notes', reason: 'One back' });
  const { versions } = await api.versions.history({ subject: 'notes' });
  expect(versions.map(({ version }) => version)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(versions[5]?.snapshot).toBe(versions[3]?.snapshot);
  expect(await api.versions.verifyAudit()).toMatchObject({ ok: true });
});

test('a turn that a night’s sleep cut in two is one episode, and no failure', async () => {
  const { api, clock, hermes, read } = writtenHome();
  const [call, result] = ran('bin/backup');
  hermes.clock = NOW.getTime() / 1000 - 10;
  hermes.session('s', [user('back up'), call ?? {}]);
  const [begun] = read();
  clock.now = daysOn(0.4);
  await api.app.refresh();
  hermes.clock = clock.now.getTime() / 1000 - 10;
  hermes.append('s', [result ?? {}, reply('Backed up.')]);
  await api.app.refresh();
  expect([begun?.ending, read()]).toMatchObject(['running', [{ id: begun?.id, ending: 'replied' }]]);
  expect((await api.outcomes.list({})).episodes).toMatchObject([{ outcome: 'success' }]);
});

test('a staged write that expires when the clock leaps can be reopened and approved once it is set right', async () => {
  const { api, clock, home, waiting, find, read } = await testInbox();
  await api.inbox.switchGuard({ on: true });
  stage(home, 'a1', { action: 'patch', name: 'notes', old_string: 'Third.', new_string: 'Last.' });
  await waiting();
  clock.now = daysOn(400);
  expect(await find('a1')).toMatchObject({ state: 'expired' });
  clock.now = NOW;
  await api.inbox.reopen({ id: 'a1' });
  await api.inbox.approve({ id: 'a1' });
  expect(read('skills/notes/SKILL.md')).toContain('Last.');
});

test('edits are not taken for one mass change because the clock was set back between them', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const { clock, home, waiting } = await testInbox(
    Object.fromEntries(names.map((name) => [name, skillText(name)])),
  );
  for (const [step, name] of names.entries()) {
    clock.now = daysOn(-step);
    putFile(home, `skills/${name}/SKILL.md`, skillText(name, 'Edited.'));
    expect(await waiting()).toHaveLength(step + 1);
  }
});

test('a restore takes the backup that was made last, though earlier ones are dated in the future', async () => {
  const { desk, clock } = testDesk();
  for (const days of [400, 401, 402, 0, 0.1]) {
    clock.now = daysOn(days);
    audit(desk, OPERATOR, { action: 'note', subject: String(days), reason: '' });
    await backUpIfDue(desk, ['desk']);
  }
  desk.store.close();
  writeFileSync(join(desk.dir, 'desk.db'), 'x'.repeat(9999));
  restoreDesk(desk, OPERATOR, {});
  const restored = openDesk(desk.dataDir, desk.home);
  onTestFinished(() => restored.store.close());
  expect(searchAudit(restored, { action: 'note' })).toHaveLength(5);
});

test.each([
  ['leaps forward', [0, 400, 0, 400]],
  ['was far behind when Hermes pruned them', [-9000, 0, 1]],
])('pruned episodes outlast a clock that %s', async (_, days) => {
  const { api, clock, hermes, read } = writtenHome();
  for (const id of ['a', 'b']) hermes.session(id, [user(`request ${id}`), reply('Done.')]);
  read();
  await api.episodes.setRetention({ keep_days: 7 });
  hermes.prune('a');
  for (const day of days) {
    clock.now = daysOn(day);
    await api.app.refresh();
    expect(await api.episodes.summary()).toMatchObject({ episodes: 2, pruned: 1 });
  }
});
