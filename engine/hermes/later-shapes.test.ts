import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { put } from '../../e2e/support/files.ts';
import { writtenHome } from '../../e2e/support/history.ts';
import { ran, reply, tool, user } from '../../e2e/support/state-writer.ts';
import { applyMemoryWrites, memoryWritesOf } from './memory-writes.ts';
import { requestOf } from './request.ts';

const CRON =
  '[IMPORTANT: You are running as a scheduled cron job. Put [CRON_FAILURE] on the first line.]\n\n';
const NOTEPAD =
  '## Job notepad (persistent across runs)\nIt survives between runs:\n`hermes cron notepad ab set <key> <value>`.\n\n';
const block = (title: string, output: string): string =>
  `## ${title}\nThe following is some data.\n\n\`\`\`\n${output}\n\`\`\`\n\n`;
const CHANGE =
  '## MONITOR CHANGE DETECTED\n\nIt changed.\n\n```diff\n-a\n+b\n```\n\n### Current output\n\n```\nb\n```';

describe("a cron run's message", () => {
  test("whichever sections it has, they are inputs and the job's prompt is what is left", () => {
    const sections = [
      ['notepad', '- cursor: 7\n- seen: a\nb', (text: string) => `${NOTEPAD}${text}\n\n`],
      [
        'previous_run',
        '# Report\n```sh\nls\n```',
        (text: string) => block("Your previous run's output", text),
      ],
      ['job_cd', 'three rows', (text: string) => block("Output from job 'cd'", text)],
      ['script', 'a\n\n## Run Context\nb', (text: string) => block('Script Output', text)],
    ] as const;
    const trailing = [
      ['run_context', 'only Berlin\n\nthis time'],
      ['monitor_change', CHANGE],
    ] as const;
    const prompts = fc.constantFrom('ship it', '', '## Task\nRun:\n\n```\n./ship\n```\n\n- then: report');
    fc.assert(
      fc.property(fc.subarray([...sections]), prompts, fc.subarray([...trailing]), (before, text, after) => {
        const message = [
          ...before.map(([, output, write]) => write(output)),
          text,
          ...after.map(([, output]) => `\n\n## Run Context\n${output}`),
        ];
        expect(requestOf(CRON + message.join(''))).toMatchObject({
          text,
          unknown: null,
          inputs: [...before, ...after].map(([name, output]) => ({ name, output, exact: true })),
        });
      }),
    );
  });

  test("notes with blank lines end where the job's prompt begins", () => {
    const notes = fc.constantFrom('- a: 1', '- a: 1\n\nmore\n\n- b: 2', '- a: x\n\nship it\n\n- b: 2');
    const prompts = fc.constantFrom('ship it', '', 'Check:\n\n- disk: free\n\nThen report.\n');
    const after = fc.constantFrom('', '\n\n## Run Context\nonly Berlin\n\nship it');
    fc.assert(
      fc.property(notes, prompts, after, (output, prompt, context) => {
        const { text, inputs } = requestOf(`${CRON}${NOTEPAD}${output}\n\n${prompt}${context}`, () => prompt);
        expect([text, inputs[0]?.output, inputs.length]).toEqual([prompt.trim(), output, context ? 2 : 1]);
      }),
    );
  });

  test("a recorded run's notes are told from its prompt by the job, or by a blank line once that has changed", () => {
    const home = writtenHome('v0.20.0');
    put(home.home, 'cron/jobs.json', JSON.stringify({ jobs: [{ id: 'ab', prompt: 'ship it' }] }));
    const run = (day: number, rest: string) =>
      home.hermes.session(`cron_ab_2026010${day}_070000`, [user(CRON + NOTEPAD + rest), reply('Done.')]);
    run(1, '- a: 1\n\nbuild it');
    run(2, '- a: 1\n\nmore\n\nship it');
    expect(
      home
        .read()
        .map(({ request }) => request)
        .sort(),
    ).toEqual(['build it', 'ship it']);
  });

  test('an output whose middle Hermes cut is not exact, though a fence was cut with it', () => {
    const cut = `${'```\n\n'.padEnd(4000, 'x')}\n\n[... 12 chars omitted ...]\n\n${'🙂'.repeat(4000)}`;
    expect(requestOf(`${CRON}${block("Your previous run's output", cut)}ship it`)).toMatchObject({
      text: 'ship it',
      inputs: [{ name: 'previous_run', output: cut, exact: false }],
    });
  });

  test.each([block('Inbox digest', 'two mails'), `## Weather\nrain\n\n${block('Script Output', 'ok')}`])(
    'the section %j is unknown',
    (section) => expect(requestOf(`${CRON}${section}ship it`).unknown).toMatch(/section/),
  );
});

describe('a wrapper', () => {
  const voice = (words: string) => `[The user sent a voice message~ Here's what they said: "${words}"]\n\n`;
  const NO_TEXT = '(The user sent a message with no text content)';

  test.each([
    [voice('ship it') + NO_TEXT, 'ship it'],
    [`${voice('ship it')}[Anna] ${NO_TEXT}`, 'ship it'],
    [`[Replying to: "done?"]\n\n${voice('ship [it')}`, 'ship [it'],
    [`${voice('ship "it"')}${voice('today')}to staging`, 'ship "it"\n\ntoday\n\nto staging'],
    [`[voice message could not be transcribed]\n\n${NO_TEXT}`, ''],
  ])('the voice message %j says %j', (message, text) => {
    expect(requestOf(message)).toMatchObject({ from: 'person', text, exact: false, unknown: null });
  });

  test.each([
    '[Calendar context: two meetings today]\n\nship it',
    '[Routine wake-up]',
    '[CHANNEL TOPIC]\nreleases\n\nship it',
    '[location_context: near the office]\nship it',
    '[sticker could not be downloaded in time]\n\nship it',
    '<system-reminder>Keep all your replies short.</system-reminder> ship it',
    '[Focus mode is on, so keep your replies short] ship it',
    '[System note: reset.]\n\n<turn-context>\nrain\n</turn-context>\nship it',
  ])('%j is unknown', (message) => expect(requestOf(message).unknown).toMatch(/wrapper/));

  test.each([
    '[urgent] ship it',
    '[urgent fix]\nship it',
    '[for the call with the bank today] ship it',
    '[Project Alpha]\n\nship it',
    '[Maria del Carmen de la Cruz Ortega] ship it',
    '[Desktop Entry]\nName=Desk\nwhy no icon?',
    '[remote "origin"]\n\turl = x\nis this right?',
    '[object Object]\nwhy do I see this?',
    '[ERROR: could not reach the database, giving up] what now?',
    '[Thu Dec 31 10:00:01 UTC 2026]\ndisk full',
    '[The notes, as I wrote them for you][1] sum up',
    '<v-btn color="red">Go</v-btn> why is this blue?',
    '<router-view>\n  <p>Hi</p>\n</router-view>\nwhy is this empty?',
    '[Anna de la Cruz] ship it',
    '[server]\nport = 1\nis this right?',
    '[1, 2, 3]\nadd these',
    '[the notes that I wrote for you today](https://example.com) sum up',
    '[Tue Dec 3 10:00:01 2026] error: no disk',
    '<div>why is this red?</div>',
    '[Content of a.txt]:\nhello\n\nsum up',
  ])('%j is not', (message) => expect(requestOf(message).unknown).toBeNull());
});

describe('the rows of a turn', () => {
  const steer = '[OUT-OF-BAND USER MESSAGE — from the user]\nstaging only\n[/OUT-OF-BAND USER MESSAGE]';
  const read = (rows: ReturnType<typeof ran>) => {
    const home = writtenHome('v0.20.0');
    home.hermes.session('s', rows);
    return home.read();
  };

  test.each([
    [[...ran('./build'), user(steer, { display_kind: 'steer' })]],
    [tool('terminal', { command: './build' }, `{"output": "ok", "exit_code": 0}\n\n${steer}`)],
  ])('words in mid-turn stay in their turn, whose request is then not all that was asked', (rows) => {
    expect(read([user('ship it'), ...rows, ...ran('./ship'), reply('Shipped.')])).toMatchObject([
      {
        request: 'ship it',
        request_exact: false,
        inputs: [{ name: 'steer', output: 'staging only' }],
        steps: [{}, {}],
        reply: 'Shipped.',
      },
    ]);
  });

  test.each(['internal_notification', 'process_complete', 'personality_switch'])(
    '%s is no request',
    (kind) => {
      const notice = user('Something has happened.', { display_kind: kind });
      expect(read([user('ship it'), ...ran('./ship'), notice, reply('Shipped.')])).toMatchObject([
        { request: 'ship it', reply: 'Shipped.', unknown_shape: null },
      ]);
    },
  );

  test.each(['[Heartbeat — recurring instruction, fires every 5m]', '[/loop wakeup #3, every 5m]'])(
    'the work after %s is no part of the turn before it',
    (mark) => {
      const beat = user(`${mark}\ncheck the queue`);
      expect(
        read([user('ship it'), reply('Shipped.'), beat, ...ran('./queue'), reply('Empty.')]),
      ).toMatchObject([{ steps: [], reply: 'Shipped.' }]);
    },
  );

  test("Hermes's end to a failed turn is no reply, and no model call", () => {
    const end = reply('Nothing came of it.', { display_kind: 'failed_turn', finish_reason: null });
    expect(read([user('ship it'), end])).toMatchObject([
      { reply: null, ending: 'no_reply', api_calls: 0, notices: ['turn_failed'] },
    ]);
  });
});

describe('a staged memory write', () => {
  const applied = (payload: Record<string, unknown>, before = 'Likes tea at 1000\n§\nLikes tea cake') =>
    applyMemoryWrites(before, memoryWritesOf(payload).writes);
  const pinned = { old_text: 'tea ', matched_entry: 'Likes tea cake' };

  test('a patch changes one span of the pinned entry, spaces and all', () => {
    expect(applied({ action: 'patch', ...pinned, content: '$& ' })).toBe(
      'Likes tea at 1000\n§\nLikes $& cake',
    );
  });

  test('a batch may say new_text, and each write finds what the one before left', () => {
    const operations = [
      { action: 'add', content: '', new_text: 'Lives in Graz' },
      { action: 'patch', old_text: 'Graz', new_text: 'Linz', matched_entry: 'Lives in Graz' },
      { action: 'remove', ...pinned },
    ];
    expect(applied({ action: 'batch', operations })).toBe('Likes tea at 1000\n§\nLives in Linz');
  });

  test.each(['patch', 'replace', 'remove'])('%s is refused once its entry has changed', (action) => {
    expect(() => applied({ action, ...pinned, content: 'x' }, 'Likes tea cake, not pie')).toThrow(
      /has changed/,
    );
  });

  test('a span that occurs twice is refused, even where the two overlap', () => {
    expect(() => applied({ action: 'patch', old_text: '00', content: '1' })).toThrow(/more than once/);
  });
});
