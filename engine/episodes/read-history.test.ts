import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { readEpisodes, WHOLE_PASS, writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { noticeChanges } from './changes.ts';
import { delegatedEpisodes, changedEpisodes, latestRevision } from './episodes.ts';
import { notePreloads, noteTurnTokens } from './plugin-notes.ts';
import { nextUnread } from './queue.ts';
import { readHistory, sweepHistory } from './read-history.ts';
import { skillTextHash, skillTexts } from './skill-texts.ts';

const turn = (text: string, command = 'date') => [user(text), ...ran(command), reply('Done.')];
const view = (name: string, fields: object) =>
  tool('skill_view', { name }, { success: true, name, ...fields });

test('a first reading takes the newest sessions first, and goes on where it stopped', () => {
  const { desk, hermes, read } = writtenHome('v0.10.0');
  hermes.db.transaction(() => {
    for (let i = 0; i < 1100; i++) hermes.session(`s${i}`, [user(`request ${i}`), reply('Done.')]);
  })();
  expect(readHistory(desk, { ...WHOLE_PASS, shouldYield: () => true }).more).toBe(true);
  expect(changedEpisodes(desk, { after: 0, through: 1 })[0]?.request).toBe('request 1099');
  expect(latestRevision(desk)).toBeLessThan(1100);
  expect(read()).toHaveLength(1100);
  expect(latestRevision(desk)).toBe(1100);
});

test('in a large home, what Hermes prunes from old sessions is found by the background sweep', async () => {
  const { desk, api, clock, hermes, read } = writtenHome('v0.10.0');
  hermes.db.transaction(() => {
    for (let i = 0; i < 1100; i++) hermes.session(`s${i}`, [user(`request ${i}`)]);
  })();
  read();
  hermes.prune('s3');
  clock.now = new Date(clock.now.getTime() + 3_600_000);
  sweepHistory(desk, WHOLE_PASS);
  expect(await api.episodes.summary()).toMatchObject({ episodes: 1100, pruned: 1 });
});

test('with nothing new nothing is written, and a vacuum or a replaced file changes no episode', () => {
  const { desk, home, hermes, read } = writtenHome();
  hermes.session('s', turn('one'));
  read();
  const stamp = desk.store.stamp();
  read();
  expect(desk.store.stamp()).toBe(stamp);
  hermes.db.prepare('VACUUM INTO ?').run(join(home, 'new.db'));
  hermes.db.close();
  renameSync(join(home, 'new.db'), join(home, 'state.db'));
  read();
  expect(latestRevision(desk)).toBe(1);
});

test('another database in its place adds its episodes to those kept', () => {
  const { desk, home } = testDesk('v0.19.0');
  const other = testDesk('v0.20.0');
  const total = readEpisodes(desk).length + readEpisodes(other.desk).length;
  renameSync(join(other.home, 'state.db'), join(home, 'state.db'));
  expect(readEpisodes(desk)).toHaveLength(total);
});

test('a one-shot command is a turn on the command line', () => {
  const { hermes, read } = writtenHome();
  hermes.session('s', turn('one'));
  hermes.db.exec("UPDATE sessions SET source = 'oneshot'");
  expect(read()).toMatchObject([{ platform: 'cli' }]);
});

test('a turn is running until it is answered, or silent for half an hour', () => {
  const { clock, hermes, read } = writtenHome();
  hermes.clock = clock.now.getTime() / 1000 - 60;
  hermes.session('a', [user('one')]);
  hermes.session('b', [user('two'), ...ran('date')]);
  const before = read();
  expect(before.map((episode) => episode.ending)).toEqual(['running', 'running']);
  hermes.append('a', turn('one').slice(1));
  clock.now = new Date(clock.now.getTime() + 3_600_000);
  expect(read().map((e) => [e.id, e.ending])).toEqual([
    [before[0]?.id, 'replied'],
    [before[1]?.id, 'no_reply'],
  ]);
});

test.each(['v0.10.0', 'v0.19.0'])(
  "in %s a sub-agent's work is kept apart, under the turn that dispatched it",
  (name) => {
    const { desk } = testDesk(name);
    const delegated = readEpisodes(desk).flatMap((episode) => delegatedEpisodes(desk, episode));
    expect(delegated).toMatchObject([
      { kind: 'subagent', request: 'Count the vendor rows', skills: [{ name: 'add-vendor' }] },
    ]);
  },
);

test('later columns, list content, chatter and rows of the wrong type are all read', () => {
  const { hermes, read } = writtenHome('v0.20.0');
  hermes.db.exec(
    'ALTER TABLE messages ADD _compressed_summary INTEGER; ALTER TABLE messages ADD message_uid TEXT',
  );
  hermes.session('s', [
    user('lunch?', { observed: 1 }),
    user('What came before.', { _compressed_summary: 1 }),
    user('Carry on.', { display_kind: 'auto_continue' }),
    user(`\0json:${JSON.stringify([{ type: 'text', text: 'what is this?' }, { type: 'image_url' }])}`),
    {
      role: 'assistant',
      tool_calls: '[{"id":"c","function":{"name":"terminal","arguments":"{cut"}}]',
      timestamp: 'soon',
    },
    { role: 'tool', tool_call_id: 'c', content: Buffer.from('{"exit_code": 2}\n\n[Hint: retry]') },
    reply('A cat.', { tool_calls: '{broken' }),
  ]);
  const step = { exact: false, result: { fields: { exit_code: 2 }, text: '[Hint: retry]' } };
  expect(read()).toMatchObject([
    { request: 'what is this?', request_exact: false, shared_chat: true, steps: [step], reply: 'A cat.' },
  ]);
  expect(read()[0]?.duration_ms).toBeLessThan(60_000);
});

test('one skill text has one hash on disk, when viewed and when viewed again without its text', () => {
  const { desk, hermes, read } = writtenHome();
  const onDisk = '---\nname: ship\n---\nRun `${HERMES_SKILL_DIR}/go.sh`.\n';
  const skill_dir = '/home/op/.hermes/skills/web/ship';
  const content = onDisk.replace('${HERMES_SKILL_DIR}', skill_dir);
  hermes.session('a', [
    user('one'),
    ...view('ship', { content, skill_dir }),
    user('two'),
    ...view('ship', { dedup: true }),
  ]);
  hermes.session('b', [
    user(`[IMPORTANT: The user has invoked the "ship" skill, below.]\n\n${content.trim()}`),
  ]);
  expect(read().map((episode) => episode.skills[0]?.text_hash)).toEqual(Array(3).fill(skillTextHash(onDisk)));
  expect(skillTexts(desk, 'ship')).toMatchObject([{ text: onDisk, exact: false }]);
});

test('a skill is carried into a turn that runs its commands, and not into unrelated work', () => {
  const { hermes, read } = writtenHome();
  hermes.session('s', [
    ...[
      user('ship'),
      ...view('ship', { content: 'Run `git push`, then `bin/watch NAME`.' }),
      ...ran('git push'),
    ],
    ...turn('what changed?', 'git status && ls'),
    ...turn('stash that', 'git stash'),
    ...turn('and watch api', 'cd ops && ./bin/watch api | tail'),
  ]);
  expect(read().map((episode) => episode.skills.map((skill) => skill.via))).toEqual([
    ['skill_view'],
    [],
    [],
    ['carried'],
  ]);
});

test("the plugin's notes add preloaded skills and exact tokens; a reflex's steps cost no model call", () => {
  const { desk, hermes, read } = writtenHome();
  hermes.session('s', [...turn('one'), ...turn('two')], { input_tokens: 1000, estimated_cost_usd: 2 });
  hermes.append('s', [user('three'), ...ran('date', 'ok', 'rfx0a1b2c'), reply('Today.')], 0.05);
  const usage = () => read().map((e) => [e.tokens, e.cost_usd, e.usage_exact, e.api_calls, e.by_reflex]);
  expect(usage()).toEqual([
    [500, 1, false, 2, false],
    [500, 1, false, 2, false],
    [0, 0, true, 0, true],
  ]);
  notePreloads(desk, 's', ['ship']);
  noteTurnTokens(desk, 's', { at: read()[0]?.at ?? '', tokens: 250 });
  expect(usage().slice(0, 2)).toEqual([
    [250, 0.5, true, 2, false],
    [750, 1.5, true, 2, false],
  ]);
  expect(read()[0]?.skills).toMatchObject([{ name: 'ship', via: 'preload' }]);
});

test('a session that was read and has not changed is not found changed', () => {
  const { desk, hermes, read } = writtenHome();
  hermes.session('empty', []);
  hermes.session('chat', [user('hello'), reply('Hello.')]);
  read();
  noticeChanges(desk);
  expect(nextUnread(desk, -1)).toEqual([]);
});
