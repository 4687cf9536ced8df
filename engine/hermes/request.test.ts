import fc from 'fast-check';
import { expect, test } from 'vitest';
import { requestOf } from './request.ts';

const SKILL = '---\nname: deploy\n---\n\nRun it.';
const SLASH = `[IMPORTANT: The user has invoked the "web/ship" skill, shown below.]\n\n${SKILL}`;
const INSTRUCTION = '\n\nThe user has provided the following instruction alongside the skill invocation: ';
const CRON =
  '[IMPORTANT: You are running as a scheduled cron job. Say "[SILENT]" or [SILENT] and nothing more.]\n\n';

test.each([
  ['[System note: The session was reset.]\n\nship it', true],
  ['[Note: model was just switched from a to b.]\n\n[Voice input — be brief.] ship it', true],
  ['[Replying to: "see ] and [this"]\n\nship it', false],
  [
    "[The user sent an image~ Here's what I can see:\na [red] button]\n[If you need a closer look, use vision_analyze]\n\nship it",
    false,
  ],
  ['ship it\n\n[Image attached at: /tmp/a.png]\n[screenshot]', false],
  ['[anna] lunch?\n\n[New message]\nship it', false],
  ['[CONTEXT COMPACTION] old\n--- END OF CONTEXT SUMMARY — go on ---\n\nship it', true],
  [`${SLASH}${INSTRUCTION}ship it\n\n[Runtime note: x]`, true],
  [
    `${CRON}## Output from job 'ab'\nUse it.\n\n\`\`\`\n# Report\n\`\`\`sh\nls\n\`\`\`\n\nmore\n\`\`\`\n\nship it`,
    true,
  ],
])('the words of %j are found', (message, exact) => {
  expect(requestOf(message)).toMatchObject({ text: 'ship it', exact });
});

test.each([
  '[System: Continue now.]',
  '[SYSTEM: Background process 7 completed]',
  '[ASYNC DELEGATION COMPLETE]\nok',
  '[CONTEXT SUMMARY]: old',
  '[System note: The previous turn was interrupted.]',
  "You've reached the maximum number of tool-calling iterations allowed.",
  'Review the conversation above and consider saving a skill.',
])('%j is no request', (message) => {
  expect(requestOf(message).from).toBe('hermes');
});

test.each(['[urgent] ship it', 'Review the conversation above and list the dates'])(
  "%j is the person's own",
  (text) => {
    expect(requestOf(text)).toEqual({
      from: 'person',
      text,
      skills: [],
      exact: true,
      inputs: [],
      notices: [],
      unknown: null,
    });
  },
);

test("a cron job's skill is known by its own name, however the job spelled it", () => {
  expect(requestOf(`${SLASH}${INSTRUCTION}${CRON}ship it`)).toMatchObject({
    from: 'cron',
    skills: [{ name: 'deploy', via: 'cron', text: SKILL }],
  });
});

test("a channel's skill is told from the message that follows it", () => {
  const message = `[IMPORTANT: The "deploy" skill is auto-loaded. Follow it.]\n\n${SKILL}\n\n[Skill directory: /s/deploy]\nResolve paths there.\n\nship it\n\ntoday`;
  expect(requestOf(message)).toMatchObject({
    text: 'ship it\n\ntoday',
    skills: [{ via: 'channel', text: SKILL, dir: '/s/deploy' }],
  });
});

test('any words come back unchanged from a slash command or a cron run', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('', SLASH + INSTRUCTION, CRON),
      (words, wrapper) => {
        expect(requestOf(`${wrapper}do ${words}`).text).toBe(`do ${words}`.trim());
      },
    ),
  );
});

const block = (title: string, output: string): string =>
  `## ${title}\nUse it.\n\n\`\`\`\n${output}\n\`\`\`\n\n`;
const input = (name: string, output: string) => ({ name, output, failed: false, exact: true });

test.each([
  'disk 41%',
  '```\nls\n```',
  '# Report\n```sh\nls\n```\n\nmore',
  'a fence that never closes\n```\nmore',
  'a stray fence\n```\n\nmore',
])("a script's output %j is an input, and no part of the prompt", (output) => {
  for (const text of ['ship it', 'run\n```\n./ship\n```\n\nand report', ''])
    expect(requestOf(CRON + block('Script Output', output) + text)).toMatchObject({
      text,
      exact: true,
      inputs: [input('script', output)],
    });
});

test("another job's output stays whole though it quotes that job's skill, notice and script", () => {
  const quoted = `## Prompt\n\n${SLASH}${INSTRUCTION}${CRON}${block('Script Output', 'inner')}count\n\n## Response\n\n7`;
  const message = `${SLASH}${INSTRUCTION}${CRON}${block("Output from job 'ab'", quoted)}${block('Script Error', 'no disk')}ship it`;
  expect(requestOf(message)).toMatchObject({
    text: 'ship it',
    skills: [{ name: 'deploy' }],
    inputs: [input('job_ab', quoted), { ...input('script', 'no disk'), failed: true }],
  });
});

test('an output that Hermes cut inside a fence is not exact', () => {
  const cut = `${'```\n\n'.padEnd(8000, 'x')}\n\n[... output truncated ...]`;
  expect(requestOf(`${CRON}${block("Output from job 'ab'", cut)}ship it`)).toMatchObject({
    text: 'ship it',
    inputs: [{ output: cut, exact: false }],
  });
});

test('a script that printed nothing is an empty input', () => {
  expect(requestOf(`${CRON}[Script ran successfully but produced no output.]\n\nship it`)).toMatchObject({
    text: 'ship it',
    inputs: [input('script', '')],
  });
});

test("whatever a script prints, a run that is read as the job's prompt has all of it as its input", () => {
  const line = fc.constantFrom('```', '```sh', '', 'ok', '## Script Output\nUse it.\n\n```', 'ship it');
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const output = ['first', ...lines, 'last'].join('\n');
      const { text, inputs } = requestOf(`${CRON}${block('Script Output', output)}ship it`);
      expect(text === 'ship it').toBe(inputs[0]?.output === output);
    }),
  );
});

test('a skipped skill is a notice, and the prompt is still found', () => {
  const skipped =
    '[IMPORTANT: The following skill(s) were listed for this job but could not be found and were skipped: a.]';
  expect(requestOf(`${skipped}${INSTRUCTION}${CRON}ship it`)).toMatchObject({
    from: 'cron',
    text: 'ship it',
    notices: ['skill_skipped'],
  });
});
