import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { placesHolding } from '../../e2e/support/desk-files.ts';
import { put, skillText } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { routedDesk, turnBegan } from '../../e2e/support/routing.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { conclude, getEvaluation } from '../evaluation/evaluations.ts';
import { evaluationFiguresOf } from '../evaluation/figures.ts';
import type { Work } from '../evaluation/tasks.ts';
import { backUpIfDue, listBackups } from '../store/backups.ts';
import { tryLock } from '../store/lock.ts';
import { findSubject } from '../versions/subjects.ts';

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
    expect(listBackups(desk.dir)).toHaveLength(2);
    expect(await api.versions.verifyAudit()).toMatchObject({ ok: true });
  },
);

test('an approved reflex is kept, and the operator is told so beforehand', async () => {
  const { api, id } = await bookings();
  const { subject } = await api.inbox.approve({ id });
  const kept = [`the reflex ${subject}, which you approved`];
  expect(await api.episodes.wouldForget({ session_id: 'private' })).toMatchObject({ proposals: 0, kept });
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ kept });
  expect(await api.routing.reflexes()).toMatchObject([{ name: subject, state: 'shadow' }]);
});

/** With a suite of two cases, the first of them made from the private episode. */
async function withSuite() {
  const made = await bookings();
  for (const { id } of made.read().slice(0, 2)) {
    const { path, text, base } = await made.api.evaluation.draftSuite({ skill: 'rooms', episode_id: id });
    await made.api.evaluation.saveSuite({ skill: 'rooms', path, text, base });
  }
  const folder = join(made.home, 'skills/rooms');
  return { ...made, folder, file: join(folder, 'evals/cases.yaml') };
}

async function takeOutFirstCase({ api, desk, file }: Awaited<ReturnType<typeof withSuite>>) {
  const suite = parseDocument(readFileSync(file, 'utf8'));
  suite.deleteIn(['cases', 0]);
  const { path, snapshot: base } = findSubject(desk, 'rooms/evals/cases.yaml');
  await api.evaluation.saveSuite({
    skill: 'rooms',
    path: posix.relative('skills/rooms', path),
    text: String(suite),
    base,
  });
}

test('the last backups stay while no new ones can be made, and the operator is told', async () => {
  const { api, desk } = await bookings();
  const before = listBackups(desk.dir);
  for (const file of ['desk', 'episodes'])
    mkdirSync(join(desk.dir, `backups/${file}.db.tmp/in the way`), { recursive: true });
  const { kept } = await api.episodes.forget({ session_id: 'private' });
  expect(kept).toEqual([expect.stringContaining('desk.db'), expect.stringContaining('episodes.db')]);
  expect(listBackups(desk.dir)).toEqual(before);
});

test('a deleted skill can still be brought back with its suite, and the operator is told beforehand', async () => {
  const { api, folder, file } = await withSuite();
  const text = readFileSync(file, 'utf8');
  rmSync(folder, { recursive: true });
  await api.app.refresh();
  const deletion = (await api.inbox.list({})).find(({ form }) => form === 'unreviewed');
  await api.inbox.approve({ id: deletion?.id ?? '' });
  const kept = [expect.stringContaining('the deleted suite skills/rooms/evals/cases.yaml')];
  expect(await api.episodes.wouldForget({ session_id: 'private' })).toMatchObject({ kept });
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ kept });
  await api.versions.rollback({ subject: 'rooms', reason: 'Wanted after all' });
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test('a skill that once held a copy of the suite can still be rolled back to then', async () => {
  const { api, folder, file } = await withSuite();
  const copy = join(folder, 'references/cases.yaml');
  cpSync(file, copy);
  await api.app.refresh();
  rmSync(copy);
  await api.episodes.forget({ session_id: 'private' });
  await api.versions.rollback({ subject: 'rooms', reason: 'Back' });
  expect(readFileSync(copy, 'utf8')).toContain('Birch');
});

test.each(['still in', 'since taken out of'])(
  'an evaluation that ran a case %s the suite is erased, and other evaluations stay',
  async (where) => {
    const made = await withSuite();
    const { api, desk, data } = made;
    const evaluated = (room: string): string => {
      const name = `book the room ${room}`;
      const run = {
        verdict: 'passed' as const,
        reasons: [],
        steps: [],
        reply: `Booked ${room}.`,
        tokens: 1,
        duration_ms: 1,
      };
      const current = { ...evaluationFiguresOf([run]), runs: [run] };
      const flags = { fixed_rule: false, model_graded: false, held_back: false };
      return conclude(
        { desk, model: 'm', task: { id: 'job' } } as Work,
        { skill: 'rooms', proposal_id: null, hash: '', suite_hash: '' },
        [{ name, request: name, ...flags, change: 'same', current, proposed: null }],
      ).id;
    };
    const [quoting, other] = [evaluated('Xylophone'), evaluated('Birch')];
    if (where !== 'still in') await takeOutFirstCase(made);
    await api.episodes.forget({ session_id: 'private' });
    expect(() => getEvaluation(desk, quoting)).toThrow('no evaluation');
    expect(getEvaluation(desk, other).verdict).toBe('passed');
    expect(placesHolding(data, WORD)).toEqual([]);
  },
);

test('what a test case quotes is not forgotten while an evaluation runs, which would store it again', async () => {
  const { api, desk, data } = await withSuite();
  const release = tryLock(join(desk.dir, 'job.lock'));
  await expect(api.episodes.forget({ session_id: 'private' })).rejects.toThrow('Nothing was forgotten');
  release?.();
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ episodes: 1, test_cases: 1 });
  expect(placesHolding(data, WORD)).toEqual([]);
});

test('nor is it once the case has left the suite, since the evaluation may have begun before that', async () => {
  const made = await withSuite();
  const { api, desk, data } = made;
  const release = tryLock(join(desk.dir, 'job.lock'));
  await takeOutFirstCase(made);
  await expect(api.episodes.forget({ session_id: 'private' })).rejects.toThrow('Nothing was forgotten');
  expect(await api.episodes.forget({ session_id: 's4' })).toMatchObject({ episodes: 1 });
  release?.();
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ episodes: 1 });
  expect(placesHolding(data, WORD)).toEqual([]);
});

test('a test case made from it leaves its suite and the suite’s past versions, and the other cases stay', async () => {
  const { api, data, home } = await withSuite();
  expect(await api.episodes.forget({ session_id: 'private' })).toMatchObject({ test_cases: 1, kept: [] });
  const suite = readFileSync(join(home, 'skills/rooms/evals/cases.yaml'), 'utf8');
  expect(suite).toMatch(/^# Drafted from history[^]*book the room Birch/);
  expect([WORD.test(suite), placesHolding(data, WORD)]).toEqual([false, []]);
  await expect(api.versions.rollback({ subject: 'rooms/evals/cases.yaml', reason: 'Back' })).rejects.toThrow(
    'its text was erased',
  );
  expect(await api.app.refresh()).toEqual({ problems: [] });
});

test('a turn takes its own sub-agent’s work with it, as the operator is told, and not that of a turn with the same goal', async () => {
  const { api, hermes, read } = writtenHome();
  hermes.session('parent', []);
  const goal = 'Count the rows';
  for (const turn of ['first', 'second', 'third']) {
    hermes.append('parent', [user(turn)]);
    hermes.session(`of ${turn}`, [user(goal), reply('Ten.')], {
      source: 'subagent',
      parent_session_id: 'parent',
    });
    hermes.append('parent', [...tool('delegate_task', { goal }, { results: [] }), reply('Ten.')]);
  }
  const ids = read().flatMap(({ id, request }) => (request === 'second' ? id : []));
  expect(await api.episodes.wouldForget({ ids })).toMatchObject({ episodes: 2 });
  expect(await api.episodes.forget({ ids })).toMatchObject({ episodes: 2 });
  const left = read().filter(({ kind }) => kind === 'subagent');
  expect(left.map(({ session_id }) => session_id).sort()).toEqual(['of first', 'of third']);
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
