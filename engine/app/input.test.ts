import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandJson } from '../../e2e/support/command.ts';
import { testDesk } from '../../e2e/support/desk.ts';
import { put, skillText } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { routedDesk } from '../../e2e/support/routing.ts';
import { stage } from '../../e2e/support/staged-files.ts';
import { ran, reply, StateWriter, tool, user } from '../../e2e/support/state-writer.ts';
import { parseSuite } from '../evaluation/suites/parse.ts';
import { editConfig, readConfig } from '../hermes/config.ts';
import { parseSkill } from '../hermes/skills.ts';
import type { Parsed } from '../reflexes/program/file/located.ts';
import { parseReflex } from '../reflexes/program/file/parse.ts';
import { captureFrom } from '../reflexes/program/capture.ts';

const REFLEX = reflexYaml(['echo {{client}}']);
const SUITE = 'format: 1\ncases:\n  - name: a\n    request: Déploie\n    expect: { max_errors: 0 }\n';
const FIELDS = 'name: café\ndescription: Déploie.\nskills:\n  disabled: [old]\n';
const faultOf = (parsed: Parsed<unknown>): string => (parsed.ok ? '' : (parsed.errors[0]?.message ?? ''));

/** What each kind of file gives for a sample that is changed in one way. */
function readings(change: (text: string) => string): { value: unknown; fault: string }[] {
  const { home } = testDesk();
  put(home, 'config.yaml', change(FIELDS));
  const config = readConfig(home);
  const skill = parseSkill(`---\n${change(FIELDS).replace('\uFEFF', '')}\n---\nBody`);
  return [
    { value: config.values, fault: config.problem?.message ?? '' },
    { value: skill.frontmatter, fault: skill.problem ?? '' },
    ...[parseReflex(change(REFLEX)), parseSuite(change(SUITE))].map((value) => ({
      value,
      fault: faultOf(value),
    })),
  ];
}

describe('config.yaml, frontmatter, a reflex and a suite', () => {
  test.each<[string, (text: string) => string]>([
    ['a byte-order mark', (text) => `\uFEFF${text}`],
    ['Windows line ends', (text) => text.replaceAll('\n', '\r\n')],
    ['old Mac line ends', (text) => text.replaceAll('\n', '\r')],
    ['mixed line ends', (text) => text.replace('\n', '\r\n')],
    ['no final line end', (text) => text.trimEnd()],
    ['spaces at line ends', (text) => text.replaceAll('\n', '  \n')],
    ['a comment in another script', (text) => `# 策腹 Мибу 👩‍🔧\n${text}`],
  ])('read the same with %s', (_, change) => {
    const clean = readings((text) => text);
    expect(clean.map(({ fault }) => fault)).toEqual(['', '', '', '']);
    expect(readings(change)).toEqual(clean);
    expect(editConfig(change(FIELDS), ['skills', 'write_approval'], true)).toContain('write_approval: true');
  });

  const many = (count: number, line: (at: number) => string): string =>
    Array.from({ length: count }, (_, at) => line(at)).join('');

  test.each<[string, (text: string) => string]>([
    ['``` lines', (text) => `\`\`\`yaml\n${text}\`\`\`\n`],
    ['non-breaking space', (text) => text.replace(': ', ':\u00a0')],
    ['no tabs', (text) => text.replace(/\n +/, '\n\t')],
    ['levels deep', (text) => `${text}x: ${'['.repeat(200_000)}`],
    ['levels deep', (text) => `${text}x:\n${'- '.repeat(100_000)}`],
    ['aliases', (text) => text + many(200, (at) => `a${at}: &a${at} 1\nb${at}: *a${at}\n`)],
    ['r than 2', (text) => text + '#'.repeat(2 ** 24)],
  ])('are refused with "%s" as the cause (%#)', (cause, change) => {
    for (const { fault } of readings(change)) expect(fault).toContain(cause);
  });
});

test('a colour code in frontmatter and a key given twice in a reflex are named', () => {
  expect(parseSkill('---\nname: a\ndescription: \x1b[1mBold\n---\n').problem).toMatch(
    /line 3: .*colour code/,
  );
  expect(faultOf(parseReflex(`${REFLEX}answer: again\n`))).toBe('"answer" is given twice.');
});

test('every shape of skill in a real home is listed, and each that is at fault is named', async () => {
  const { api, home, hermes } = writtenHome();
  hermes.session('s', [user('hello'), reply('Hello.')]);
  const withFields = (name: string, fields: string): string => `---\nname: ${name}\n${fields}\n---\nBody\n`;
  const files = {
    'folder/SKILL.md': skillText('not-its-folder'),
    '.private/hidden/SKILL.md': skillText('hidden'),
    'long/SKILL.md': skillText('long', 'A line of text.\n'.repeat(6000)),
    'one/twin/SKILL.md': skillText('twin'),
    'two/twin/SKILL.md': skillText('twin', 'Another.'),
    'dated/SKILL.md': withFields(
      'dated',
      'description: |\n  Two\n  lines\nversion: 2\ncreated: 2026-01-02\ntrigger: go',
    ),
    'nameless/SKILL.md': '---\ndescription: d\n---\nBody',
    'terse/SKILL.md': withFields('terse', 'tags: [a]'),
    'loose/SKILL.md': withFields('loose', 'description: Use when: it rains'),
    'bare/SKILL.md': '# Bare',
    'notepad/SKILL.md': Buffer.from(`\uFEFF${skillText('notepad')}`, 'utf16le'),
    'shouted/SKILL.MD': skillText('shouted'),
    'long/docs/skill.md': 'Only a page of the skill around it.',
    'long/reflexes/task.YAML': REFLEX,
    'long/evals/cases.YML': SUITE,
  };
  for (const [path, content] of Object.entries(files)) put(home, `skills/${path}`, content);

  const { problems } = await api.app.refresh();
  expect(
    Object.fromEntries(problems.map(({ file, message }) => [file.split(/[\\/]/).at(-2), message])),
  ).toEqual({
    bare: expect.stringContaining('no frontmatter'),
    loose: expect.stringContaining('not valid YAML: line 3'),
    nameless: expect.stringContaining('no name'),
    notepad: expect.stringContaining('not UTF-8'),
    shouted: expect.stringContaining('named exactly SKILL.md'),
    terse: expect.stringContaining('no description'),
  });
  expect(
    (await api.confidence.records({})).skills
      .map(({ name }) => name)
      .sort()
      .join(' '),
  ).toBe('bare dated hidden long loose nameless not-its-folder notepad terse twin twin');
  expect(await api.inbox.list({})).toMatchObject([{ kind: 'reflex', subject: 'task' }]);
  expect(await api.evaluation.suites({ skill: 'long' })).toMatchObject([{ path: 'evals/cases.YML' }]);
});

test('the shapes of a real history give one episode for each request, in the person’s own words', async () => {
  const { api, hermes, read } = writtenHome();
  const notices = [
    '[CONTEXT COMPACTION — REFERENCE ONLY] Earlier turns.',
    "You've reached the maximum number of tool-calling iterations allowed.",
    '[Your active task list was preserved across context compression]',
    '[System: Continue now.]',
    '[IMPORTANT: Background process 7 completed.]',
    'Review the conversation above and consider saving a skill.',
  ];
  const trailers = [
    '[Subdirectory context discovered: a]',
    '[Hint: use offset]',
    '[Tool loop warning: again]',
  ];
  hermes.session('a', [
    user('[System note: your last turn was interrupted.]\n\ncheck the disk'),
    ...trailers.flatMap((trailer) =>
      tool('terminal', { command: 'df' }, `{"output": "", "exit_code": 1}\n\n${trailer}`),
    ),
    ...tool('mcp_notes', {}, 'no JSON at all'),
    ...tool('constructor', { toString: 1 }, { success: false }),
    ...ran('cat big.log', 'a line of the log\n'.repeat(110_000)),
    ...notices.flatMap((notice) => [user(notice), reply('Noted.')]),
    user('[Replying to: "a [quoted] line"]\n\nいいね、もう一度'),
    user('[The user sent an image~ A cat.]\n\nwhat is this'),
    user('[draft] is the title'),
  ]);
  const cron = '[IMPORTANT: You are running as a scheduled cron job.]\n\nreport';
  hermes.session('cron_j1_20261224_070000', [user(cron)], { source: 'cron', cwd: Buffer.from('/work') });
  expect(await api.app.refresh()).toEqual({ problems: [] });
  const episodes = read();
  expect(episodes.map(({ request }) => request)).toEqual([
    'check the disk',
    'いいね、もう一度',
    'what is this',
    '[draft] is the title',
    'report',
  ]);
  expect(episodes.at(-1)).toMatchObject({ ending: 'no_reply', cwd: '/work' });
  const { steps } = await api.outcomes.timeline({ id: episodes[0]?.id ?? '' });
  expect(steps.map(({ state }) => state)).toEqual(['failed', 'failed', 'failed', 'ok', 'failed', 'ok']);
});

test.skipIf(process.platform === 'win32')(
  'the commands approve and roll back a linked skill, beside a link loop, under paths of spaces and other scripts',
  () => {
    const { root } = testDesk();
    const folders = { home: join(root, 'Zoë’s 家 (copy 2) #1'), data: join(root, 'données 100%41 ?') };
    const real = join(root, 'dépôt git');
    put(real, 'SKILL.md', skillText('notes'));
    mkdirSync(join(folders.home, 'skills'), { recursive: true });
    symlinkSync(real, join(folders.home, 'skills/notes'));
    symlinkSync('..', join(folders.home, 'skills/loop'));
    const hermes = new StateWriter(folders.home);
    hermes.session('s', [user('hola'), reply('Hola.')]);
    hermes.db.close();
    stage(folders.home, 'a1', {
      action: 'patch',
      name: 'notes',
      old_string: 'the thing',
      new_string: 'more',
    });

    expect(commandJson(folders, 'episodes')).toMatchObject([{ request: 'hola' }]);
    commandJson(folders, 'approve', 'a1');
    expect(readFileSync(join(real, 'SKILL.md'), 'utf8')).toBe(skillText('notes', 'Do more.'));
    commandJson(folders, 'rollback', 'notes', '--reason', 'Back');
    expect(readFileSync(join(real, 'SKILL.md'), 'utf8')).toBe(skillText('notes'));
  },
);

describe('what could hang the engine', () => {
  const capturing = (pattern: string): string =>
    reflexYaml([{ args: { command: 'a' }, capture: { v: { pattern } } }]);

  test('a pattern that would backtrack, or search again and again, ends with no value', () => {
    expect(captureFrom(`${'a'.repeat(50_000)}!`, { pattern: '(a+)+$' })).toBeNull();
    expect(captureFrom('a'.repeat(50_000), { pattern: '(a.*b|a)(?:x{900})?' })).toBeNull();
  });

  test('a pattern of huge repeats, and a command nested without end, are refused', () => {
    const huge = '(.{0,999})b'.repeat(4);
    const suite = `format: 1\ncases: [{name: a, request: b, expect: {output_matches: '${huge}'}}]`;
    for (const parsed of [parseReflex(capturing(huge)), parseSuite(suite)])
      expect(faultOf(parsed)).toContain('too large');
    expect(faultOf(parseReflex(reflexYaml([`echo ${'$('.repeat(8000)} {{client}}`])))).toContain(
      'substitutions',
    );
  });

  test('a request of megabytes goes to the model, and a history of such things is read', async () => {
    const { hermes, ...written } = writtenHome();
    const { api, goLive, turn } = routedDesk(written);
    hermes.session('s', [
      user('[System note: [\n]\n'.repeat(20_000)),
      user('go'),
      ...ran('$('.repeat(7000)),
      reply('Done.'),
    ]);
    await goLive();
    const { calls, decision } = await turn(`log time for ${'Acme '.repeat(400_000)}`);
    expect([calls, decision.request.length]).toEqual([[], 4000]);
    expect(await api.app.refresh()).toEqual({ problems: [] });
  });
});

test('a cron/jobs.json that cannot be read is reported, until it is fixed', async () => {
  const { api, home } = testDesk();
  const jobs = join(home, 'cron', 'jobs.json');
  const reported = async (): Promise<string[]> => (await api.app.refresh()).problems.map(({ file }) => file);
  put(home, 'cron/jobs.json', '{"jobs": [');
  expect(await reported()).toContain(jobs);
  put(home, 'cron/jobs.json', '{"jobs": []}');
  expect(await reported()).not.toContain(jobs);
});
