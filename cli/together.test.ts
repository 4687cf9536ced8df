import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { bridgesEnded } from '../e2e/support/bridges.ts';
import { commandJson, type Ran, served } from '../e2e/support/command.ts';
import { scratchHome } from '../e2e/support/homes.ts';
import { turnBegan } from '../e2e/support/routing.ts';
import { putFile, skillText, stage } from '../e2e/support/staged-files.ts';
import { installed } from '../engine/install.ts';
import type { AuditEntry } from '../shared/audit.ts';
import { PROTOCOL } from '../shared/bridge.ts';

test('the app, commands and a bridge start at once on a new desk, and of three approvals one is applied', async () => {
  const scratch = scratchHome('v0.19.0');
  const { home, data, work } = scratch;
  onTestFinished(() => bridgesEnded(data).then(scratch.remove));
  putFile(home, 'skills/notes/SKILL.md', skillText('notes'));
  stage(home, 'a1', { action: 'patch', name: 'notes', old_string: 'Third.', new_string: 'Third. Again.' });
  const folders = ['--home', home, '--data', data];
  const run = async (args: string[], input = ''): Promise<Ran> => {
    const child = spawn(process.execPath, [installed.command, ...folders, ...args]);
    child.stdin.end(input);
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status: child.exitCode, stdout, stderr };
  };
  const turns = Array.from({ length: 20 }, (_, id) =>
    JSON.stringify({ protocol: PROTOCOL, id, ...turnBegan(`t${id}`, 'How full is the disk?', work) }),
  );

  const starting = served(['serve', ...folders]);
  onTestFinished(async () => (await starting).stop());
  const [app, bridge, insights, ...approvals] = await Promise.all([
    starting,
    run(['bridge'], `${turns.join('\n')}\n`),
    run(['insights', '--json']),
    ...[1, 2, 3].map(() => run(['approve', 'a1'])),
  ]);

  const refused = { status: 1, stderr: expect.stringContaining('already approved') };
  expect(approvals.toSorted((a, b) => Number(a.status) - Number(b.status))).toMatchObject([
    { status: 0 },
    refused,
    refused,
  ]);
  expect(readFileSync(join(home, 'skills/notes/SKILL.md'), 'utf8')).toMatch(/Third\. Again\.\n$/);
  expect(bridge.stdout.match(/"result"/g)).toHaveLength(turns.length);
  expect([insights.status, app.stderr()]).toEqual([0, expect.not.stringMatching(/locked|busy|failed/i)]);
  expect(
    commandJson<AuditEntry[]>(scratch, 'audit').filter(({ action }) => action === 'approve'),
  ).toHaveLength(1);
  expect(commandJson(scratch, 'audit', 'verify')).toMatchObject({ ok: true });
}, 180_000);
