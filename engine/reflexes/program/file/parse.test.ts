import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { reflexYaml } from '../../../../e2e/support/reflex.ts';
import { completionsAt } from '../../../../shared/reflex/completion.ts';
import { literalTemplate } from '../../../../shared/reflex/template.ts';
import { renderStep } from '../render.ts';
import { parseReflex, requireReflex } from './parse.ts';
import { printReflex } from './print.ts';

const manual = readFileSync(new URL('../../../../docs/reflex-file.md', import.meta.url), 'utf8');
const EXAMPLE = /```yaml\n(.*?)```/s.exec(manual)?.[1] ?? '';

function firstError(text: string): string {
  const parsed = parseReflex(text);
  return parsed.ok ? '' : `${parsed.errors[0]?.line}: ${parsed.errors[0]?.message}`;
}

describe('a reflex file', () => {
  it('reads the same when printed again, or saved on Windows', () => {
    const file = requireReflex(EXAMPLE, 'example');
    expect(requireReflex(printReflex(file), 'printed')).toEqual(file);
    expect(requireReflex(`\uFEFF${EXAMPLE.replaceAll('\n', '\r\n')}`, 'windows')).toEqual(file);
  });

  it('carries any recorded text through printing and rendering', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'grapheme-ascii' }),
      fc.constantFrom('{{a}}', '{{!a}}', '{{', '\n', '\r\n', ': ', ' #', 'é'),
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const content = pieces.join('');
      const yaml = reflexYaml([{ tool: 'write_file', args: { content: literalTemplate(content) } }]);
      expect(requireReflex(yaml, 'task').steps.map((step) => renderStep(step, {}))).toMatchObject([
        { call: { args: { content } } },
      ]);
    });
    fc.assert(property);
  });

  it.each([
    ['format: 2', 'format: 3', /^1: .*format: 1 or 2/],
    ['expect: { lines', 'expect: { line', /^16: "line" is not a field/],
    ['{{log.output}}', '{{count.output}}', /^19: {{count.output}} is no slot/],
    ['ls -t', 'eval', /^15: {{service}} stands where it would be read as code/],
    ['"{{count.total}} errors."', '{{count.total}}', /^21: .*put it in quotes/],
    ['{ json: total }', '{ pattern: "(" }', /^20: This pattern/],
    ['  day:', '\tday:', /^9: Indent with spaces/],
    ['~/ops', 'ops', /^6: Give the folder in full/],
  ])('with %j changed to %j names the line and the cause', (from, to, error) => {
    expect(firstError(EXAMPLE.replace(from, to))).toMatch(error);
  });

  it.each([
    ['larger than', `${EXAMPLE}#${'x'.repeat(300_000)}`],
    ['levels deep', `a: ${'['.repeat(100_000)}`],
    ['levels deep', Array.from({ length: 30 }, (_, depth) => `${' '.repeat(depth)}a:`).join('\n')],
    ['aliases', `a: &a x\nb: [${'*a, '.repeat(51)}]`],
    ['contains itself', 'a: &a [*a]'],
  ])('is refused past a limit: %s', (cause, text) => {
    expect(firstError(text)).toContain(cause);
  });

  it('gives a reflex or errors, and never throws, however it is mangled', () => {
    const property = fc.property(fc.nat(EXAMPLE.length), fc.nat(20), fc.string(), (at, cut, junk) => {
      const parsed = parseReflex(EXAMPLE.slice(0, at) + junk + EXAMPLE.slice(at + cut));
      expect(parsed.ok || parsed.errors.length > 0).toBe(true);
    });
    fc.assert(property, { numRuns: 300 });
  });

  it.each([
    ['errors.py {{', ['service', 'day', 'month', 'log.output', 'skill_dir']],
    ['errors for {{', ['service', 'day']],
    ['type: choice, ', ['type', 'of']],
    ['day: { type: ', ['number', 'date', 'path', 'email', 'url', 'choice', 'text']],
    ['scope: { ', ['person', 'cwd', 'cron_job']],
  ])('completes what may follow %j', (typed, labels) => {
    const at = EXAMPLE.indexOf(typed) + typed.length;
    expect(completionsAt(EXAMPLE.slice(0, at), EXAMPLE.slice(at)).map(({ label }) => label)).toEqual(labels);
  });
});

describe('a slip of pasting', () => {
  const good =
    'format: 1\nname: r\nwhen:\n  requests:\n    - go\nsteps:\n  - id: a\n    tool: terminal\n    args:\n      command: echo hi\nanswer: ok\n';
  const errorsIn = (text: string) => {
    const parsed = parseReflex(text);
    return parsed.ok ? [] : parsed.errors.map(({ line, message }) => `${line}: ${message}`);
  };

  it.each([
    ['format: 1', 'format:\u00a01', /^1: .*non-breaking space/],
    ['command: ', 'command:\u202f', /^10: .*non-breaking space/],
    ['- go', '-\u00a0go', /^5: .*non-breaking space/],
    ['  ', '\u00a0\u00a0', /^4: .*non-breaking space/],
    ['  ', '\t', /^4: .*no tabs/],
    ['steps', '\u200bsteps', /^6: .*zero-width/],
    ['- go', '– go', /^5: .*hyphen/],
    ['name: r', 'name: “r”', /^2: .*curly quotes/],
  ])('is named alone, where %j became %j', (meant, typed, message) => {
    expect(errorsIn(good.replaceAll(meant, typed))).toEqual([expect.stringMatching(message)]);
  });

  it('is not blamed where it is harmless', () => {
    const text = good.replace('answer: ok', 'answer: |\n  Total:\u00a05\nanswr: x');
    expect(errorsIn(text)).toEqual(['13: "answr" is not a field here.']);
  });
});
