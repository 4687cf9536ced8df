import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT, testDesk } from '../../../e2e/support/desk.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { directClient } from '../../api/client.ts';
import { readCronJobs } from '../../hermes/cron.ts';

const python = (...args: string[]) => spawnSync('python3', args, { encoding: 'utf8' });

describe('a reflex exported as a script', () => {
  it('becomes a skill whose script keeps the captures, limits, quoting and confirmation', async () => {
    const { api, home, work } = testDesk();
    const steps = [
      { args: { command: 'bin/hours "{{client}}" 2' }, capture: { spent: { pattern: '(\\d+)h' } } },
      'bin/books send {{s1.spent}}',
    ];
    const yaml = reflexYaml(steps, { cwd: work }, { answer: '{{s1.output}}; {{s2.output}}' });
    const { id } = await api.reflexes.exportScript({ yaml, as: 'skill' });
    const script = join(home, 'skills/task-script/scripts/run.py');
    expect(existsSync(script)).toBe(false);
    await api.inbox.approve({ id });

    const client = 'O\'Neil "$(id)" `x`';
    expect(python(script, '--client', client).stderr).toContain('ask the user about s2');
    expect(python(script, '--client', 'a b c d e', '--user-agreed').stderr).toContain('outside its limits');
    expect(python(script, '--client', client, '--user-agreed').stdout).toBe(
      `logged 2h on ${client}; queued 2 for delivery\n`,
    );
    expect(readFileSync(join(work, 'data/hours.csv'), 'utf8').split(client)).toHaveLength(2);
  });

  it('becomes a paused cron job only if no step is known to write', async () => {
    const { api, home, work } = testDesk();
    const when = { requests: ['count the tasks'], scope: { person: 'owner', cwd: work } };
    const exported = (command: string) =>
      api.reflexes.exportScript({
        yaml: reflexYaml([command], {}, { when, slots: {} }),
        as: 'cron',
        schedule: '0 7 * * *',
      });
    await expect(exported('date > notes/today')).rejects.toThrow('writes');
    await api.inbox.approve({ id: (await exported('grep -c . notes/todo.md')).id });
    expect(readCronJobs(home).jobs).toMatchObject([
      {
        script: 'task.py',
        prompt: 'count the tasks',
        no_agent: false,
        enabled: false,
        state: 'paused',
        schedule: '0 7 * * *',
      },
    ]);
    expect(python(join(home, 'scripts/task.py')).stdout).toMatch(/todo.md\n2\n\n\{"wakeAgent": true\}\n$/);
  });

  it.each([
    ['silent', '', /^\{"wakeAgent": false\}\n$/],
    ['silent', 'news', /s1 printed something.*\$ printf 'news'\nnews\n\n\{"wakeAgent": true\}\n$/s],
    ['All clear.', '', /The reply to give is:\n\nAll clear\..*\{"wakeAgent": true\}\n$/s],
  ])('gates the model, for the answer %j and the output %j', async (answer, output, printed) => {
    const { api, home, work } = testDesk();
    const when = { requests: ['look'], scope: { person: 'owner', cwd: work } };
    const steps = [{ args: { command: `printf '${output}'` }, expect: { empty: true } }];
    const yaml = reflexYaml(steps, {}, { format: 2, when, slots: {}, answer });
    const { id } = await api.reflexes.exportScript({ yaml, as: 'cron', schedule: '0 7 * * *' });
    await api.inbox.approve({ id });
    expect(python(join(home, 'scripts/task.py')).stdout).toMatch(printed);
  });

  it('needs the operator’s word for a program that the desk cannot see into, and stops once that program changes', async () => {
    const { api, desk, home, work } = testDesk();
    writeFileSync(join(work, 'report.sh'), '#!/bin/sh\necho fine\n', { mode: 0o755 });
    const when = { requests: ['report'], scope: { person: 'owner', cwd: work } };
    const yaml = reflexYaml(['./report.sh'], {}, { when, slots: {} });
    const request = { yaml, as: 'cron', schedule: '0 7 * * *' } as const;
    await expect(api.reflexes.exportScript(request)).rejects.toThrow('cannot see into "./report.sh"');
    const stated = { ...request, read_only: true };
    await expect(directClient(desk, AGENT).reflexes.exportScript(stated)).rejects.toThrow(
      'Only the operator',
    );
    await api.inbox.approve({ id: (await api.reflexes.exportScript(stated)).id });

    const script = join(home, 'scripts/task.py');
    expect(readFileSync(script, 'utf8')).toContain('stated that nothing is changed or sent by "./report.sh"');
    expect(python(script).stdout).toContain('\nfine\n');
    appendFileSync(join(work, 'report.sh'), 'touch changed\n');
    expect(python(script).stdout).toContain('has changed since the export');
    expect(existsSync(join(work, 'changed'))).toBe(false);
  });
});
