import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { command, commandJson } from '../../e2e/support/command.ts';
import { scratchHome } from '../../e2e/support/homes.ts';
import type { Decision } from '../../shared/decision.ts';

const scratch = scratchHome('v0.19.0');
afterAll(scratch.remove);

function batch(...lines: (object | string)[]): string {
  const file = join(scratch.root, 'batch.jsonl');
  writeFileSync(
    file,
    `\uFEFF${lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\r\n')}\r\n`,
  );
  return file;
}

describe('route', () => {
  const text = 'log 5 hours on Copperline';
  const brief = 'Write my morning brief.';

  it('--what-if takes the candidates as live, within their scopes, in the order given', () => {
    const file = batch(
      { text },
      { text, cwd: '/home/op/work' },
      '',
      { text: brief, cron_job: 'e52e007ebf11' },
      { text, cwd: '/somewhere/else' },
      { text, platform: 'telegram', user: 4242 },
      { text: brief },
      { text: `don't ${text}` },
    );
    const decisions = commandJson<Decision[]>(scratch, 'route', '--batch', file, '--what-if');

    expect(
      decisions.map(({ route, reflex, reasons }) => (route === 'REFLEX' ? reflex : reasons[0]?.code)),
    ).toEqual(['hours', 'hours', 'morning-brief', 'other_folder', 'other_person', 'other_job', 'negation']);
    expect(decisions[0]).toMatchObject({ slots: { hours: '5', name: 'Copperline' } });
    expect(decisions[0]?.steps[0]).toEqual({
      tool: 'terminal',
      args: { command: 'bin/hours "Copperline" 5' },
    });
  });

  it('otherwise goes by the switches, and records nothing', () => {
    expect(commandJson<Decision>(scratch, 'route', text)).toMatchObject({
      route: 'SLOW',
      reflex: null,
      steps: [],
    });
    expect(command(scratch, 'why')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('No decision has been recorded'),
    });
  });

  it('names the line of a batch that it cannot read, and wants either a request or a batch', () => {
    expect(command(scratch, 'route', '--batch', batch({ text }, { words: text }))).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/batch\.jsonl, line 2: .*text/),
    });
    expect(command(scratch, 'route').status).toBe(2);
  });
});
