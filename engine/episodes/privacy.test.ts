import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT } from '../../e2e/support/desk.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { DAY_MS } from '../../shared/time.ts';
import { directClient } from '../api/client.ts';
import { backUpIfDue } from '../store/backups.ts';
import type { Desk } from '../store/desk.ts';
import { forgottenEpisodes } from './episodes.ts';
import { keptText } from './kept-text.ts';
import { personCondition, personOf } from './people.ts';
import type { Condition } from './search.ts';

const RANDOM = 'zq7lm2xv9rt4bn8kc3wd6yh1pf5gs0ja7uet';
const TOKEN = `ghp_${RANDOM}`;
const turn = (text: string) => [user(text), ...ran('date'), reply('Done.')];

function requestsWhere(desk: Desk, { sql, params }: Condition): unknown[] {
  return desk.store.sql(`SELECT request FROM episodes WHERE ${sql} ORDER BY at`).pluck().all(params);
}

function filesHolding(desk: Desk, text: string): string[] {
  return readdirSync(desk.dir, { recursive: true, encoding: 'utf8' }).filter(
    (name) => statSync(join(desk.dir, name)).isFile() && readFileSync(join(desk.dir, name)).includes(text),
  );
}

test('a secret anywhere in a transcript reaches no episode and no file', async () => {
  const { desk, api, hermes, read } = writtenHome();
  hermes.session('s', [
    user(`use ${TOKEN}`),
    ...tool('skill_view', { name: 'x' }, { success: true, name: 'x', content: `Key: ${TOKEN}` }),
    ...tool('mcp_login', { auth: { password: RANDOM }, [TOKEN]: 1 }, `welcome ${TOKEN}`),
    ...ran(`echo ${TOKEN}`, TOKEN),
    reply(TOKEN),
  ]);
  await api.app.refresh();
  await api.episodes.completeSearch();
  expect(JSON.stringify(read())).not.toContain(RANDOM);
  expect(read()).toMatchObject([
    { request_exact: false, steps: [{}, { exact: false }, { result: { exact: false } }] },
  ]);
  expect(filesHolding(desk, RANDOM)).toEqual([]);
});

test('no part of a secret survives where a long text is cut', () => {
  const key = `-----BEGIN ${'PRIVATE'} KEY-----\n${`${RANDOM}\n`.repeat(40)}-----END PRIVATE KEY-----`;
  fc.assert(
    fc.property(fc.nat(1200), fc.nat(1200), fc.constantFrom(TOKEN, key), (before, after, secret) => {
      const kept = keptText(`${'. '.repeat(before)} ${secret} ${'. '.repeat(after)}`, 400);
      expect(kept).not.toMatch(/zq7lm2|ja7uet/);
    }),
    { numRuns: 500 },
  );
});

test('a forgotten episode leaves no text behind, and is not read again', async () => {
  const { desk, api, hermes, read } = writtenHome();
  const rows = [...turn('keep this'), ...turn('xylophone lessons')];
  hermes.session('s', rows);
  const id = read()[1]?.id ?? '';
  await api.episodes.completeSearch();
  await backUpIfDue(desk);
  await expect(directClient(desk, AGENT).episodes.forget({ ids: [id] })).rejects.toThrow(/Only the operator/);
  expect(await api.episodes.forget({ ids: [id] })).toMatchObject({ episodes: 1 });
  expect(filesHolding(desk, 'ylophone')).toEqual([]);
  expect(forgottenEpisodes(desk, { after: 2, through: 3 })).toEqual([{ id, session_id: 's' }]);
  hermes.replace('s', [...rows, ...turn('a new one')]);
  expect(read().map((episode) => episode.request)).toEqual(['keep this', 'a new one']);
});

test('what Hermes prunes is kept for as long as the operator says', async () => {
  const { api, clock, hermes, read } = writtenHome();
  hermes.session('a', turn('pruned'));
  hermes.session('b', turn('still there'));
  read();
  hermes.prune('a');
  await api.episodes.setRetention({ keep_days: 7 });
  await api.app.refresh();
  expect(await api.episodes.summary()).toMatchObject({ episodes: 2, pruned: 1 });
  for (let day = 1; day <= 7; day++) {
    expect(read()).toHaveLength(2);
    clock.now = new Date(clock.now.getTime() + DAY_MS);
    await api.app.refresh();
  }
  expect(read().map((episode) => episode.request)).toEqual(['still there']);
});

test('a sender is the owner only once marked, and never in a shared chat', async () => {
  const { desk, api, hermes, read } = writtenHome();
  hermes.session('a', turn('terminal'));
  hermes.session('b', turn('direct'), { source: 'telegram', user_id: '7', chat_type: 'dm' });
  hermes.session('c', turn('[Ana] group'), { source: 'telegram', user_id: '7', chat_type: 'group' });
  hermes.session('d', turn('unnamed'), { source: 'telegram' });
  const people = () => read().map((episode) => personOf(desk, episode));
  expect(people()).toEqual(['owner', 'telegram:7', null, null]);
  const mark = { platform: 'telegram', sender: '7', owner: true };
  await expect(directClient(desk, AGENT).episodes.markSender(mark)).rejects.toThrow(/Only the operator/);
  await api.episodes.markSender(mark);
  expect(people()).toEqual(['owner', 'owner', null, null]);
  expect(requestsWhere(desk, personCondition(desk, 'owner'))).toEqual(['terminal', 'direct']);
  expect(requestsWhere(desk, personCondition(desk, null))).toEqual(['group', 'unnamed']);
});
