import { describe, expect, test } from 'vitest';
import { parseReflex, requireReflex } from './file/parse.ts';
import { printReflex } from './file/print.ts';
import { play } from './interpreter.ts';

const HEAD = 'format: 2\nname: t\nwhen: { requests: [go] }\n';
const LOOK = 'steps:\n  - { id: look, tool: terminal, args: { command: ./look } }\n';
const fileOf = (body) => requireReflex(HEAD + body, 't.yaml');
const printed = (output, exit_code = 0, exact = true) => ({ fields: { output, exit_code }, text: '', exact });
const checking = (checks) =>
  fileOf(`${LOOK}branches:\n  - when: { look: ${JSON.stringify(checks)} }\n    answer: silent`);
const run = (file, output, start = {}) => play(file, { values: {}, ...start }, () => printed(output));
const accepts = (checks, output, start) => run(checking(checks), output, start).state === 'answered';

describe('branches', () => {
  const file = fileOf(`${LOOK}  - { id: water, tool: terminal, args: { command: "./water {{look.bed}}" } }
branches:
  - run: [look]
    when: { look: { empty: true } }
    answer: silent
  - when:
      look:
        shapes: ["{{bed}} at {{n}}%"]
        values: { bed: { type: word, of: [north, south] }, n: { type: number, min: 10, max: 20 } }
    answer: "Watered {{look.bed}} at {{look.n}}%."
`);

  test('the first whose checks hold is taken, with its own steps', () => {
    expect(run(file, '')).toMatchObject({ state: 'answered', answer: '[SILENT]', branch: 0, played: [{}] });
    const watered = run(file, 'south   at 12%');
    expect(watered).toMatchObject({ answer: 'Watered south at 12%.', branch: 1 });
    expect(watered.played[1].call.args.command).toBe('./water south');
  });

  test.each(['south at 95%', 'south at 9%', 'west at 12%', 'south at 12%\nleak', 'south at 21%\nleak'])(
    '%j goes to the model before the write',
    (output) => {
      const ending = run(file, output);
      expect(ending).toMatchObject({
        state: 'handed_over',
        answer: null,
        branch: null,
        line: output.split('\n').at(-1),
      });
      expect(ending.played).toHaveLength(1);
    },
  );

  test('of two numbers out of range, the line shown holds the one furthest out', () => {
    const level = { type: 'number', min: 20, max: 96 };
    const inks = checking({ shapes: ['cyan {{a}}%', 'black {{b}}%'], values: { a: level, b: level } });
    expect(run(inks, 'cyan 99%\nblack 6%').line).toBe('black 6%');
    expect(run(inks, 'cyan 6%\nblack 99%').line).toBe('cyan 6%');
  });

  test('an error is a fallback, and a masked output is not accepted', () => {
    expect(play(file, { values: {} }, () => printed('', 2)).state).toBe('fell_back');
    expect(play(file, { values: {} }, () => null).reason.code).toBe('result_unknown');
    for (const output of ['', 'south at 12%'])
      expect(play(file, { values: {} }, () => printed(output, 0, false)).state).toBe('handed_over');
  });

  test('prints as it was read', () => {
    expect(requireReflex(printReflex(file), 't.yaml')).toEqual(file);
  });

  test('a step may not use what one of its branches does not give', () => {
    const parsed = parseReflex(printReflex({ ...file, branches: [{ ...file.branches[0], run: undefined }] }));
    expect(parsed.errors[0].message).toContain('{{look.bed}} is no slot');
  });

  test('a change of kind is news where the branch must repeat', () => {
    const repeating = fileOf(
      `${LOOK}branches:\n  - { when: { look: { empty: true } }, repeats: true, answer: silent }`,
    );
    const first = run(repeating, '', { last: run(repeating, 'down').seen });
    expect(first.state).toBe('handed_over');
    expect(run(repeating, '', { last: first.seen }).state).toBe('answered');
  });
});

test('an input is checked like a step, and one that no branch checks goes to the model', () => {
  const file = fileOf(
    'steps: []\nbranches:\n  - { when: { script: { shapes: [calm] } }, answer: "{{script.output}}" }',
  );
  const input = (output, more) => ({ name: 'script', output, failed: false, exact: true, ...more });
  const answerTo = (...inputs) => run(file, '', { inputs }).answer;
  expect(answerTo(input('calm\n'))).toBe('calm');
  expect(answerTo(input('storm'))).toBeNull();
  expect(answerTo(input('calm', { failed: true }))).toBeNull();
  expect(answerTo(input('calm'), input('calm', { name: 'job_1' }))).toBeNull();
  expect(answerTo()).toBeNull();
});

describe('values', () => {
  const one = (check) => ({ shapes: ['at {{v}}'], values: { v: check } });
  const after = (text) => ({ last: { values: { 'look.v': [text] }, branch: 0 } });

  test('a counter is held by its step', () => {
    const counter = one({ type: 'number', step: { min: 1, max: 5 } });
    expect(['1,003', '1000', '1009', '2'].map((n) => accepts(counter, `at ${n}`, after('1000')))).toEqual([
      true,
      false,
      false,
      false,
    ]);
    expect(accepts(counter, 'at 1003')).toBe(false);
  });

  test('an id that always changed must change', () => {
    const id = one({ type: 'id', like: ['R-#'], changes: true });
    expect(['R-8', 'R-7', 'X-8'].map((text) => accepts(id, `at ${text}`, after('R-7')))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test.each([
    ['%Y-%m-%d %H:%M', '2026-01-01 00:50', '2025-12-31 00:50'],
    ['%Y-%m-%dT%H:%M:%S%z', '2025-12-31T23:50:00Z', '2025-12-31T23:50:00+01:00'],
    ['%b %d %H:%M', 'Jan  1 00:50', 'Dec 31 23:00'],
    ['%H:%M', '00:50', '23:10'],
    ['%s', '1767225000', '1767125000'],
  ])('a time like %s is held by its age', (format, fresh, stale) => {
    const time = one({ type: 'time', format, age: { min: 0, max: 900 } });
    const start = { now: new Date('2026-01-01T00:00:00Z'), timeZone: 'Europe/Paris' };
    expect([fresh, stale].map((text) => accepts(time, `at ${text}`, start))).toEqual([true, false]);
  });

  test('a decimal comma is read as one', () => {
    const cold = one({ type: 'number', min: -20, max: -17.5, decimal_comma: true });
    expect(['-18,2', '-17,4', '18,2'].map((n) => accepts(cold, `at ${n}`))).toEqual([true, false, false]);
  });

  test('JSON is read in any order, and items cannot trade values', () => {
    const shapes = [
      'doors[] locked: true, name: "garage"',
      'doors[] locked: false, name: "gate"',
      'faults: []',
    ];
    const doors = (garage, gate, faults = []) =>
      JSON.stringify(
        {
          faults,
          doors: [
            { name: 'gate', locked: gate },
            { name: 'garage', locked: garage },
          ],
        },
        null,
        1,
      );
    expect(
      [doors(true, false), doors(false, true), doors(true, false, [1])].map((text) =>
        accepts({ json: true, shapes }, text),
      ),
    ).toEqual([true, false, false]);
  });
});
