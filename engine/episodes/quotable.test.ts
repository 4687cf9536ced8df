import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT, OPERATOR, testDesk } from '../../e2e/support/desk.ts';
import { releasedDesk } from '../../e2e/support/released-desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, StateWriter, user } from '../../e2e/support/state-writer.ts';
import { directClient } from '../api/client.ts';
import { storedRecord } from '../confidence/summaries.ts';
import { usesToShow } from '../evaluation/improve/improve.ts';
import { planOpinion } from '../evaluation/opinion.ts';
import { approvedCases, saveSuite } from '../evaluation/suites/approved.ts';
import { draftSuite } from '../evaluation/suites/draft.ts';
import { draftingSampleOf } from '../reflexes/learn/drafting/sample.ts';
import { listNotOffered } from '../reflexes/learn/mining/candidates.ts';
import { Database } from '../sqlite.ts';
import { findSubject } from '../versions/subjects.ts';
import { getEpisodes, sessionEpisodes } from './episodes.ts';
import { quotable } from './quotable.ts';

async function indexedDesk() {
  const { home, open } = releasedDesk('secrets');
  const desk = open();
  const api = directClient(desk, OPERATOR);
  await api.app.refresh();
  const deleteInHermes = (id: string): void => {
    const db = new Database(join(home, 'state.db'));
    db.exec(`DELETE FROM messages WHERE session_id = '${id}'; DELETE FROM sessions WHERE id = '${id}'`);
    db.close();
  };
  return { home, desk, api, deleteInHermes };
}

test('a deleted session is quoted nowhere, even before the desk has noticed', async () => {
  const { desk, api, deleteInHermes } = await indexedDesk();
  const skill = findSubject(desk, 'demo');
  const ids = sessionEpisodes(desk, 's7').map(({ id }) => id);
  const hint = async () =>
    JSON.stringify(await api.routing.route({ requests: [{ text: 'list the files' }], what_if: true }));
  expect(await hint()).toContain('reflex_desk_hint');
  saveSuite(desk, OPERATOR, skill, draftSuite(desk, skill, ids[0]));
  expect(approvedCases(desk, skill)).toHaveLength(1);

  deleteInHermes('s7');
  expect(() => approvedCases(desk, skill)).toThrow('gone from Hermes, in "list the files"');
  expect(() => draftSuite(desk, skill, ids[0])).toThrow('gone from Hermes');
  expect(() => planOpinion(desk, { kind: 'opinion', ids, limit: 5 })).toThrow('still in Hermes');
  expect(await hint()).not.toContain('reflex_desk_hint');
});

test('nothing is quoted while there is no telling what Hermes still has', async () => {
  const { desk, home } = await indexedDesk();
  const episodes = ['s5', 's7'].flatMap((id) => sessionEpisodes(desk, id));
  expect(quotable(desk, episodes).map(({ session_id }) => session_id)).toEqual(['s7', 's7']);
  rmSync(join(home, 'state.db'));
  expect(quotable(desk, episodes)).toEqual([]);
});

test('the operator takes gone cases out of a suite in one step, and never for want of a database', async () => {
  const { desk, api, home, deleteInHermes } = await indexedDesk();
  const skill = findSubject(desk, 'demo');
  const draft = draftSuite(desk, skill, sessionEpisodes(desk, 's7')[0]?.id);
  const own = '  - { name: mine, request: say hello, expect: { max_errors: 0 } } # kept\n';
  saveSuite(desk, OPERATOR, skill, { ...draft, text: draft.text + own });
  const input = { skill: 'demo' };

  renameSync(join(home, 'state.db'), join(home, 'away.db'));
  await expect(api.evaluation.removeGoneCases(input)).rejects.toThrow('state.db');
  expect(() => approvedCases(desk, skill)).toThrow('state.db');
  renameSync(join(home, 'away.db'), join(home, 'state.db'));
  expect(await api.evaluation.removeGoneCases(input)).toEqual([]);

  deleteInHermes('s7');
  expect(() => approvedCases(desk, skill)).toThrow('Remove those cases');
  await expect(directClient(desk, AGENT).evaluation.removeGoneCases(input)).rejects.toThrow();
  expect(await api.evaluation.goneCases(input)).toEqual(['list the files']);
  expect(await api.evaluation.removeGoneCases(input)).toEqual(['list the files']);
  expect(approvedCases(desk, skill).map(({ name }) => name)).toEqual(['mine']);
  expect((await api.evaluation.suites(input))[0]?.text).toContain('# kept');
});

test('Improve is shown nothing of a pruned session', async () => {
  const { desk, api, home } = testDesk('v0.19.0');
  await api.app.refresh();
  const prune = (episodes: { session_id: string }[]): void => {
    const hermes = new StateWriter(home);
    hermes.db.pragma('foreign_keys = OFF');
    for (const { session_id } of episodes) hermes.prune(session_id);
    hermes.db.close();
  };

  const [mode] = storedRecord(desk, { kind: 'skill', name: 'deploy-site' }).detail.modes;
  const before = usesToShow(desk, 'deploy-site');
  expect([before.failed.length > 0, before.succeeded.length > 0]).toEqual([true, true]);
  expect(usesToShow(desk, 'deploy-site', mode).focus).toBe(mode?.summary);

  prune([...before.failed, ...before.succeeded, ...getEpisodes(desk, mode?.recovered_episodes ?? [])]);
  expect(usesToShow(desk, 'deploy-site').failed).toEqual([]);
  expect(usesToShow(desk, 'deploy-site', mode)).toEqual({ focus: mode?.name, failed: [], succeeded: [] });
});

test('a reflex is drafted from no pruned session', async () => {
  const { desk, api, hermes } = writtenHome();
  for (const letter of 'abcdefghijkl')
    hermes.session(letter, [
      user('make a marker'),
      ...ran(`touch marker-${letter}${letter}7`, ''),
      reply('Done.'),
      user('thanks'),
      reply('Any time.'),
    ]);
  await api.app.refresh();
  const episode = listNotOffered(desk)[0]?.episodes[0] ?? '';
  const shown = () => draftingSampleOf(desk, episode).shown.map(({ session_id }) => session_id);
  const [gone = ''] = shown();
  hermes.prune(gone);
  expect(shown()).toHaveLength(6);
  expect(shown()).not.toContain(gone);
});
