import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Refusal } from '../../../../shared/reason.ts';
import { pinCall } from '../pin.ts';
import { renderCommand } from './command-template.ts';

const render = (template: string, value: string): string => renderCommand(template, () => value);

const SHELL_SYNTAX = [
  ...Array.from('\'"\\$`!*?[]{}()<>|&;#~=,- \t\n\r./2é名😀'),
  '$(echo no)',
  '${HOME}',
  '{{v}}',
  '..',
  'END',
];
const value = fc.oneof(
  fc.array(fc.constantFrom(...SHELL_SYNTAX), { maxLength: 8 }).map((parts) => parts.join('')),
  fc.string({ unit: 'grapheme' }),
);

/** Each place for a value, and the arguments that `show` must then get. */
const PLACES: [string, (v: string) => string[]][] = [
  ['show {{v}}', (v) => [v]],
  ['show "{{v}}" end', (v) => [v, 'end']],
  ["show '{{v}}'", (v) => [v]],
  ['show --to={{v}}.txt', (v) => [`--to=${v}.txt`]],
  [`show "a \\$ {{v}} b"'c {{v}}'`, (v) => [`a $ ${v} bc ${v}`]],
  ['show -- {{v}}</dev/null', (v) => ['--', v]],
  ['show a{{{v}}}', (v) => [`a{${v}}`]],
  ['true && show x {{v}} | cat # note', (v) => ['x', v]],
  ['show "$(printf %s. {{v}})"', (v) => [`${v}.`]],
  [`bash -c 'printf "%s\\0" "$1"' _ {{v}}`, (v) => [v]],
  ["tr -d '\\0' <<END\n<{{v}}>\nEND\nshow ''", (v) => [`<${v}>\n`]],
  ["cat <<'END'\n{{v}}\nEND\nshow ''", (v) => [`${v}\n`]],
];

describe('a value in a command', () => {
  it('arrives in real bash intact, as one argument, unless it is refused', () => {
    let arrived = 0;
    const property = fc.property(value, (v) => {
      const cases = PLACES.flatMap(([template, wanted]) => {
        try {
          return [{ command: render(template, v), wanted: wanted(v) }];
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
          expect(v).toMatch(/^$|^[-~]|\.\.|END/);
          return [];
        }
      });
      const pinned = cases.map(
        ({ command }) => pinCall({ tool: 'terminal', args: { command } }, '/').args.command,
      );
      const script = [`show() { printf '%s\\0' "$@"; }`, ...pinned].join('\n');
      // Node's pipes are sockets, which makes bash take itself for a remote shell and read ~/.bashrc.
      const printed = execFileSync('bash', ['--norc', '-c', 'eval "$1"', '_', script], { encoding: 'utf8' });
      expect(printed.split('\0').slice(0, -1)).toEqual(cases.flatMap(({ wanted }) => wanted));
      arrived += cases.length;
    });
    fc.assert(property, { numRuns: 150 });
    expect(arrived).toBeGreaterThan(1200);
  });

  it('is written as a person would type it', () => {
    expect(render('bin/hours "{{v}}"', "O'Neil & Sons")).toBe(`bin/hours "O'Neil & Sons"`);
    expect(render('bin/hours {{v}}', '4.5')).toBe('bin/hours 4.5');
  });

  it.each([
    ['rm {{v}}', '-rf', 'option'],
    ['rm "{{v}}.txt"', '--help', 'option'],
    ['cat notes/{{v}}', '../../secret', 'climbs'],
    ['rm -r {{v}}/', '', 'empty'],
    ['mkdir {{v}}', '~/new', '~'],
    ['cat <<END\n{{v}}\nEND', 'a\nEND\nls', 'here-document'],
    [`post '{"to":"{{v}}"}'`, 'a","admin":"1', 'JSON'],
  ])('in `%s` may not be %j', (template, v, cause) => {
    expect(() => render(template, v)).toThrow(cause);
  });

  it.each([
    'bash -c "echo {{v}}"',
    'sudo -u op sh -lc {{v}}',
    'bash -euo pipefail -c "a {{v}}"',
    'eval echo {{v}}',
    'ssh box ls {{v}}',
    'docker run box sh -c "ls {{v}}"',
    'find . -exec sh -c "cat {{v}}" \\;',
    `python3 -c "print('{{v}}')"`,
    "perl -pe 's/a/{{v}}/' f",
    "sed 's/a/{{v}}/' f",
    "awk '/{{v}}/' f",
    `sqlite3 db "select '{{v}}'"`,
    'psql -c "select {{v}}"',
    'printf {{v}}',
    'echo {{v}} | sh',
    'echo {{v}} | xargs rm',
    'bash <<END\necho {{v}}\nEND',
    'python3 - <<END\n{{v}}\nEND',
    'sh <<< {{v}}',
    'cat <<END | sh\n{{v}}\nEND',
    'echo $(( {{v}} + 1 ))',
    '[[ {{v}} -eq 1 ]]',
    'echo ${x:-{{v}}}',
    'echo `echo {{v}}`',
    'ls $(echo {{v}})',
    "echo $'{{v}}'",
    'x={{v}}; $x',
    'export X={{v}}',
    'PATH={{v}} ls',
    'for x in {{v}}; do $x; done',
    'f() { $1; }; f {{v}}',
    'head -{{v}} f',
    'ls # {{v}}',
    'git -c {{v}} log',
    'eval "$(echo {{v}})"',
  ])('in `%s` is code, so it may only be a number or a date', (template) => {
    expect(() => render(template, 'word')).toThrow('inside code');
    expect(render(template, '2026-01-31')).toBe(template.replace('{{v}}', '2026-01-31'));
  });

  it.each([
    '{{v}} run',
    'bin/{{v}}',
    'sudo -u op {{v}}',
    'timeout 5 {{v}}',
    'python3 {{v}}',
    'source {{v}}',
    'echo ${{v}}',
    'echo \\{{v}}',
  ])('has no place in `%s`', (template) => {
    expect(() => render(template, '1')).toThrow(Refusal);
  });

  it.each([
    'python3 -u tools/report.py --for {{v}}',
    'jq --arg who {{v}} .a f',
    'awk -v who={{v}} 1 {{v}}',
    'sed -n 1p {{v}}',
    'grep ssh {{v}}',
    'find . -name {{v}} -exec cat {} +',
    'WHO={{v}} bin/greet',
    'echo {{v}} >> {{v}}',
    'grep {{v}} f | python3 sum.py',
  ])('is plain data in `%s`', (template) => {
    expect(render(template, 'a b')).toContain("'a b'");
  });
});
