import { describe, expect, it } from 'vitest';
import { OPERATOR, type TestDesk, testDesk } from '../../../../e2e/support/desk.ts';
import { episode, sh } from '../../../../e2e/support/episode.ts';
import { cronRun } from '../../../../e2e/support/mining.ts';
import type { Candidate } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { forgetEpisodes } from '../../../episodes/forget.ts';
import { saveEpisodes } from '../../../episodes/save.ts';
import { addWrongCase } from '../../verify/backtest/wrong-cases.ts';

const feed = (pet: string, rest: Partial<Episode> = {}, command = `./feeder "${pet}"`) =>
  episode(`feed ${pet}`, [sh(command, 'fed')], rest);
const feeds = (rest: Partial<Episode> = {}) => ['Rex', 'Tom Cat', 'Polly'].map((pet) => feed(pet, rest));

async function after({ desk, api }: TestDesk, episodes: Episode[]) {
  saveEpisodes(desk, episodes);
  await api.app.refresh();
  return api.candidates.list();
}

describe('on a home that Hermes wrote', () => {
  it('offers each routine once, ranked, and says why the failing ones are not offered', async () => {
    const { api, desk } = testDesk('v0.19.0');
    await api.app.refresh();
    const candidates = await api.candidates.list();
    const slots = Object.fromEntries(candidates.map(({ name, slots }) => [name, slots.length]));
    expect(slots).toMatchObject({
      'morning-brief': 0,
      hours: 2,
      'send-invoice': 2,
      'log-expense': 2,
      'add-customer': 2,
      'add-vendor': 2,
      'backup-files': 0,
    });
    expect(candidates[0]).toMatchObject({
      name: 'morning-brief',
      backtest: { fired: 28, agreed: 28, answered: 28 },
    });
    for (const { yaml, backtest, cron_job } of candidates)
      expect(await api.candidates.backtest({ yaml })).toMatchObject(
        cron_job ? { gate: backtest.gate } : backtest,
      );
    const passedOver = await api.candidates.notOffered();
    expect(passedOver.find(({ skill }) => skill === 'deploy-site')?.reason.code).toBe('fails_often');

    const stamp = desk.store.stamp();
    await api.app.refresh();
    expect(desk.store.stamp()).toBe(stamp);
  });
});

describe('a candidate', () => {
  it('keeps its id as it grows, and its evidence changes with a new phrasing but not with one more run', async () => {
    const t = testDesk();
    const [first] = await after(t, [feed('Rex'), feed('Rex'), feed('Rex')]);
    const [second] = await after(t, [feed('Polly')]);
    const [third] = await after(t, [feed('Nemo')]);
    const [fourth] = await after(t, [feed('Dory', { request: 'give Dory her dinner' })]);
    expect([first, second, third, fourth].map((each) => [each?.id, each?.episodes.length])).toEqual(
      [3, 4, 5, 6].map((n) => [first?.id, n]),
    );
    expect(third?.evidence_key).toBe(second?.evidence_key);
    expect(fourth?.evidence_key).not.toBe(third?.evidence_key);
  });

  it.each<Partial<Episode>>([
    { shared_chat: true },
    { by_reflex: true },
    { undone: true },
    { request_exact: false },
    { kind: 'subagent' },
    { platform: 'telegram' },
  ])('never comes from episodes with %o', async (rest) => {
    expect(await after(testDesk(), feeds(rest))).toEqual([]);
  });

  it('never holds a masked step', async () => {
    const masked = feeds().map((each) => ({
      ...each,
      steps: each.steps.map((step) => ({ ...step, exact: false })),
    }));
    expect(await after(testDesk(), masked)).toEqual([]);
  });

  it('belongs to one person, until the operator says that the sender is their own account', async () => {
    const t = testDesk();
    const theirs = { platform: 'telegram', sender: '42' };
    expect(await after(t, [feed('Nemo'), feed('Dory'), ...feeds(theirs)])).toMatchObject([
      { yaml: expect.stringContaining('person: telegram:42'), episodes: { length: 3 } },
    ]);
    await t.api.episodes.markSender({ ...theirs, owner: true });
    expect(await after(t, [])).toMatchObject([
      { yaml: expect.stringContaining('person: owner'), episodes: { length: 5 } },
    ]);
  });

  it('loses what came from a forgotten episode', async () => {
    const t = testDesk();
    const secret = feed('Lady Whistledown');
    await after(t, [...feeds(), secret]);
    forgetEpisodes(t.desk, OPERATOR, { ids: [secret.id] });
    expect((await after(t, []))[0]?.yaml).not.toContain('Whistledown');
  });

  it('fails its gate when look-alikes went otherwise, and the reason is logged once', async () => {
    const t = testDesk();
    await after(t, [...feeds(), feed('Nemo'), feed('Nemo')]);
    await after(t, [feed('Nemo', {}, './sourdough')]);
    expect(await after(t, [feed('Nemo')])).toMatchObject([
      { backtest: { fired: 3, wrong: 1, gate: 'failed' } },
    ]);
    expect(t.desk.store.sql("SELECT reason FROM audit WHERE action = 'fail_backtest'").all()).toHaveLength(1);
  });

  it('is wrong on a request that the operator marked, until an edit declines it', async () => {
    const t = testDesk();
    const { name, yaml } = (await after(t, feeds()))[0] as Candidate;
    addWrongCase(t.desk, name, { request: 'feed Big Bad Wolf', episode_id: null, reason: 'not a pet' });
    expect(await t.api.candidates.backtest({ yaml })).toMatchObject({ wrong: 1 });
    expect(
      await t.api.candidates.backtest({ yaml: yaml.replace('max_words: 6', 'max_words: 2') }),
    ).toMatchObject({ wrong: 0 });
  });
});

it('mines a cron job only under its present prompt, and says why not yet', async () => {
  const t = testDesk();
  const run = (day: number, rest = {}) => cronRun(day, [sh('./report', 'sent')], rest);
  expect(await after(t, [run(1), run(2), run(3)])).toHaveLength(1);
  expect(await after(t, [run(4, { request: 'Send the weekly report.' })])).toEqual([]);
  expect(await t.api.candidates.notOffered()).toMatchObject([{ reason: { code: 'too_few' } }]);
});

it('keeps a rare subcommand’s candidate when a busy one outgrows the window', async () => {
  const t = testDesk();
  const job = (request: string, verb: string, n: number) =>
    episode(`${request} ${n}`, [sh(`./farm ${verb} ${n}`, 'ok')]);
  const [rare] = await after(
    t,
    [1, 2, 3].map((n) => job('clip sheep', 'shear', n)),
  );
  const candidates = await after(
    t,
    Array.from({ length: 310 }, (_, n) => job('gather coop', 'eggs', n + 1)),
  );
  expect(candidates.map(({ episodes }) => episodes.length)).toEqual([300, 3]);
  expect(candidates[1]?.id).toBe(rare?.id);
});

it('makes a proposal from one good episode, and refuses one from a shared chat', async () => {
  const t = testDesk();
  const [good, shared] = [feed('Rex'), feed('Rex', { shared_chat: true })];
  await after(t, [good, shared]);
  expect(await t.api.candidates.make({ episode_id: good.id })).toMatchObject({
    kind: 'reflex',
    subject: 'feeder',
    state: 'pending',
  });
  await expect(t.api.candidates.draft({ episode_id: shared.id })).rejects.toThrow('shared chat');
});
