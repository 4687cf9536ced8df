import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { AGENT, testDesk } from '../../../e2e/support/desk.ts';
import { call } from '../../../e2e/support/episode.ts';
import { put } from '../../../e2e/support/files.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { directClient } from '../../api/client.ts';
import { playDryRun } from '../../reflexes/verify/dry-run/play.ts';
import { requireReflex } from '../../reflexes/program/file/parse.ts';

const request = 'log time for Birch & Bloom';

describe.skipIf(process.platform === 'win32')('a dry-run', () => {
  it('plans without running, then runs each step on the one before, and leaves the real files alone', async () => {
    const { api, work } = testDesk();
    const steps = [
      { args: { command: 'bin/hours {{client}} 2' }, capture: { spent: { field: 2 } } },
      { tool: 'write_file', args: { path: 'notes/new.md', content: '{{client}}: {{s1.spent}}\n' } },
      { tool: 'patch', args: { path: 'notes/new.md', old_string: ':', new_string: ' took' } },
      { tool: 'read_file', args: { path: 'notes/new.md' } },
    ];
    const yaml = reflexYaml(steps, { cwd: work }, { answer: '{{s4.output}}' });
    const before = readFileSync(join(work, 'data/hours.csv'), 'utf8');
    const plan = await api.reflexes.dryRun({ yaml, request });
    expect(plan.steps[0]).toMatchObject({ ran: false, args: { command: "bin/hours 'Birch & Bloom' 2" } });
    expect(await api.reflexes.dryRun({ yaml, request, run: true })).toMatchObject({
      ok: true,
      answer: 'Birch & Bloom took 2h',
      changes: [
        { path: 'data/hours.csv', kind: 'modified' },
        { path: 'notes/new.md', kind: 'created' },
      ],
    });
    expect(readFileSync(join(work, 'data/hours.csv'), 'utf8')).toBe(before);
    expect(existsSync(join(work, 'notes/new.md'))).toBe(false);
  });

  it('stops at a check that fails, though the command exited with 0', async () => {
    const { api, work } = testDesk();
    const yaml = reflexYaml(
      [{ args: { command: `echo '{"id": ""}'` }, expect: { json_keys: ['id'] } }, 'touch later'],
      { cwd: work },
    );
    const run = await api.reflexes.dryRun({ yaml, request, run: true });
    expect(run).toMatchObject({
      ok: false,
      reason: { code: 'check_failed' },
      steps: [{ ran: true }, { ran: false }],
      changes: [],
    });
  });

  it('says when the recorded folder is not here, and takes another, full paths and all', async () => {
    const { api, work, root } = testDesk();
    const gone = join(root, 'gone');
    const yaml = reflexYaml(
      [`wc -l ${gone}/data/hours.csv`, { tool: 'read_file', args: { path: `${gone}/notes/todo.md` } }],
      { cwd: gone },
    );
    expect((await api.reflexes.dryRun({ yaml, request, run: true })).reason?.detail).toContain(
      `${gone} does not exist`,
    );
    expect((await api.reflexes.dryRun({ yaml, request, run: true, cwd: work })).ok).toBe(true);
    const edited = await api.reflexes.edited({ yaml: `# mine\n${yaml}`, edit: { cwd: work } });
    expect(edited).toContain('# mine');
    expect((await api.reflexes.dryRun({ yaml: edited, request, run: true })).ok).toBe(true);
  });

  it('borrows a known folder for a reflex that has none, and says so', async () => {
    const { api, home, work } = testDesk();
    put(home, 'config.yaml', `terminal:\n  cwd: ${work}\n`);
    const run = await api.reflexes.dryRun({
      yaml: reflexYaml(['bin/hours {{client}} 2']),
      request,
      run: true,
    });
    expect(run).toMatchObject({ ok: true, folder: work, notes: [expect.stringContaining('no folder yet')] });
  });

  it('finds the operator’s own tool, linked from ~/.local/bin, though the desk was started without it on the PATH', async () => {
    const { api, root, work } = testDesk();
    mkdirSync(join(root, 'operator/.local/bin'), { recursive: true });
    writeFileSync(join(root, 'operator/tally.sh'), '#!/bin/sh\necho 42\n', { mode: 0o755 });
    symlinkSync('../../tally.sh', join(root, 'operator/.local/bin/tally'));
    vi.stubEnv('HOME', join(root, 'operator'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const run = await api.reflexes.dryRun({ yaml: reflexYaml(['tally'], { cwd: work }), request, run: true });
    expect(run).toMatchObject({ ok: true, steps: [{ output: '42' }], changes: [] });
  });

  it('still draws on its episodes once the reflex is approved', async () => {
    const { api } = testDesk('v0.19.0');
    await api.app.refresh();
    const hours = (await api.inbox.list({})).find(({ subject }) => subject === 'hours');
    await api.inbox.approve({ id: hours?.id ?? '' });
    expect(await api.reflexes.dryRun({ id: 'hours' })).toMatchObject({ ok: true, steps: [{}, {}] });
  });

  it('runs nothing for a request that does not fit, nor for the agent', async () => {
    const { api, desk, work } = testDesk();
    const yaml = reflexYaml(['ls'], { cwd: work });
    expect(await api.reflexes.dryRun({ yaml, request: `don't ${request}`, run: true })).toMatchObject({
      ok: false,
      steps: [],
    });
    await expect(directClient(desk, AGENT).reflexes.dryRun({ yaml, request, run: true })).rejects.toThrow(
      'Only the operator',
    );
  });

  it('shows the recorded result of a step that only Hermes can run, marked as not run', async () => {
    const search = { tool: 'web_search', args: { query: '{{client}}' }, capture: { url: { json: 'url' } } };
    const file = requireReflex(reflexYaml([search], {}, { answer: '{{s1.url}}' }), 'task');
    const recorded = [call('web_search', { query: 'Acme' }, { url: 'acme.example' })];
    const played = await playDryRun(
      file,
      { values: { client: 'Dune' } },
      { run: () => Promise.resolve(null), recorded },
    );
    expect(played).toMatchObject({
      answer: 'acme.example',
      steps: [{ ran: false, args: { query: 'Dune' } }],
    });
  });
});
