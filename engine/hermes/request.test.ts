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
    false,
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
    expect(requestOf(text)).toEqual({ from: 'person', text, skills: [], exact: true });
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
