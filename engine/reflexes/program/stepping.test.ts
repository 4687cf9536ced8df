import { describe, expect, it } from 'vitest';
import { call, sh } from '../../../e2e/support/episode.ts';
import { ReflexFile } from '../../../shared/reflex/file.ts';
import { effectKinds } from '../../../shared/reflex/wording.ts';
import { effectsOf } from '../../steps/effects.ts';
import { captureFrom } from './capture.ts';
import { formatClock } from './clock.ts';
import { play } from './interpreter.ts';

const file = ReflexFile.parse({
  format: 2,
  name: 'task',
  when: { requests: ['go'] },
  steps: [{ id: 's', tool: 'terminal', args: {} }],
});

describe('stepping', () => {
  it('tells a failure from a denial and from an unknown result', () => {
    const denied = call('terminal', {}, { exit_code: -1, error: 'BLOCKED: no', status: 'blocked' });
    const codes = [sh('', '', 1).result, denied.result, sh('', '', 124).result, null].map(
      (result) => play(file, { values: {} }, () => result).reason?.code,
    );
    expect(codes).toEqual(['check_failed', 'denied', 'result_unknown', 'result_unknown']);
  });

  it('passes on no masked or cut output', () => {
    const cut = { fields: { output: 'abc…', exit_code: 0 }, text: '', exact: false };
    const { branch, values } = play(file, { values: {} }, () => cut);
    expect([branch, values]).toEqual([0, {}]);
  });

  it('captures nothing that is in doubt', () => {
    expect(captureFrom('C-1,Acme\nC-2,Acme Two', { field: 1, separator: ',' })).toBeNull();
    expect(captureFrom('id 1, id 2', { pattern: 'id (\\d)' })).toBeNull();
    expect(captureFrom('{"id": 12345678901234567890}', { json: 'id' })).toBeNull();
    expect(captureFrom('{"items": [{"id": 7}]}', { json: 'items[0].id' })).toBe('7');
  });

  it('reads the clock in the given zone, across month and year ends', () => {
    const now = new Date('2027-03-30T23:30:00Z');
    expect(formatClock({ days: 0, months: -1, format: '%F' }, now, 'Asia/Tokyo')).toBe('2027-02-28');
    expect(formatClock({ days: -88, format: '%a %-d %B, %G-W%V' }, now, 'UTC')).toBe(
      'Fri 1 January, 2026-W53',
    );
  });

  it('keeps the time of day at the start of a period, in a zone with a part-hour offset', () => {
    const value = { days: 0, start_of: 'quarter', format: '%j %H:%M %%' } as const;
    expect(formatClock(value, new Date('2027-05-14T12:00:00Z'), 'Asia/Kathmandu')).toBe('091 17:45 %');
  });

  it.each([
    [{ start_of: 'week', days: -7 }, '2027-02-01 Q1'],
    [{ start_of: 'month', days: -1 }, '2027-01-31 Q1'],
    [{ start_of: 'quarter', months: -3, days: 0 }, '2026-10-01 Q4'],
    [{ start_of: 'year', days: -1 }, '2026-12-31 Q4'],
  ] as const)('finds the bounds of a period: %o', (value, text) => {
    expect(formatClock({ ...value, format: '%F Q%q' }, new Date('2027-02-14T12:00:00Z'), 'UTC')).toBe(text);
  });

  it.each([
    ['df -h | tail -1 2>/dev/null', ['reads']],
    ['sort a > b', ['writes', 'reads']],
    ['sed -i s/a/b/ f', ['writes']],
    ['curl -s example.test', ['network']],
    ['curl -X POST example.test', ['sends', 'network']],
    ['sudo bash -c "ls | xargs rm"', ['destroys', 'reads']],
    ['bin/ls', ['unknown']],
    ['python3 tools/bank.py pay 5', ['sends', 'unknown']],
  ])('says what `%s` does to the world', (command, kinds) => {
    expect(effectKinds(effectsOf({ tool: 'terminal', args: { command } }))).toEqual(kinds);
  });
});
