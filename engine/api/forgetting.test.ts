import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placesHolding } from '../../e2e/support/desk-files.ts';
import { put, skillText } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { routedDesk, turnBegan } from '../../e2e/support/routing.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { backUpIfDue, listBackups } from '../store/backups.ts';

const WORD = /ylophone/i;

/** Five bookings, each by the skill `rooms`. The one in the session `private` names the word to be forgotten. */
async function bookings() {
  const made = writtenHome();
  const { api, desk, hermes, home, work, read } = made;
  put(home, 'skills/rooms/SKILL.md', skillText('rooms'));
  for (const [at, room] of ['Xylophone', 'Birch', 'Cobalt', 'Dune', 'Elm'].entries()) {
    const rows = [
      user(`book the room ${room}`),
      ...tool('skill_view', { name: 'rooms' }, { success: true, name: 'rooms', content: skillText('rooms') }),
      ...ran(`bin/book ${room}`, `booked ${room}`),
      reply(`Booked ${room}.`),
    ];
    hermes.session(at === 0 ? 'private' : `s${at}`, rows, { cwd: work });
  }
  await api.app.refresh();
  await api.episodes.completeSearch();
  await backUpIfDue(desk);
  const [candidate] = await api.candidates.list();
  expect(candidate?.yaml).toMatch(WORD);
  return { ...made, id: candidate?.id ?? '', episode_id: read()[0]?.id ?? '' };
}

test.each(['unopened', 'opened', 'rejected'])(
  'a candidate that is %s is drafted again without the forgotten episode, which no file then holds',
  async (how) => {
    const { api, desk, data, id, episode_id } = await bookings();
    if (how !== 'unopened') await api.inbox.review({ id });
    if (how === 'rejected') await api.inbox.reject({ id, reason: 'Not now' });
    const byHand = await api.candidates.make({ episode_id });
    expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({
      episodes: 1,
      proposals: 2,
      kept: [],
    });
    expect(placesHolding(data, WORD)).toEqual([]);
    const { files, proposal } = await api.inbox.diff({ id });
    expect([proposal.state, files[0]?.after]).toEqual([
      how === 'rejected' ? 'rejected' : 'pending',
      expect.stringContaining('Birch'),
    ]);
    await expect(api.inbox.diff({ id: byHand.id })).rejects.toThrow('no proposal');
    expect(listBackups(desk.dir)).toMatchObject([{ part: 'desk' }]);
    expect(await api.versions.verifyAudit()).toMatchObject({ ok: true });
  },
);

test('a reflex that she approved is kept, and she is told so beforehand', async () => {
  const { api, id } = await bookings();
  const { subject } = await api.inbox.approve({ id });
  const kept = [`the reflex ${subject}, which you approved`];
  expect(await api.episodes.wouldForget({ session_id: 'private' })).toMatchObject({ proposals: 0, kept });
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ kept });
  expect(await api.routing.reflexes()).toMatchObject([{ name: subject, state: 'shadow' }]);
});

test('a test case made from it leaves its suite and the suite’s past versions, and the other cases stay', async () => {
  const { api, data, home, read } = await bookings();
  for (const { id } of read().slice(0, 2)) {
    const { path, text, base } = await api.evaluation.draftSuite({ skill: 'rooms', episode_id: id });
    await api.evaluation.saveSuite({ skill: 'rooms', path, text, base });
  }
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ test_cases: 1, kept: [] });
  const suite = readFileSync(join(home, 'skills/rooms/evals/cases.yaml'), 'utf8');
  expect(suite).toMatch(/^# Drafted from history[^]*book the room Birch/);
  expect([WORD.test(suite), placesHolding(data, WORD)]).toEqual([false, []]);
  await expect(api.versions.rollback({ subject: 'rooms/evals/cases.yaml', reason: 'Back' })).rejects.toThrow(
    'its text was erased',
  );
  expect(await api.app.refresh()).toEqual({ problems: [] });
});

test('its run, the report that it was wrong, and a turn that Hermes never saved all lose their words', async () => {
  const { api, desk, data, work, goLive, send, turn } = routedDesk(writtenHome());
  await goLive();
  const { decision } = await turn('log time for Xylophone');
  await api.routing.reportWrong({ id: decision.id, reason: 'Wrong client' });
  await send(turnBegan('unsaved', 'tune the xylophone', work));
  await backUpIfDue(desk);
  await api.episodes.forget({ session_id: decision.session_id });
  await api.episodes.forget({ session_id: 'session-unsaved' });
  expect(placesHolding(data, WORD)).toEqual([]);
  expect(await api.routing.why({ id: decision.id })).toMatchObject({
    route: 'REFLEX',
    run: { outcome: 'failure' },
  });
});
