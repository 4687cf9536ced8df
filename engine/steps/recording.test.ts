import { describe, expect, it } from 'vitest';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { outputOf } from '../hermes/tool-output.ts';
import { type RecordedStep, recordingOf } from './recording.ts';

const sh = (command: string): ToolCall => ({ tool: 'terminal', args: { command } });
const ran = (command: string, output = '', exit_code = 0): RecordedStep => ({
  ...sh(command),
  result: { fields: { output, exit_code, error: null }, text: '', exact: true },
});

/** Each command's output, with its exit code unless that is 0; null where the recording has no answer. */
function answers(steps: RecordedStep[], ...commands: string[]): (string | null)[] {
  const recording = recordingOf(steps);
  return commands.map((command) => {
    const result = recording.answer(sh(command))?.result;
    const exit = result?.fields?.exit_code as number;
    return result ? outputOf('terminal', result) + (exit ? ` (${exit})` : '') : null;
  });
}

describe('a recording', () => {
  it('answers with the first unused call that does the same work', () => {
    expect(answers([ran('ls'), ran('a 2>&1', 'one'), ran('a', 'two')], 'a', 'a', 'a', 'b')).toEqual([
      'one',
      'two',
      null,
      null,
    ]);
  });

  it('joins two calls for one line', () => {
    const steps = [ran('a', 'one'), ran('ls'), ran('b', 'two')];
    expect(answers(steps, 'a && echo -- && b')).toEqual(['one\n--\ntwo']);
    expect(recordingOf(steps).answer(sh('a; b'))?.used).toEqual([0, 2]);
    expect(answers([ran('a', 'no', 2)], 'a && b')).toEqual(['no (2)']);
  });

  it.each([
    ['a && echo == && b', 'one\n==\ntwo', ['one', 'two']],
    ['a && b', '', ['', '']],
    ['a; b', '[]\n{"n": 1}', ['[]', '{"n": 1}']],
    ['a; echo "rc=$?"; b', 'no\nrc=3\ntwo', ['no (3)', 'two']],
    ['a && b', 'one\ntwo', [null, null]],
    ['a; echo ==; b', '==\n==\ntwo', [null, null]],
  ])('splits `%s` giving %j only where that is sound', (command, output, parts) => {
    expect(answers([ran(command, output)], 'a', 'b')).toEqual(parts);
  });

  it('gives a closing tail its own number of lines', () => {
    expect(answers([ran('a; tail -2 log', 'x\ny\nz')], 'a', 'tail -n 2 log')).toEqual(['x', 'y\nz']);
  });

  it('knows that work was done even where its output is lost among others', () => {
    const recording = recordingOf([ran('a && b && c', 'one\ntwo', 1)]);
    expect([recording.answer(sh('a')), recording.skip(sh('a')), recording.skip(sh('d'))]).toEqual([
      null,
      [0],
      null,
    ]);
    expect(recording.rest().map(({ work }) => work.call.args.command)).toEqual(['b', 'c']);
  });

  it('sees through a limit only where it cut nothing off', () => {
    expect(answers([ran('a 2>&1 | tail -3', 'x\ny')], 'a')).toEqual(['x\ny']);
    expect(answers([ran('a | head -n 2', 'x\ny')], 'a')).toEqual([null]);
  });

  it('answers read_file with cat, and the reverse', () => {
    const read = { tool: 'read_file', args: { path: '/a' } };
    const result = recordingOf([ran('cat /a', '1|x\ny')]).answer(read)?.result ?? null;
    expect(result && outputOf('read_file', result)).toBe('1|x\ny');
    expect(answers([{ ...read, result }], 'cat /a')).toEqual(['1|x\ny']);
  });

  it('passes over an attempt in the wrong folder, or that the shell could not run', () => {
    expect(
      answers(
        [ran('python3 x.py', 'no such file', 2), ran('ls /srv'), ran('cd /srv && python3 x.py', 'ok')],
        'python3 x.py',
      ),
    ).toEqual(['ok']);
    expect(answers([ran('python /srv/x.py', '', 127), ran('python3 /srv/x.py', 'ok')], '/srv/x.py')).toEqual([
      'ok',
    ]);
  });

  it('lets any other failure stand', () => {
    expect(answers([ran('a', 'down', 1), ran('a', 'ok')], 'a')).toEqual(['down (1)']);
    expect(answers([ran('/srv/x', 'down', 1), ran('cd /srv && ./x', 'ok')], '/srv/x')).toEqual(['down (1)']);
    expect(answers([ran('/a/x', 'down', 1), ran('/b/x', 'ok')], '/a/x')).toEqual(['down (1)']);
    expect(answers([ran('a', '', 127), ran('pip install a'), ran('a', 'ok')], 'a')).toEqual([' (127)']);
  });
});
