import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { sh } from '../../../../e2e/support/episode.ts';
import { reflexYaml } from '../../../../e2e/support/reflex.ts';
import type { Checks, ValueCheck } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { literalTemplate, placeholdersIn } from '../../../../shared/reflex/template.ts';
import { jsonLines } from '../checks/lines.ts';
import { requireReflex } from '../file/parse.ts';
import { play } from '../interpreter.ts';
import { pythonScript } from './python.ts';

const CLIENT = 'A.c (me)';

/** Runs the script once for each output, in one process. Prints each answer, or null where it stops. */
const DRIVER = `
import contextlib, io, json, pathlib, sys
script, answers = compile(pathlib.Path("run.py").read_text("utf-8"), "run.py", "exec"), []
for output in json.load(sys.stdin):
    pathlib.Path("out").write_bytes(output.encode())
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(script, {"__name__": "__main__"})
            answers.append(printed.getvalue()[:-1])
        except SystemExit:
            answers.append(None)
print(json.dumps(answers))`;

const reflex = (rest: Partial<ReflexFile>): ReflexFile =>
  requireReflex(reflexYaml(['cat out'], {}, { format: 2, ...rest }), 'task');

/** Each place's check, then texts that it accepts and texts that are near. */
const PLACES: Record<string, [ValueCheck | null, string[], string[]]> = {
  n: [
    { type: 'number', min: -2, max: 1200.5 },
    ['-2', '007', '1,200.5', '13.90'],
    ['-2.01', '1200.51', '1,2', '1.2.3', '٣', '1e2', ''],
  ],
  eu: [{ type: 'number', min: 1, decimal_comma: true }, ['1', '1.234,5', '2,5'], ['0,9', '1.5', '1,2,3']],
  same: [{ type: 'number', equals: 'n' }, ['007', '-2'], ['7']],
  state: [
    { type: 'word', of: ['locked', 'a.b', 'up|é'] },
    ['locked', 'a.b', 'up|é'],
    ['unlocked', 'Locked', 'axb', 'up'],
  ],
  id: [
    { type: 'id', like: ['S-#', '*_*', '/**'] },
    ['S-12', 'é東_٣²', '/x/[y]'],
    ['S-', 'S-1a', 'a__b', '/ x', '_a', 'S-٣'],
  ],
  at: [{ type: 'time', format: '%H:%M' }, ['7:05', '23:59'], ['24:00', '7:5']],
  client: [null, [CLIENT], ['Abc (me)', 'Birch']],
};
const LINES = [
  'north: {{n}} kN',
  'north: {{eu}} kN',
  '{{n}} of {{same}} (done)',
  'door {{state}}',
  '{{id}} [:idle:] $^ \\pL "{{state}}"',
  'for {{client}} at {{at}}',
  'all well',
];

const either = <T>(usual: fc.Arbitrary<T>, odd: fc.Arbitrary<T>): fc.Arbitrary<T> =>
  fc.oneof({ weight: 14, arbitrary: usual }, odd);

function lineLike(shape: string): fc.Arbitrary<string> {
  const texts = placeholdersIn(shape).map((name) => {
    const [, accepted, near] = PLACES[name] ?? [null, [], []];
    return either(fc.constantFrom(...accepted), fc.constantFrom(...near));
  });
  const space = fc.constantFrom(' ', ' ', '  ', '\t', '\u00a0');
  const end = either(
    fc.constantFrom('', '', '\r', '\u001b[0m', '\ufeff'),
    fc.constantFrom('!', '\u001c', '\n', '\nerror'),
  );
  return fc.tuple(fc.tuple(...texts), space, end).map(([values, gap, tail]) => {
    const left = [...values];
    return shape.replaceAll(' ', gap).replace(/\{\{\w+\}\}/g, () => left.shift() ?? '') + tail;
  });
}

const shapes = fc
  .shuffledSubarray(LINES, { minLength: 1, maxLength: 3 })
  .chain((lines) =>
    fc.tuple(
      ...lines.map((line) =>
        fc
          .constantFrom({ min: 1, max: 1 }, { min: 0, max: 2 }, { min: 1 })
          .map((count) => ({ line, ...count })),
      ),
    ),
  );

const trial = shapes.chain((chosen) => {
  const names = [...new Set(chosen.flatMap(({ line }) => placeholdersIn(line)))].filter(
    (name) => PLACES[name]?.[0],
  );
  const values = Object.fromEntries(names.map((name) => [name, PLACES[name]?.[0] as ValueCheck]));
  const output = fc
    .tuple(
      ...chosen.map(({ line, min }) =>
        either(
          fc.array(lineLike(line), { minLength: min, maxLength: 1 }),
          fc.array(lineLike(line), { maxLength: 3 }),
        ),
      ),
    )
    .chain((lines) => fc.shuffledSubarray(lines.flat(), { minLength: lines.flat().length }))
    .map((lines) => lines.join('\n'));
  return fc.record({
    checks: fc
      .constantFrom<Checks>({}, {}, { lines: chosen.length }, { lines: { max: 2 } }, { empty: false })
      .map((more): Checks => ({ shapes: chosen, values, ...more })),
    answer: fc.constantFrom('silent', ...names.map((name) => `It is {{s1.${name}}}.`)),
    outputs: fc.array(output, { minLength: 25, maxLength: 25 }),
  });
});

/** The interpreter's answers, once the script is seen to give the same. */
function agreedAnswers(checks: Checks, answer: string, outputs: string[]): (string | null)[] {
  const cwd = mkdtempSync(join(tmpdir(), 'export-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const file = reflex({ branches: [{ when: { s1: checks }, answer }] });
  const answers = outputs.map(
    (output) => play(file, { values: { client: CLIENT } }, () => sh('cat out', output).result).answer,
  );
  writeFileSync(join(cwd, 'run.py'), pythonScript(file, {}));
  const options = { cwd, input: JSON.stringify(outputs), encoding: 'utf8' } as const;
  const ran = spawnSync('python3', ['-c', DRIVER, `--client=${CLIENT}`], options);
  expect(ran.stderr).toBe('');
  expect(JSON.parse(ran.stdout)).toEqual(answers);
  return answers;
}

it('accepts the outputs that the interpreter accepts, and no others, with the same answers', () => {
  const all: (string | null)[] = [];
  fc.assert(
    fc.property(
      trial,
      ({ checks, answer, outputs }) => void all.push(...agreedAnswers(checks, answer, outputs)),
    ),
    { numRuns: 30, endOnFailure: true },
  );
  const accepted = all.filter((answer) => answer !== null).length / all.length;
  expect(Math.min(accepted, 1 - accepted)).toBeGreaterThan(0.15);
});

const { container } = fc.letrec<{ container: unknown; value: unknown }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      null,
      true,
      0,
      12,
      -0.5,
      1e-5,
      1200,
      2 ** 64,
      '',
      'a  "é"\n',
      '{"k":[1,"x\\ny"]}',
      '[x\n\ny',
    ),
    tie('container'),
  ),
  container: fc.oneof(
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('a', 'B', '10', '9', 'a.b', '', '東', '@x'), tie('value'), { maxKeys: 3 }),
  ),
}));

it('reads JSON into the lines that the interpreter reads', () => {
  fc.assert(
    fc.property(container, container, (value, other) => {
      const [output, lines] = [JSON.stringify(value, null, 1), jsonLines(JSON.stringify(value)) ?? []];
      const checks = { json: true, lines: lines.length, shapes: lines.map(literalTemplate) };
      const outputs = [
        output,
        output.replaceAll(': 12,', ': 12.0,'),
        JSON.stringify(other),
        `${output},`,
        'NaN',
      ];
      expect(agreedAnswers(checks, 'Same.', outputs)[0]).toBe('Same.');
    }),
    { numRuns: 25, endOnFailure: true },
  );
});

it('holds lines to their order where the checks ask for it', () => {
  const checks = {
    ordered: true,
    shapes: ['a', { line: 'note', min: 0, max: 1 }, 'up', 'b', 'up', 'c', 'off'],
  };
  const outputs = ['a up b up c off', 'a note up b up c off', 'a up b off c up', 'a up up b c off'];
  const lines = outputs.map((output) => output.replaceAll(' ', '\n'));
  expect(agreedAnswers(checks, 'Same.', lines)).toEqual(['Same.', 'Same.', null, null]);
});

it('holds a number to another', () => {
  const values: Checks['values'] = { a: { type: 'number', at_most: 'b' }, b: { type: 'number' } };
  const outputs = ['9 of 10', '10 of 10', '10.5 of 10', '1,200 of 900'];
  expect(agreedAnswers({ shapes: ['{{a}} of {{b}}'], values }, 'Fits.', outputs)).toEqual([
    'Fits.',
    'Fits.',
    null,
    null,
  ]);
});

const holding = (x: ValueCheck): Partial<ReflexFile> => ({
  branches: [{ when: { s1: { shapes: ['{{x}}'], values: { x } } }, answer: 'silent' }],
});

it.each<[string, Partial<ReflexFile>]>([
  [
    '2 branches',
    {
      branches: [
        { when: { s1: { empty: true } }, answer: 'silent' },
        { when: {}, answer: 'model' },
      ],
    },
  ],
  ['the previous run went the same way', { branches: [{ when: {}, repeats: true, answer: 'silent' }] }],
  ['the input "script"', { branches: [{ when: { script: { empty: false } }, answer: 'silent' }] }],
  ['"step" of step "s1" compares with the previous run', holding({ type: 'number', step: { min: 0 } })],
  ['"changes" of step "s1"', holding({ type: 'id', like: ['#'], changes: true })],
  ['"age" of step "s1"', holding({ type: 'time', format: '%H:%M', age: { max: 60 } })],
])('refuses what a script cannot hold: %s', (reason, rest) => {
  const file = reflex(rest);
  expect(() => pythonScript(file, {})).toThrow(reason);
});
