import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Dice } from '../../e2e/support/dice.ts';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { testDesk } from '../../e2e/support/desk.ts';
import { fileText } from '../text/decode.ts';

const reason = 'A test';
const DIGEST = '0'.repeat(32);

const skills = (...paths: string[]): Record<string, string> =>
  Object.fromEntries(
    paths.map((path) => [`skills/${path}/SKILL.md`, skillText(path.split('/').at(-1) ?? '')]),
  );

const jobs = (...list: object[]): Record<string, string> => ({
  'cron/jobs.json': JSON.stringify({
    jobs: list.map((job, at) => ({ id: `job${at}`, name: `Job ${at}`, prompt: 'Report.', ...job })),
  }),
});

async function library(files: Record<string, string>) {
  const made = testDesk();
  const { api, home } = made;
  for (const [path, text] of Object.entries(files)) put(home, path, text);
  await api.app.refresh();
  const waiting = async () => (await api.app.refresh(), api.inbox.list({}));
  const found = async (id: string, check: string) =>
    (await api.inbox.review({ id })).findings.flatMap((one) => (one.check === check ? one.detail : []));
  return { ...made, waiting, found };
}

const MIXED = {
  ...skills('sea/tides', 'art/ascii', 'hubbed', 'plan', 'kept'),
  'skills/sea/tides/.env': 'KEY=1',
  'skills/flat.md': skillText('flat'),
  'skills/README.md': 'Notes.',
  'skills/.bundled_manifest': `ascii:${DIGEST}\nplan:${DIGEST}\n`,
  'skills/.hub/lock.json': JSON.stringify({ installed: { other: { install_path: 'hubbed' } } }),
  'skills/.usage.json': JSON.stringify(
    { kept: { pinned: true, last_used_at: '2026-01-01T00:00:00+00:00' } },
    null,
    2,
  ),
  'plugins/harbour/plugin.yaml': 'name: port\n',
  'plugins/harbour/skills/berths/SKILL.md': skillText('berths'),
  'team/shared/SKILL.md': skillText('shared'),
  'config.yaml': '# Mine\nplugins:\n  enabled: [port]\nskills:\n  external_dirs: [team] # ours\n',
};

test('each skill has its source, and costs what Hermes lists of it', async () => {
  const { api } = await library({
    ...MIXED,
    'skills/long/SKILL.md': `---\nname: long\ndescription: ${'word '.repeat(100)}\n---\nGo.\n`,
    'skills/elsewhere/SKILL.md': '---\nname: elsewhere\ndescription: No.\nplatforms: [plan9]\n---\nGo.\n',
  });
  const list = await api.library.list();
  expect(
    list.skills.map(({ name, source, prompt_tokens, unused }) => [name, source, prompt_tokens, unused]),
  ).toEqual([
    ['ascii', 'bundled', 8, true],
    ['elsewhere', 'own', 0, true],
    ['flat', 'own', 0, true],
    ['hubbed', 'hub', 8, true],
    ['kept', 'own', 7, false],
    ['long', 'own', 19, true],
    ['plan', 'bundled', 7, false],
    ['port:berths', 'plugin', 10, true],
    ['shared', 'external', 8, true],
    ['tides', 'own', 8, true],
  ]);
  const rest = '  kept:\n    - kept: What kept does.\n  plan:\n    - plan: What plan does.\n';
  expect(list.prompt_tokens - list.unused_prompt_tokens).toBe(rest.length / 4);
  expect(list.warnings).toEqual([]);
});

test('archiving many is one proposal; what cannot move is disabled; one undo gives back every byte', async () => {
  const { api, home, waiting } = await library(MIXED);
  const before = fingerprint(home);
  const all = (await api.library.list()).skills.map(({ id }) => id);
  const { proposal, notes } = await api.library.propose({ action: 'archive', skills: all });
  expect(proposal.summary).toBe('Archive 2 skills and disable 4 skills');
  expect(notes).toEqual(
    expect.arrayContaining([expect.stringMatching(/pinned: kept/), expect.stringMatching(/needs it: plan/)]),
  );
  expect(fingerprint(home)).toEqual(before);

  await api.inbox.approve({ id: proposal.id, expect: proposal.hash });
  expect(await waiting()).toEqual([]);
  const after = fingerprint(home);
  expect(after['skills/.archive/tides/.env']).toBe(before['skills/sea/tides/.env']);
  expect(fileText(join(home, 'skills/.curator_suppressed'))).toBe('ascii\n');
  expect(fileText(join(home, 'config.yaml'))).toBe(
    `${MIXED['config.yaml']}  disabled:\n  - flat\n  - hubbed\n  - port:berths\n  - shared\n`,
  );
  expect(await api.library.list()).toMatchObject({ installed: 6, unused: 0, unused_prompt_tokens: 0 });

  await api.inbox.undo({ id: proposal.id });
  expect(fingerprint(home)).toMatchObject(before);
  expect([
    readdirSync(join(home, 'skills/.archive')),
    fileText(join(home, 'skills/.curator_suppressed')),
  ]).toEqual([[], '']);
  expect(await waiting()).toMatchObject([{ id: proposal.id, state: 'pending' }]);
});

test('disabling is undone without undoing later edits to config.yaml, and keeps a list that is stored as text', async () => {
  const { api, home } = await library({
    ...skills('a', 'b'),
    'config.yaml': `skills:\n  disabled: '["b"]'\n`,
  });
  const { proposal } = await api.library.propose({ action: 'disable', skills: ['a'] });
  await api.inbox.approve({ id: proposal.id });
  put(home, 'config.yaml', `${fileText(join(home, 'config.yaml'))}model: new\n`);
  await api.inbox.undo({ id: proposal.id });
  expect(fileText(join(home, 'config.yaml'))).toBe('skills:\n  disabled: [b]\nmodel: new\n');
  await expect(api.library.propose({ action: 'enable', skills: ['a'] })).rejects.toThrow(/not disabled: a/);
  await api.inbox.approve({
    id: (await api.library.propose({ action: 'enable', skills: ['b'] })).proposal.id,
  });
  expect((await api.library.list()).skills.map(({ disabled }) => disabled)).toEqual([false, false]);
});

test('if config.yaml cannot be edited, nothing is archived either', async () => {
  const { api, home } = await library(MIXED);
  const { proposal } = await api.library.propose({ action: 'archive', skills: ['tides', 'flat'] });
  put(home, 'config.yaml', 'skills: [');
  const before = fingerprint(home);
  await expect(api.inbox.approve({ id: proposal.id })).rejects.toThrow(/not valid YAML/);
  expect(fingerprint(home)).toEqual(before);
});

test('any skills, with namesakes, links and nesting among them, come back as they were', async () => {
  const paths = ['a/one', 'b/one', 'c/one', 'two', 'two/inner', 'a/three', 'four'];
  for (const seed of [1, 2, 3]) {
    const { api, home } = await library({ ...skills(...paths), 'away/SKILL.md': skillText('linked') });
    symlinkSync('../../away', join(home, 'skills/a/linked'));
    await api.app.refresh();
    const before = fingerprint(home);
    const dice = new Dice(seed);
    const chosen = (await api.library.list()).skills.filter(() => seed === 1 || dice.chance(0.6));
    const { proposal } = await api.library.propose({ action: 'archive', skills: chosen.map(({ id }) => id) });
    await api.inbox.approve({ id: proposal.id });
    await api.app.refresh();
    const left = (await api.library.list()).skills.filter(({ disabled }) => !disabled);
    expect(left).toHaveLength(paths.length + 1 - chosen.length);
    await api.inbox.undo({ id: proposal.id });
    for (const made of ['.archive', '.usage.json.lock'])
      rmSync(join(home, 'skills', made), { recursive: true, force: true });
    expect(fingerprint(home)).toEqual(before);
  }
});

test('every change that takes a skill from a job or a bundle says so', async () => {
  const { api, home, waiting, found } = await library({
    ...skills('sea/tides', 'moon', 'wind', 'swell', 'spare'),
    'skills/swell/scripts/read.py': 'print(1)',
    'skill-bundles/Night Sky.yaml': 'skills: [moon]',
    'skill-bundles/other.yml': 'skills: [wind]',
    'scripts/poll.sh': 'python ~/.hermes/skills/swell/scripts/read.py',
    ...jobs(
      { skills: ['sea/tides'] },
      { skill: 'night_sky', enabled: false },
      { script: 'poll.sh', no_agent: true },
    ),
  });
  expect((await api.library.list()).skills.filter(({ unused }) => unused)).toMatchObject([{ name: 'spare' }]);
  const warned = async (action: 'archive' | 'disable', name: string) =>
    found((await api.library.propose({ action, skills: [name] })).proposal.id, 'needed');
  expect(await warned('disable', 'tides')).toEqual([
    'The job “Job 0” loads sea/tides, and after this change that skill is disabled.',
  ]);
  expect(await warned('archive', 'moon')).toEqual([
    'The paused job “Job 1” loads moon through the bundle /night-sky, and after this change no skill has that name.',
  ]);
  expect(await warned('archive', 'wind')).toEqual([expect.stringContaining('The bundle /other loads wind')]);
  expect(await warned('archive', 'swell')).toEqual([
    expect.stringContaining('“Job 2” uses skills/swell/scripts/read.py'),
  ]);
  expect([await warned('disable', 'swell'), await warned('archive', 'spare')]).toEqual([[], []]);
  const merged = await api.library.merge({ into: 'spare', skills: ['tides'] });
  expect(await found(merged.proposal.id, 'needed')).toEqual([expect.stringContaining('Job 0')]);
  const namesake = await api.inbox.startEdit({ subject: 'spare', files: { 'SKILL.md': skillText('moon') } });
  expect(await found(namesake.id, 'needed')).toEqual([expect.stringContaining('two skills have that name')]);

  mkdirSync(join(home, 'skills/port'));
  renameSync(join(home, 'skills/sea/tides'), join(home, 'skills/port/tides'));
  const moved = (await waiting()).find(({ form }) => form === 'unreviewed');
  expect(await found(moved?.id ?? '', 'needed')).toEqual([expect.stringContaining('Job 0')]);
  expect((await api.library.list()).warnings).toMatchObject([{ code: 'job_needs_skill', job: 'job0' }]);
});

test('a revert and a rollback warn too, before and after', async () => {
  const { api, home, waiting, found } = await library({
    'skills/x/SKILL.md': skillText('old'),
    ...jobs({ skills: ['new'] }),
  });
  put(home, 'skills/x/SKILL.md', skillText('new'));
  const [item] = await waiting();
  expect(await found(item?.id ?? '', 'needed')).toEqual([
    expect.stringMatching(/^If you revert it: The job “Job 0”/),
  ]);
  const { subject, versions } = await api.versions.history({ subject: 'new' });
  const [loss] = await api.library.losses({ subject: subject.id, version: 1 });
  expect(loss).toContain('Job 0');
  expect(await api.library.losses({ undo_batch: versions[1]?.batch ?? '' })).toEqual([loss]);
  expect((await api.versions.rollback({ subject: 'new', reason })).notes).toContain(loss);
});

test('shared names and dead links are warnings, and a change that makes a dead link is told', async () => {
  const { api, found } = await library({
    'skills/sea/one/SKILL.md': skillText('tides'),
    'skills/port/tides/SKILL.md': skillText('harbour'),
    'skills/lost/SKILL.md': skillText(
      'lost',
      'Read [this](references/ports.md). Run ../whole/scripts/go.py.',
    ),
    'skills/whole/SKILL.md': skillText('whole', 'Run `scripts/go.py`.'),
    'skills/whole/scripts/go.py': 'pass',
  });
  expect((await api.library.list()).warnings).toMatchObject([
    { code: 'duplicate_name', message: expect.stringContaining('(skills/port/tides, skills/sea/one)') },
    { code: 'dead_links', skill: 'lost' },
  ]);
  const removal = await api.inbox.startEdit({ subject: 'whole', files: { 'scripts/go.py': null } });
  expect(await found(removal.id, 'links')).toEqual([
    'It points to scripts/go.py, which the skill does not have.',
  ]);
  const { proposal } = await api.library.propose({ action: 'archive', skills: ['whole'] });
  expect(await found(proposal.id, 'needed')).toEqual([
    expect.stringContaining('lost points to files in skills/whole'),
  ]);
  const edit = await api.inbox.startEdit({ subject: 'lost', files: { 'notes.md': 'More.' } });
  expect(await found(edit.id, 'links')).toEqual([]);
});

test('two skills that were written apart for one task are a group, and neighbours in one trade are not', async () => {
  const written = (name: string, description: string, body: string) => ({
    [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`,
  });
  const { api } = await library({
    ...written(
      'tide-report',
      'Post the daily tide report to the crew chat.',
      'Download today’s table with curl, keep high water only, then send one message.',
    ),
    ...written(
      'daily-tides',
      'Send the daily tide report to the crew.',
      'Ask bin/tides for heights. Round them. Mention springs when a range exceeds four metres.',
    ),
    ...written(
      'wind-warning',
      'Warn the crew of gales.',
      'Download the forecast with curl, and send one message if it reaches force seven.',
    ),
    ...Object.fromEntries(
      ['fuel', 'crane', 'laundry', 'parking', 'showers', 'lockers'].flatMap((name) =>
        Object.entries(written(name, `Book ${name}.`, `Open ${name}desk.`)),
      ),
    ),
    ...written(
      'invoice',
      'Bill a visiting boat.',
      'Count its nights, multiply by the rate, and mail the owner.',
    ),
  });
  expect(await api.library.duplicates()).toMatchObject([[{ name: 'daily-tides' }, { name: 'tide-report' }]]);
});

test('near-duplicates are grouped, and a merge keeps the text and the files of all', async () => {
  const common =
    'Fetch the tide table from the harbour office, convert the heights to metres, and post them.';
  const { api, home, waiting } = await library({
    'skills/moon/SKILL.md': skillText('moon', 'Look up tonight’s phase in the almanac.'),
    'skills/tides/SKILL.md': skillText('tides', common),
    'skills/tides-daily/SKILL.md': skillText('tides-daily', `${common}\nMind the springs.`),
    'skills/tides-daily/references/ports.md': 'Ports',
    'skills/tides-again/SKILL.md': skillText('tides-again', `${common}\nMind the neaps.`),
  });
  const groups = await api.library.duplicates();
  expect(groups.map((group) => group.map(({ name }) => name).sort())).toEqual([
    ['tides', 'tides-again', 'tides-daily'],
  ]);
  const { proposal } = await api.library.merge({ into: 'tides', skills: ['tides-daily', 'tides-again'] });
  await api.inbox.approve({ id: proposal.id });
  expect(fileText(join(home, 'skills/tides/SKILL.md'))).toMatch(/springs[^]*neaps/);
  expect(existsSync(join(home, 'skills/tides/references/ports.md'))).toBe(true);
  expect(readdirSync(join(home, 'skills/.archive'))).toEqual(['tides-again', 'tides-daily']);
  expect([await waiting(), await api.library.duplicates()]).toEqual([[], []]);
});

test("a single file and a plugin's skill have versions, and come back in the form that they had", async () => {
  const { api, home, waiting } = await library(MIXED);
  const before = fingerprint(home);
  const revertAll = async (names: string[]) => {
    const items = await waiting();
    expect(items.map(({ subject }) => subject).sort()).toEqual(names);
    for (const { id } of items) await api.inbox.reject({ id, reason });
    expect(fingerprint(home)).toEqual(before);
  };
  put(home, 'skills/flat.md', 'Guess.');
  put(home, 'plugins/harbour/skills/berths/SKILL.md', skillText('berths', 'Guess.'));
  await revertAll(['flat', 'port:berths']);
  rmSync(join(home, 'skills/flat.md'));
  await revertAll(['flat']);
  const { id } = await api.inbox.startEdit({ subject: 'flat', files: { 'scripts/go.sh': 'true' } });
  await expect(api.inbox.approve({ id })).rejects.toThrow(/is a single file/);
});
