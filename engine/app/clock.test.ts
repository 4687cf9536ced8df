import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { leap, OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { requestsShown } from '../../e2e/support/live.ts';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { ran, reply, user } from '../../e2e/support/state-writer.ts';
import { DAY_MS } from '../../shared/time.ts';
import { audit } from '../store/audit.ts';
import { searchAudit } from '../store/audit-search.ts';
import { backUpIfDue, listBackups } from '../store/backups.ts';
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

async function stagedUnderGuard() {
  const inbox = await testInbox();
  await inbox.api.inbox.switchGuard({ on: true });
  stage(inbox.home, 'a1', { action: 'patch', name: 'notes', old_string: 'Third.', new_string: 'Last.' });
  await inbox.waiting();
  const pass = async (hours: number) => {
    inbox.clock.now = new Date(inbox.clock.now.getTime() + hours * 3_600_000);
    return (await inbox.find('a1'))?.state;
  };
  return { ...inbox, pass };
}

test.each([[[2]], [[400, 0, 400, 0]], [[-3000, 0]], [[-2]]])(
  'a staged write has its full day, and no more, though the clock leaps to days %j',
  async (leaps) => {
    const { clock, find, pass } = await stagedUnderGuard();
    expect(await pass(10)).toBe('pending');
    for (const days of leaps) {
      leap(clock, daysOn(days));
      const expires_at = new Date(clock.now.getTime() + 14 * 3_600_000).toISOString();
      expect(await find('a1')).toMatchObject({ state: 'pending', expires_at });
    }
    expect([await pass(13), await pass(1)]).toEqual(['pending', 'expired']);
  },
);

test('a machine that starts with its clock ahead counts only the time for which it has run', async () => {
  const { clock, desk, pass } = await stagedUnderGuard();
  await pass(10);
  clock.now = daysOn(30);
  desk.uptime = () => (clock.now.getTime() - daysOn(30).getTime()) / 1000;
  expect([await pass(1), await pass(12), await pass(1)]).toEqual(['pending', 'pending', 'expired']);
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

test('a clock that is set far back costs no more daily backups than one more day would', async () => {
  const { desk, clock } = testDesk();
  for (const days of [0, 1, 2, 3, 4, -9000]) {
    clock.now = daysOn(days);
    audit(desk, OPERATOR, { action: 'note', subject: String(days), reason: '' });
    await backUpIfDue(desk, ['desk']);
  }
  expect(listBackups(desk.dir).length).toBeGreaterThanOrEqual(5);
});

test.each([
  ['leaps forward', [0, 400, 0, 400]],
  ['leaps again and again', [0, 400, 800, 1200]],
  ['was far behind when Hermes pruned them', [-9000, 0, 1]],
])('pruned episodes outlast a clock that %s', async (_, days) => {
  const { api, clock, hermes, read } = writtenHome();
  for (const id of ['a', 'b']) hermes.session(id, [user(`request ${id}`), reply('Done.')]);
  read();
  await api.episodes.setRetention({ keep_days: 1 });
  hermes.prune('a');
  for (const day of days) {
    leap(clock, daysOn(day));
    await api.app.refresh();
    expect(await api.episodes.summary()).toMatchObject({ episodes: 2, pruned: 1 });
  }
});

/** Two sessions, with a week's retention. `start` is a command run a few minutes after the machine is switched on. */
async function laptop() {
  const { api, clock, desk, hermes, read } = writtenHome();
  for (const id of ['a', 'b']) hermes.session(id, [user(`request ${id}`), reply('Done.')]);
  read();
  await api.episodes.setRetention({ keep_days: 7 });
  let starts = 0;
  const start = async (day: number): Promise<number> => {
    const seconds = 300 + 60 * (starts++ % 2);
    desk.uptime = () => seconds;
    clock.now = daysOn(day);
    await api.app.refresh();
    return (await api.episodes.summary()).episodes;
  };
  return { hermes, start };
}

test.each([
  ['every day', 1, 9],
  ['once a month', 30, 60],
])(
  'pruned episodes go in time, and never early, on a laptop that is on for minutes %s',
  async (_, every, by) => {
    const { hermes, start } = await laptop();
    hermes.prune('a');
    let day = 0;
    while (day <= by && (await start(day)) === 2) day += every;
    expect(day).toBeGreaterThanOrEqual(7);
    expect(day).toBeLessThanOrEqual(by);
  },
);

test('neither time switched off before a pruning, nor a start with the clock ahead, ages an episode', async () => {
  const { hermes, start } = await laptop();
  hermes.prune('a');
  for (const day of [0, 1, 400, 2, 3]) expect(await start(day)).toBe(2);
  hermes.prune('b');
  for (const day of [60, 61, 62, 63]) await start(day);
  expect(await start(64)).toBe(1);
});

test('an episode that is found pruned while the clock is ahead still goes in time', async () => {
  const { hermes, start } = await laptop();
  hermes.prune('a');
  await start(0);
  hermes.prune('b');
  await start(400);
  for (let day = 1; day < 11; day++) await start(day);
  expect(await start(11)).toBe(0);
});
