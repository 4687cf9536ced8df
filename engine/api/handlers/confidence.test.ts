import { appendFileSync, chmodSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT, OPERATOR, type TestDesk, testDesk } from '../../../e2e/support/desk.ts';
import { call, episode, sh } from '../../../e2e/support/episode.ts';
import type { EpisodeFilter } from '../../../shared/contract/outcomes.ts';
import type { Episode, SkillLoad } from '../../../shared/episode.ts';
import { saveEpisodes } from '../../episodes/save.ts';
import { recordVerdict } from '../../outcomes/verdicts.ts';
import { directClient } from '../client.ts';

async function studio(): Promise<TestDesk> {
  const made = testDesk('v0.19.0');
  await made.api.app.refresh();
  return made;
}

/** A home with one skill, `ship`, and these uses of it. */
async function shipping(
  episodes: Episode[],
  frontmatter = '',
  via: SkillLoad['via'] = 'slash',
): Promise<TestDesk> {
  const made = testDesk();
  mkdirSync(join(made.home, 'skills/ship'));
  writeFileSync(
    join(made.home, 'skills/ship/SKILL.md'),
    `---\nname: ship\ndescription: Ship it.\n${frontmatter}---\n\nRun ./ship.\n`,
  );
  saveEpisodes(
    made.desk,
    episodes.map((one) => ({ ...one, skills: [{ name: 'ship', via, text_hash: null }] })),
  );
  await made.api.app.refresh();
  return made;
}

const shipped = (rest: Partial<Episode> = {}) => episode('ship it', [sh('./ship', 'shipped')], rest);
const failed = (message: string, rest: Partial<Episode> = {}) =>
  episode('ship it', [sh('./ship', message, 1)], rest);

test('on first launch the failing skills come first, one of them since an edit that only transcripts show', async () => {
  const { api } = await studio();
  const { skills, cron_jobs } = await api.confidence.insights({});
  expect(skills.filter((skill) => skill.failing).map((skill) => skill.name)).toEqual([
    'deploy-site',
    'bank-sync',
  ]);
  expect(skills.find((skill) => skill.name === 'book-train')).toMatchObject({
    confidence_score: null,
    session_ids: [],
    flags: [{ code: 'never_used' }],
  });
  expect(cron_jobs.find((job) => job.failure_count > 0)).toMatchObject({
    hermes_status: 'ok',
    failure_count: 1,
    failing: expect.stringMatching(/^has failed in 1 run since .*: HTTP 401/),
  });

  const page = await api.confidence.skill({ name: 'deploy-site' });
  expect(page.skill.failing).toMatch(/since the edit of/);
  expect(page.versions).toMatchObject([
    { version: null, failure_count: 0 },
    { version: 1, current: true },
  ]);
  expect(page.modes[0]).toMatchObject({ fault: 'skill', recovery: { exact: true } });
  const change = await api.confidence.versionChange({ skill: 'deploy-site', label: 'v1' });
  expect([change.before?.includes('edge'), change.after?.includes('edge')]).toEqual([false, true]);
  const drift = (await api.app.alerts()).filter((alert) => alert.alert_type === 'behavior_drift');
  expect(drift).toMatchObject([
    { subject: 'deploy-site', message: expect.stringContaining('after the edit of') },
  ]);
});

test('bringing back the earlier text restores its record and withdraws the alert', async () => {
  const { api } = await studio();
  const [earlier] = await api.confidence.versions({ skill: 'deploy-site' });
  const { id } = await api.inbox.recover({ skill: 'deploy-site', text_hash: earlier?.text_hash ?? '' });
  await api.inbox.approve({ id });
  await api.app.refresh();
  const { skill } = await api.confidence.skill({ name: 'deploy-site' });
  expect(skill).toMatchObject({ failing: null, confidence_score: earlier?.confidence?.score });
  expect((await api.app.alerts()).filter((alert) => alert.alert_type === 'behavior_drift')).toEqual([]);
});

test('every suggestion leads to a proposal, the same one each time, and writes nothing in the home', async () => {
  const { api, home } = await studio();
  const suggestions = await api.confidence.suggestions();
  expect(new Set(suggestions.map(({ kind }) => kind))).toEqual(
    new Set(['patch_skill', 'deterministic_helper', 'script_backed_skill']),
  );
  const before = readFileSync(join(home, 'skills/web/deploy-site/SKILL.md'), 'utf8');
  for (const { id, episodes } of suggestions.filter(({ improve }) => !improve)) {
    const { proposal_id } = await api.confidence.actOn({ suggestion: id });
    expect(episodes.length).toBeGreaterThan(0);
    expect((await api.inbox.diff({ id: proposal_id })).files.length).toBeGreaterThan(0);
    expect(await api.confidence.actOn({ suggestion: id })).toEqual({ proposal_id });
  }
  expect(readFileSync(join(home, 'skills/web/deploy-site/SKILL.md'), 'utf8')).toBe(before);
});

test('a recovery is offered as a patch, which the mode then links', async () => {
  const fixed = episode('ship it', [sh('./ship', 'no lane 7', 1), sh('./ship --harbour north', 'shipped')]);
  const { api } = await shipping([failed('no lane 4'), fixed]);
  const [mode] = (await api.confidence.skill({ name: 'ship' })).modes;
  const { proposal_id } = await api.confidence.proposeRecovery({ skill: 'ship', mode: mode?.id ?? '' });
  const { files } = await api.inbox.diff({ id: proposal_id });
  expect(files[0]?.after).toMatch(
    /Run \.\/ship\.\n\n## Known failures\n[^]*no lane <n>[^]*\.\/ship --harbour north/,
  );
  expect((await api.confidence.skill({ name: 'ship' })).modes[0]?.proposals).toMatchObject([
    { id: proposal_id, related: true },
  ]);
});

test('with no fix in history, Improve is offered: a retry that worked is none', async () => {
  const retried = episode('ship it', [sh('./ship', 'no lane 7', 1), sh('./ship', 'shipped')]);
  const { api } = await shipping([failed('no lane 4'), retried, failed('no lane 5')]);
  expect(await api.confidence.suggestions()).toMatchObject([
    { action: 'Improve', improve: expect.any(String) },
  ]);
  await expect(api.confidence.actOn({ suggestion: 'patch:ship' })).rejects.toThrow(/no fix/);
});

test('a skill that was read only after the failure is not blamed, in its record or its episodes', async () => {
  const late = () =>
    episode('ship it', [
      sh('./build', 'error: no', 1),
      call('skill_view', { name: 'ship' }, { success: true }),
    ]);
  const { api } = await shipping([late(), late()], '', 'skill_view');
  const { skill } = await api.confidence.skill({ name: 'ship' });
  expect(skill).toMatchObject({ use_count: 2, failure_count: 0, unknown_count: 2, failing: null });
  const listed = async (filter: EpisodeFilter) => (await api.outcomes.list({ filter, limit: 1 })).total;
  expect(await listed({ outcome: 'failure' })).toBe(2);
  expect(await listed({ skill: 'ship', outcome: 'failure' })).toBe(0);
  expect(await listed({ skill: 'ship', outcome: 'unknown' })).toBe(2);
});

test('a verdict verifies a clean record, a higher gate or an edit takes that away, and only the operator moves a gate', async () => {
  const uses = Array.from({ length: 6 }, () => shipped());
  const { api, desk, home } = await shipping(uses);
  const tier = async () => {
    await api.app.refresh();
    return (await api.confidence.skill({ name: 'ship' })).skill.tier;
  };
  expect(await tier()).toBe('documentation');
  recordVerdict(desk, OPERATOR, { episode_id: uses[0]?.id ?? '', outcome: 'success', by: 'operator' });
  expect(await tier()).toBe('verified');
  await expect(directClient(desk, AGENT).confidence.setGates({ verified: 0.5 })).rejects.toThrow(
    /Only the operator/,
  );
  await api.confidence.setGates({ verified: 0.9 });
  expect(await tier()).toBe('documentation');
  expect(await api.confidence.setGates({ verified: 0.65 })).toEqual({ verified: 0.65, live: 0.8 });
  appendFileSync(join(home, 'skills/ship/SKILL.md'), 'Then wave.\n');
  expect(await tier()).toBe('documentation');
});

test('a window narrows the figures and leaves confidence alone', async () => {
  const { api } = await shipping([
    failed('no lane'),
    shipped({ at: '2026-12-24T12:00:00.000Z', session_id: 'late' }),
  ]);
  const [all] = (await api.confidence.insights({})).skills;
  expect((await api.confidence.insights({ days: 2 })).skills).toMatchObject([
    {
      use_count: 1,
      failure_count: 0,
      session_ids: ['late'],
      known_failure_modes: [],
      confidence_score: all?.confidence_score,
    },
  ]);
});

test('a cron job with no skill has a record of its own', async () => {
  const { api, desk } = testDesk();
  const run = { kind: 'cron', platform: 'cron', cron_job: 'abc' } as const;
  saveEpisodes(desk, [shipped(run), failed('HTTP 503', run)]);
  await api.app.refresh();
  const page = await api.confidence.cronJob({ id: 'abc' });
  expect(page.job).toMatchObject({ present: false, success_count: 1, failure_count: 1 });
  expect(page.modes).toMatchObject([{ name: 'Service down', fault: 'surroundings' }]);
});

test('a forgotten episode leaves the record, its error text included', async () => {
  const bad = failed('cannot bill Ada Lovelace');
  const { api } = await shipping([shipped(), bad]);
  await api.episodes.forget({ ids: [bad.id] });
  await api.app.refresh();
  const page = await api.confidence.skill({ name: 'ship' });
  expect(page.skill.use_count).toBe(1);
  expect(JSON.stringify(page)).not.toContain('Lovelace');
});

test('trends add up however they are split, and an unknown price stays unknown', async () => {
  const { api } = await shipping([
    shipped({ model: 'free' }),
    failed('no', { model: 'paid', cost_usd: 0.5, platform: 'telegram', sender: '7' }),
  ]);
  for (const by of ['none', 'job', 'skill', 'model', 'platform', 'person'] as const) {
    const { series } = await api.confidence.trend({ by, utc_offset: -480 });
    expect(
      series.flatMap(({ points }) => points).reduce((sum, point) => sum + (point?.episodes ?? 0), 0),
    ).toBe(2);
  }
  expect((await api.confidence.trend({ by: 'model' })).series).toMatchObject([
    { key: 'free', total: { cost_usd: null, estimated: 1 } },
    { key: 'paid', total: { cost_usd: 0.5, errors: 1 } },
  ]);
});

test('the series of a chart are the largest by its measure, and the rest are one', async () => {
  const cheap = Array.from({ length: 16 }, (_, n) => shipped({ model: `cheap-${n % 8}`, cost_usd: 0.01 }));
  const { api } = await shipping([...cheap, shipped({ model: 'dear', cost_usd: 3 })]);
  const labels = async (measure: 'episodes' | 'cost') =>
    (await api.confidence.trend({ by: 'model', measure })).series.map(({ label }) => label);
  expect(await labels('episodes')).not.toContain('dear');
  expect(await labels('cost')).toEqual(['dear', 'cheap-0', 'cheap-1', 'cheap-2', 'cheap-3', 'Other (4)']);
  const { series, groups, total } = await api.confidence.trend({ by: 'model', measure: 'cost' });
  expect(groups).toHaveLength(9);
  expect(series.reduce((sum, each) => sum + (each.total.cost_usd ?? 0), 0)).toBeCloseTo(total?.cost_usd ?? 0);
});

test('totals by job cover any dates, and count the runs that got no answer', async () => {
  const runs = Array.from({ length: 60 }, (_, n) =>
    shipped({
      at: new Date(Date.UTC(2026, 0, 1) + n * 7 * 3_600_000).toISOString(),
      tokens: n,
      ...(n % 3 > 0 && { kind: 'cron', cron_job: `job${n % 3}` }),
      ...(n % 5 === 0 && { ending: 'no_reply', reply: null, steps: [] }),
    }),
  );
  const { api } = await shipping(runs);
  const moment = fc.date({ min: new Date('2025-12-30'), max: new Date('2026-01-20'), noInvalidDate: true });
  await fc.assert(
    fc.asyncProperty(moment, moment, fc.integer({ min: -720, max: 840 }), async (from, to, utc_offset) => {
      const [since, until] = [from.toISOString(), to.toISOString()];
      const { groups } = await api.confidence.trend({ by: 'job', since, until, utc_offset });
      for (const job of [null, 'job1', 'job2']) {
        const own = runs.filter(({ at, cron_job }) => cron_job === job && at >= since && at < until);
        const {
          episodes = 0,
          tokens = 0,
          unanswered = 0,
        } = groups.find(({ key }) => key === job)?.total ?? {};
        expect([episodes, tokens, unanswered]).toEqual([
          own.length,
          own.reduce((sum, run) => sum + (run.tokens ?? 0), 0),
          own.filter(({ ending }) => ending === 'no_reply').length,
        ]);
      }
    }),
    { numRuns: 30 },
  );
});

test('a job that moves from a free model to a paid one raises one alert, whatever skills it loads', async () => {
  const { api, desk, home } = await shipping([]);
  mkdirSync(join(home, 'skills/tides'));
  writeFileSync(join(home, 'skills/tides/SKILL.md'), '---\nname: tides\ndescription: Tides.\n---\n');
  const skills = ['ship', 'tides'].map((name) => ({ name, via: 'cron' as const, text_hash: null }));
  const run = (n: number) =>
    shipped({ kind: 'cron', cron_job: 'report', skills, tokens: 900, cost_usd: n < 8 ? 0 : 0.4 });
  saveEpisodes(
    desk,
    Array.from({ length: 14 }, (_, n) => run(n)),
  );
  await api.app.refresh();
  expect((await api.app.alerts()).filter(({ alert_type }) => alert_type === 'behavior_drift')).toMatchObject([
    { subject: 'report', message: expect.stringContaining('cost per use rose from $0.00 to $0.40') },
  ]);
});

test('a trend counts a sub-agent’s episode, and so does the list that it opens', async () => {
  const { api } = await shipping([shipped(), shipped({ kind: 'subagent' }), shipped()]);
  const totalOf = async (filter: EpisodeFilter) => (await api.outcomes.list({ filter, limit: 1 })).total;
  expect((await api.confidence.trend({})).series[0]?.total.episodes).toBe(3);
  expect([await totalOf({ subagents: 'shown' }), await totalOf({})]).toEqual([3, 2]);
});

test('each period of a trend counts its own episodes, in any time zone and after a verdict', async () => {
  const times = Array.from({ length: 90 }, (_, n) =>
    new Date(Date.UTC(2026, 0, 1) + n * 19 * 3_600_000).toISOString(),
  );
  const all = times.map((at) => shipped({ at }));
  const { api, desk } = await shipping(all);
  recordVerdict(desk, OPERATOR, { episode_id: all[40]?.id ?? '', outcome: 'failure', by: 'operator' });
  await api.app.refresh();
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: -720, max: 840 }), async (utc_offset) => {
      const { periods, series } = await api.confidence.trend({ utc_offset });
      const within = periods.map(
        ({ since, until }) => times.filter((at) => at >= since && at < until).length,
      );
      expect(series[0]?.points.map((point) => point?.episodes ?? 0)).toEqual(within);
      expect(series[0]?.total).toMatchObject({ episodes: 90, failures: 1 });
    }),
    { numRuns: 20 },
  );
});

test('a change in who may read a skill costs it no confidence', async () => {
  const { api, home } = await shipping(Array.from({ length: 12 }, () => shipped()));
  const score = async () => (await api.confidence.skill({ name: 'ship' })).skill.confidence_score;
  const before = await score();
  chmodSync(join(home, 'skills/ship/SKILL.md'), 0o600);
  await api.app.refresh();
  expect(await api.confidence.versions({ skill: 'ship' })).toHaveLength(2);
  expect(await score()).toBe(before);
});

test('an error stays text in a spreadsheet, and stays out of the reliability card', async () => {
  const { api } = await shipping([failed('=SUM(A1) for Ada')], 'success_rate: 0.99\n');
  const { text } = await api.confidence.exportRecords({ format: 'csv' });
  expect(text).toContain(",'=SUM(A1) for Ada (1),");
  expect(text).toContain('overclaimed');
  for (const format of ['markdown', 'json'] as const) {
    const card = await api.confidence.card({ skill: 'ship', format });
    expect(card.text).toContain('Step failed');
    expect(card.text).not.toMatch(/Ada|ship it|session_/);
  }
});

test('two skills of one name each have a row, and an unknown name is refused', async () => {
  const { api, home } = await shipping([shipped()]);
  cpSync(join(home, 'skills/ship'), join(home, 'skills/old/ship'), { recursive: true });
  await api.app.refresh();
  expect((await api.confidence.records({})).skills.map((skill) => skill.path)).toHaveLength(2);
  await expect(api.confidence.skill({ name: 'sail' })).rejects.toThrow(/No skill is called "sail"/);
});

test('indexing again writes nothing', async () => {
  const { api, desk } = await studio();
  const stamp = desk.store.stamp();
  await api.app.refresh();
  await api.confidence.insights({});
  expect(desk.store.stamp()).toBe(stamp);
});

test("a skill that only Hermes's own counter has seen is not called never used", async () => {
  const { api, home, desk } = testDesk();
  for (const name of ['preloaded', 'idle']) {
    mkdirSync(join(home, 'skills', name), { recursive: true });
    writeFileSync(join(home, 'skills', name, 'SKILL.md'), `---\nname: ${name}\ndescription: A skill\n---\n`);
  }
  const usage = { preloaded: { last_used_at: desk.now().toISOString() }, idle: { last_used_at: null } };
  writeFileSync(join(home, 'skills', '.usage.json'), JSON.stringify(usage));
  await api.app.refresh();
  const { skills } = await api.confidence.records({});
  expect(skills.map(({ name, flags }) => [name, flags.map(({ code }) => code)])).toEqual([
    ['idle', ['never_used']],
    ['preloaded', []],
  ]);
});
