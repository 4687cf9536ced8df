import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprint, put } from '../../e2e/support/files.ts';
import { FUZZ_MS, madeOf, mangled, runs, YAML_MARKS } from '../../e2e/support/fuzz.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { skillText } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import type { Row } from '../../e2e/support/state-writer.ts';
import { attempt } from '../reflexes/program/attempt.ts';
import { findSecrets, maskSecrets } from '../text/secrets.ts';
import { editConfig } from './config.ts';
import { readCronJobs } from './cron.ts';
import { cronSchedule, settingsOfJob, withPausedJob } from './cron-jobs-file.ts';
import { requestOf } from './request.ts';
import { skillFileFault } from './skill-limits.ts';
import { parseSkill } from './skills.ts';
import { toolResultOf } from './tool-results.ts';
import { parseMapping, valueAt } from './yaml.ts';

const SKILL =
  '---\nname: a\ndescription: >\n  Two lines\nversion: 1.10\nmetadata:\n  hermes: {tags: [x, y]}\n---\nBody\n';
const CONFIG =
  '# mine\nmodel: "small" # why\nskills:\n  write_approval: no\n  note: |\n    text\nplugins:\n  enabled:\n  - a\n  - b # two\nweb: {x: 1}\n';
const MESSAGE_MARKS = [
  '[IMPORTANT: The user has invoked the "a" skill, follow it.]\n\n',
  '[SYSTEM: The user has invoked the "b" skill bundle, follow it.]\n\nSkills loaded: a, b\n',
  '[IMPORTANT: The "c" skill is auto-loaded. Follow it.]\n\n',
  '[Loaded as part of the bundle]\n\n',
  '[IMPORTANT: You are running as a scheduled cron job. Be brief.]\n\n',
  '## Script Output\nData:\n\n```\n',
  '\n\nThe user has provided the following instruction alongside the skill invocation: ',
  ...[
    '\n\n[Skill directory: /s/(a]',
    '[System note: ',
    '[Replying to "',
    '"]\n\n',
    '[CONTEXT COMPACTION',
    '[New message]\n',
  ],
  ...[
    '[The user sent an image]',
    'Review the conversation above for skills',
    SKILL,
    '\n```\n\n',
    '[',
    ']',
    '\n',
    ' ',
  ],
  ...['deploy the site', 'thanks', 'no, wrong', '\0json:[{"text":"hi"},7]'],
];
const RESULT_MARKS = [
  ...[
    '{"output":"ok","exit_code":0}',
    '{"success":true,"name":"a","content":"x"}',
    '{',
    '}',
    '"a":',
    '[',
    'null',
  ],
  ...['\n\n[Hint: x]', '<untrusted_tool_result a>\n\n', '</untrusted_tool_result>', 'Traceback', 'error: '],
];

/** A JSON object that has the format's keys, most of them with a likely value and some with any. */
function recordOf(fields: Record<string, unknown[]>): fc.Arbitrary<Record<string, unknown>> {
  const any = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    madeOf(['a', '/', '..', '-'], 3),
    fc.constant(undefined),
  );
  const entries = Object.entries(fields).map(([key, likely]) => [
    key,
    fc.oneof({ arbitrary: fc.constantFrom(...likely), weight: 4 }, { arbitrary: any, weight: 1 }),
  ]);
  return fc.record(Object.fromEntries(entries));
}

/** SQLite keeps whatever it is given, whatever the column's type. */
function cell(likely: fc.Arbitrary<Row[string]>): fc.Arbitrary<Row[string]> {
  const odd = fc.constantFrom('', 'x', 0, -1, 1.5, 1e300, Number.POSITIVE_INFINITY, Buffer.from([0xff, 0]));
  return fc.oneof({ arbitrary: likely, weight: 12 }, { arbitrary: odd, weight: 1 });
}

const json = (value: fc.Arbitrary<unknown>): fc.Arbitrary<string> =>
  value.map((each) => JSON.stringify(each));
const oneOf = (...values: Row[string][]): fc.Arbitrary<Row[string]> => cell(fc.constantFrom(...values));

const call = fc.record({
  id: fc.constantFrom('c1', 'rfx1', null),
  function: fc.record({
    name: fc.constantFrom(
      'terminal',
      'terminal',
      'skill_view',
      'skill_manage',
      'write_file',
      'constructor',
      '',
      7,
    ),
    arguments: json(
      recordOf({
        command: ['bin/a', 'a $(b', '', 'constructor -c a', 'git constructor', 'sudo __proto__ a'],
        name: ['a'],
        path: ['a.md'],
        action: ['patch'],
      }),
    ),
  }),
});
const result = json(
  recordOf({
    output: ['ok', 'error: no'],
    exit_code: [0, 1],
    error: [null],
    success: [true],
    name: ['a'],
    content: [SKILL],
  }),
);
const timestamp = cell(fc.nat(9000).map((seconds) => NOW.getTime() / 1000 - seconds));
const row = fc.oneof(
  fc.record({ role: oneOf('user'), content: cell(madeOf(MESSAGE_MARKS, 4)), active: oneOf(1), timestamp }),
  fc.record({
    role: oneOf('assistant'),
    tool_calls: cell(json(fc.array(call, { maxLength: 2 }))),
    timestamp,
  }),
  fc.record({
    role: oneOf('tool'),
    content: cell(fc.oneof(result, madeOf(RESULT_MARKS, 3))),
    tool_call_id: oneOf('c1', null),
    timestamp,
  }),
  fc.record({
    role: oneOf('assistant'),
    content: oneOf('Done.', null),
    finish_reason: oneOf('stop', 'length', null),
    timestamp,
  }),
);
const session = fc.record({
  source: oneOf('cli', 'cron', 'telegram', 'subagent'),
  user_id: oneOf(null, '7'),
  display_name: oneOf(null, 'Ana'),
  chat_type: oneOf(null, 'dm', 'group'),
  model: oneOf(null, 'small'),
  model_config: oneOf(null, '{"_branched_from":"x"}'),
  cwd: oneOf(null, '/work'),
  started_at: timestamp,
  end_reason: oneOf(null, 'compression'),
  input_tokens: oneOf(null, 900),
  estimated_cost_usd: oneOf(null, 0.1),
});

describe('whatever is put in', { timeout: FUZZ_MS }, () => {
  test('a SKILL.md, it is read or its fault is named, and the result can be stored', () => {
    const property = fc.property(mangled(SKILL, YAML_MARKS), (text) => {
      const skill = parseSkill(text);
      expect(JSON.parse(JSON.stringify(skill))).toEqual(skill);
      expect(`${skill.problem} ${skillFileFault('SKILL.md', text)}`).not.toMatch(
        /Cannot read|is not a function/,
      );
    });
    fc.assert(property, runs(150));
  });

  test('config.yaml, an edit is refused, or sets its value and leaves the other settings', () => {
    const edit = fc.constantFrom<[string[], unknown]>(
      [['skills', 'write_approval'], true],
      [['memory', 'write_approval'], true],
      [
        ['plugins', 'enabled'],
        ['a', 'desk'],
      ],
    );
    const property = fc.property(mangled(CONFIG, YAML_MARKS), edit, (text, [path, value]) => {
      const edited = attempt(() => ({ text: editConfig(text, path, value) }));
      if (!edited.ok) return edited.reason.detail.includes('config.yaml');
      const [before, after] = [parseMapping(text), parseMapping(edited.text)];
      expect(valueAt(after, ['values', ...path])).toEqual(value);
      expect(valueAt(after, ['values', 'model'])).toEqual(valueAt(before, ['values', 'model']));
      return true;
    });
    fc.assert(property, runs(100));
  });

  test('a message, no words or skills are made up; a tool’s result, no text is', () => {
    const property = fc.property(madeOf(MESSAGE_MARKS), madeOf(RESULT_MARKS), (message, content) => {
      const { text, skills, exact } = requestOf(message);
      if (exact) expect(message).toContain(text);
      for (const { name } of skills) expect(message).toContain(name);
      if (!content.startsWith('<untrusted')) expect(content).toContain(toolResultOf(content).text);
    });
    fc.assert(property, runs(300));
  });

  test('the rows of state.db, every stage and report goes on', async () => {
    const { api, hermes } = writtenHome();
    let count = 0;
    const sessions = fc.array(
      fc.tuple(session, fc.array(row, { maxLength: 12, size: 'max' }), fc.boolean()),
      { minLength: 1, maxLength: 20, size: 'max' },
    );
    const property = fc.asyncProperty(sessions, async (all) => {
      for (const [fields, rows, isChild] of all) {
        const parent_session_id = isChild && count > 0 ? `s${count}` : null;
        hermes.session(`s${++count}`, rows, { ...fields, parent_session_id });
      }
      expect(await api.app.refresh()).toEqual({ problems: [] });
      await api.episodes.completeSearch();
      for (const { id } of (await api.outcomes.list({ limit: 30 })).episodes)
        await api.outcomes.timeline({ id });
      await Promise.all([
        api.confidence.insights({}),
        api.episodes.senders(),
        api.outcomes.facets(),
        api.outcomes.questions(),
      ]);
    });
    await fc.assert(property, { ...runs(6), endOnFailure: true });
  });

  test('a staged record, it can be reviewed, and the home stays as it is', async () => {
    const { api, home, waiting } = await testInbox();
    const payload = recordOf({
      action: ['create', 'edit', 'patch', 'delete', 'write_file', 'remove_file', 'batch', 'add', 'replace'],
      name: ['notes', 'fresh'],
      category: [null, 'web'],
      content: [skillText('notes', 'New.'), '---\n'],
      old_string: ['First.', '.'],
      new_string: ['$&', ''],
      file_path: ['SKILL.md', 'references/a.md', 'references/../../x', 'SKILL.md/a'],
      file_content: ['text'],
      target: ['memory', 'user'],
      old_text: ['a'],
    });
    const header = recordOf({ origin: ['assistant_tool'], created_at: [1.7e9] });
    const property = fc.asyncProperty(
      header,
      payload,
      fc.option(fc.array(payload, { maxLength: 2 }), { freq: 2 }),
      fc.constantFrom('skills', 'memory'),
      async (fields, first, operations, subsystem) => {
        put(
          home,
          `pending/${subsystem}/a.json`,
          JSON.stringify({ ...fields, payload: { ...first, operations } }),
        );
        const before = fingerprint(home);
        expect(JSON.stringify(await api.app.refresh())).not.toContain('pending');
        const [proposal] = await waiting();
        const { files } = await api.inbox.review({ id: proposal?.id ?? '' });
        expect(files.filter(({ path }) => path.split('/').includes('..'))).toEqual([]);
        expect(fingerprint(home)).toEqual(before);
        rmSync(join(home, 'pending'), { recursive: true });
        await waiting();
      },
    );
    await fc.assert(property, runs(15));
  });

  test('cron/jobs.json, each job is listed or counted as left out, and adding one keeps the others', () => {
    const { home } = writtenHome();
    const job = recordOf({
      id: ['j1'],
      name: ['Nightly'],
      skills: [['a'], 'a'],
      schedule: [{ kind: 'cron', expr: '0 7 * * *', display: 'daily' }],
      enabled: [true],
      origin: [null],
    });
    const property = fc.property(fc.array(fc.oneof(job, fc.jsonValue()), { maxLength: 4 }), (jobs) => {
      const text = JSON.stringify({ jobs });
      put(home, 'cron/jobs.json', text);
      const read = readCronJobs(home);
      expect(read.jobs.length + read.problems.length).toBe(jobs.length);
      const settings = { deliver: 'local', origin: null, ...settingsOfJob(text, 'j1')?.settings };
      const added = withPausedJob(text, 'a.py', { ...settings, schedule: cronSchedule('0 7 * * *') }, NOW);
      expect(JSON.parse(added ?? '').jobs.slice(0, -1)).toEqual(JSON.parse(text).jobs);
    });
    fc.assert(property, runs(100));
  });

  test('the text around a token, the token is masked, and what is found does not overlap', () => {
    const around = madeOf([
      'token',
      'password',
      'next_token',
      '=',
      ': ',
      ' is ',
      '"',
      "'",
      '\\n',
      ' ',
      '\n',
      'Bearer ',
      '://a:',
      '@b',
      'curl -u ',
      '[masked]',
      '$',
      '&',
      'abc123',
    ]);
    const secret = fc.constantFrom(
      `ghp_${'zq7lm2xv9r'.repeat(3)}`,
      'DB_PASSWORD=zq7lm2xv9r',
      '"api_key": "zq7lm2xv9r"',
    );
    const property = fc.property(around, secret, around, (before, planted, after) => {
      const text = `${before} ${planted} ${after}`;
      expect(maskSecrets(text)).not.toContain('zq7lm2');
      const ends = findSecrets(text).flatMap(({ start, end }) => [start, end]);
      expect(ends).toEqual(ends.toSorted((a, b) => a - b));
    });
    fc.assert(property, runs(300));
  });
});
