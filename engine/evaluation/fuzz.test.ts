import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AGENT, testDesk } from '../../e2e/support/desk.ts';
import { sh } from '../../e2e/support/episode.ts';
import { put } from '../../e2e/support/files.ts';
import { FUZZ_MS, madeOf, mangled, runs, YAML_MARKS } from '../../e2e/support/fuzz.ts';
import { NOW } from '../../e2e/support/homes.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import type { Parsed } from '../reflexes/program/file/located.ts';
import { parseReflex } from '../reflexes/program/file/parse.ts';
import { printReflex } from '../reflexes/program/file/print.ts';
import { buildMatcher } from '../reflexes/match/matcher.ts';
import { renderCommand } from '../reflexes/program/shell/command-template.ts';
import { attempt } from '../reflexes/program/attempt.ts';
import { planSteps } from '../reflexes/program/plan.ts';
import { propose } from '../review/propose.ts';
import { scanHome } from '../versions/scan.ts';
import { parseSuite } from './suites/parse.ts';
import { breaches, shortfalls } from './trials/assertions.ts';

function exampleIn(page: string): string {
  const manual = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  return /```yaml\n(.*?)```/s.exec(manual)?.[1] ?? '';
}

/** A fault of the parser's own would be caught and shown like any other. */
function expectLocated({ errors }: Parsed<unknown> & { ok: false }, text: string): void {
  expect(errors[0]?.line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
  expect(JSON.stringify(errors)).not.toMatch(
    /Cannot read|not a function|not iterable|call stack|Invalid time/,
  );
}

/** Places in a command, each with a gap that takes a slot or another of them. */
const PLACES = [
  ...[
    '"_"',
    "'_'",
    "$'_'",
    'a_',
    '\\_',
    '$_',
    '$(echo _)',
    '`echo _`',
    '`echo \\`echo _\\``',
    '<(echo _)',
    '{a,_}',
  ],
  ...[
    '${x:-_}',
    '${x/a/_}',
    '${x[_]}',
    '${PWD:_}',
    '$((_))',
    '$[_]',
    'a # _\n',
    '<<E\n_\nE\n',
    "<<'E'\n_\nE\n",
    '<<<_',
  ],
  ...[
    '; eval echo _',
    '; x=_; echo "$x"',
    '; x[_]=1',
    '; x=(_)',
    '; [[ _ -eq 1 ]]',
    '; [[ a =~ _ ]]',
    '; ((_))',
    '; let _',
  ],
  ...[
    '; case _ in a) ;; esac',
    '; for x in _; do :; done',
    '; trap _ EXIT',
    '; declare _=1',
    '; printf -v _ a',
    '; test -v _',
  ],
  ...['; read _ <<<a', '; unset _', '; declare -i x=_', '; builtin eval echo _', '; command eval echo _'],
];
const nested = fc
  .array(fc.constantFrom(...PLACES), { minLength: 1, maxLength: 3 })
  .map((places) => `echo ${places.reduce((inner, place) => place.split('_').join(inner), '{{v}}')}`);
/** Each prints RAN2 only if bash takes it for code. */
const VALUES = [
  '$(echo RAN$((1+1)) >&2)',
  'x[$(echo RAN$((1+1)) >&2)]',
  ...['', "'", '"', '`', '\n', ')', "\\'"].map((mark) => `a${mark};echo RAN$((1+1)) >&2;${mark}`),
];

describe('whatever is put in', { timeout: FUZZ_MS }, () => {
  test('a reflex file, its fault has a line, or it prints back the same and can be matched and planned', () => {
    const marks = [...YAML_MARKS, '{{', '}}', '{{day}}', '%', '$(', '99999999999', 'text', 'number', 'model'];
    const property = fc.property(mangled(exampleIn('reflex-file.md'), marks), (text) => {
      const parsed = parseReflex(text);
      if (!parsed.ok) return expectLocated(parsed, text);
      const { file } = parsed;
      expect(parseReflex(printReflex(file))).toEqual(parsed);
      const { fit } = buildMatcher([{ file }]).match('show errors for api since yesterday', { now: NOW });
      planSteps(file, fit?.slots ?? {}, NOW, {});
    });
    fc.assert(property, runs(150));
  });

  test('a suite, its fault has a line, or its cases can be judged', () => {
    const trace = {
      steps: [sh('deploy')],
      loading: [],
      reply: '{}',
      model_calls: 1,
      skill_loaded: true,
      written: new Map(),
    };
    const property = fc.property(
      mangled(exampleIn('evaluation.md'), [...YAML_MARKS, '(', '*', '../']),
      (text) => {
        const parsed = parseSuite(text);
        if (!parsed.ok) return expectLocated(parsed, text);
        for (const each of parsed.file.cases)
          for (const { code } of [...breaches(each.expect, trace), ...shortfalls(each.expect, trace)])
            expect(each.expect).toHaveProperty(code);
      },
    );
    fc.assert(property, runs(100));
  });

  test.skipIf(process.platform === 'win32')(
    'a command around a slot, real bash never runs the slot’s value',
    () => {
      const { work } = testDesk();
      const script = 'PATH=; for command; do (set --; eval "$command"); done';
      const errorsOf = (commands: string[]): string =>
        spawnSync('bash', ['--norc', '-c', script, '_', ...commands], { cwd: work, encoding: 'utf8' }).stderr;
      expect(errorsOf([`echo "${VALUES[0]}"`])).toMatch(/^RAN2/m);
      const property = fc.property(nested, (template) => {
        const commands = VALUES.flatMap((value) => {
          const rendered = attempt(() => ({
            command: renderCommand(template, () => value),
          }));
          return rendered.ok && !rendered.command.includes('\0') ? rendered.command : [];
        });
        if (commands.length > 0) expect(errorsOf(commands)).not.toMatch(/^RAN2/m);
      });
      fc.assert(property, runs(100));
    },
  );

  test('a proposal’s files, git applies its patch to the same bytes', async () => {
    const { api, desk, home } = await testInbox();
    const lines = [
      'a\n',
      'b\n',
      '\n',
      'c',
      '--- a\n',
      '+++ b\n',
      '@@ -1 +1 @@\n',
      '\\ No newline at end of file\n',
      '-- \n',
    ];
    const text = madeOf(lines).map((each) => each.toWellFormed().replaceAll('\0', ''));
    const name = fc.constantFrom('a.md', 'a b.md', 'é"x.md', 'a\u00a0b.md');
    const property = fc.asyncProperty(name, text, text, async (file, before, after) => {
      fc.pre(before !== after);
      const path = `references/${file}`;
      put(home, `skills/notes/${path}`, before);
      scanHome(desk);
      const files = { [path]: after };
      const { id } = propose(desk, AGENT, {
        kind: 'skill',
        subject: 'notes',
        files,
        origin: 'agent',
        summary: after,
      });
      const input = (await api.evaluation.patch({ id })).text;
      execFileSync('git', ['-c', 'core.autocrlf=false', 'apply'], { cwd: home, input, stdio: 'pipe' });
      expect(readFileSync(join(home, 'skills/notes', path), 'utf8')).toBe(after);
    });
    await fc.assert(property, runs(15));
  });
});
