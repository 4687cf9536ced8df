import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { sh } from '../../../../e2e/support/episode.ts';
import { reflexYaml } from '../../../../e2e/support/reflex.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { requireReflex } from '../file/parse.ts';
import { play } from '../interpreter.ts';
import { startingValues } from '../render.ts';
import { pythonScript } from './python.ts';

const timeZone = 'Pacific/Kiritimati';

/** The answer, or null where the run stops. */
function byTheDesk(file: ReflexFile, client: string): string | null {
  const values = startingValues(file, { client }, new Date(), { timeZone });
  return play(file, { values }, ({ call }) => {
    const command = String(call.args.command);
    const { stdout, status } = spawnSync('bash', ['--norc', '-c', command], { encoding: 'utf8' });
    return sh(command, stdout.trim(), status ?? 1).result;
  }).answer;
}

function byTheScript(file: ReflexFile, client: string): string | null {
  const folder = mkdtempSync(join(tmpdir(), 'export-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'run.py'), pythonScript(file, { timeZone }));
  const ran = spawnSync('python3', [join(folder, 'run.py'), `--client=${client}`], { encoding: 'utf8' });
  expect(ran.stderr).not.toContain('Traceback');
  return ran.status === 0 ? ran.stdout.replace(/\n$/, '') : null;
}

function expectSame(steps: (string | Partial<ReflexStep>)[], rest: Partial<ReflexFile>, client = 'Acme') {
  const file = requireReflex(reflexYaml(steps, {}, { slots: { client: { type: 'text' } }, ...rest }), 'task');
  const answer = byTheDesk(file, client);
  expect(byTheScript(file, client)).toBe(answer);
  return answer;
}

const printing = (output: string, rest: Partial<ReflexStep>) => ({
  args: { command: `printf '${output}'` },
  ...rest,
});

it('passes any value on as the desk does, or refuses it as the desk does', () => {
  const pieces = ['a', 'é東', ' ', "'", '"', '$(id)', '`', '\\', '*', ';', '-', '../', '~/', '!', '{a,b}'];
  const command = `printf '[%s]' {{client}} "{{client}}" '{{client}}' x{{client}}`;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }), (parts) => {
      expectSame([command], { answer: '{{s1.output}}' }, parts.join(''));
    }),
    { numRuns: 12 },
  );
});

it('takes a negative number only where it cannot be read as an option', () => {
  const rest = { slots: { client: { type: 'number', min: -9 } }, answer: '{{s1.output}}' } as const;
  expect(expectSame(['echo by={{client}}'], rest, '-5')).toBe('by=-5');
  expect(expectSame(['echo {{client}}'], rest, '-5')).toBeNull();
});

it.each<[string, NonNullable<ReflexStep['capture']>[string], string | null]>([
  ['{"a":[{"id":"x y"}]}', { json: 'a[0].id' }, 'x y'],
  ['{"a":12.0}', { json: '$.a' }, '12'],
  ['{"a":{"b":[true,1.50]}}', { json: 'a' }, '{"b":[true,1.5]}'],
  ['{"a":null}', { json: 'a' }, null],
  ['{"a":[1,2]}', { json: 'a.-1' }, null],
  ['{"a":12345678901234567890}', { json: 'a' }, null],
  ['a, b ,c', { field: 2, separator: ',' }, 'b'],
  ['a  b', { field: 2 }, 'b'],
  ['a b\\nc d', { field: 2 }, null],
  ['id 7\\nid 7', { pattern: '^id (\\d+)$' }, '7'],
  ['id 7 id 8', { pattern: 'id (\\d+)' }, null],
  ['café', { pattern: '(\\w+)' }, 'caf'],
  ['host Öl-2 up', { pattern: 'host (\\pL+-[\\pL\\d]+)[^\\pL]' }, 'Öl-2'],
])('captures from %s alike', (output, value, answer) => {
  expect(expectSame([printing(output, { capture: { value } })], { answer: '{{s1.value}}' })).toBe(answer);
});

it.each<[string, ReflexStep['expect'], boolean]>([
  ['a\\nb', { lines: 2, not_empty: true, matches: '^b$' }, true],
  ['a\\fb', { lines: 1 }, true],
  ['', { not_empty: true }, false],
  [' \\n', { empty: true }, true],
  ['a', { empty: true }, false],
  ['to Acme', { contains: ['{{client}}'], lacks: ['ERROR'] }, true],
  ['ERROR', { lacks: ['ERROR'] }, false],
  ['{"a":0,"b":false}', { json_keys: ['a', 'b'] }, true],
  ['{"a":""}', { json_keys: ['a'] }, false],
  ['a', { exit_code: 1 }, false],
])('checks %j against %j alike', (output, checks, passes) => {
  expect(expectSame([printing(output, { expect: checks })], { answer: 'ok' }) !== null).toBe(passes);
});

it('reads the clock alike', () => {
  const format = '%F %y %-d %-m %j %G-W%V %A %a %B %b Q%q %%q';
  const bounds = (['week', 'month', 'quarter', 'year'] as const).map((start_of) => [
    start_of,
    { days: -1, months: -1, start_of, format },
  ]);
  const clock = { day: { days: -3, months: -13, format }, ...Object.fromEntries(bounds) };
  const answer = '{{day}} {{week}} {{month}} {{quarter}} {{year}}';
  expect(expectSame(['true'], { clock, answer })).toMatch(/^\d{4}-/);
});

it('keeps the pattern that the compiler learns for an identifier', () => {
  const slots = { client: { type: 'text', pattern: String.raw`\pL+-\d+` } } as const;
  expect(expectSame(['echo {{client}}'], { slots, answer: '{{s1.output}}' }, 'OPS-41')).toBe('OPS-41');
});
