import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { command, commandJson } from '../../e2e/support/command.ts';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { installed } from '../../engine/install.ts';

const PATCH = { action: 'patch', name: 'notes', old_string: 'First.', new_string: 'First. Again.' };

describe("the inbox's commands", () => {
  it('list, diff, edit and approve only the hash that was shown', async () => {
    const test = await testInbox();
    stage(test.home, 'a1', PATCH);
    expect(commandJson(test, 'inbox')).toMatchObject([
      { id: 'a1', kind: 'skill', subject: 'notes', state: 'pending', origin: 'assistant_tool' },
    ]);
    const { hash } = commandJson<{ hash: string }>(test, 'diff', 'a1');
    expect(command(test, 'diff', 'a1').stdout).toContain('-1. First.\n+1. First. Again.');

    putFile(test.work, 'mine.md', skillText('notes', 'Mine.'));
    const edited = commandJson<{ hash: string }>(test, 'edit', 'a1', '--from', join(test.work, 'mine.md'));
    expect(command(test, 'approve', 'a1', '--expect', hash)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no longer holds'),
    });
    expect(command(test, 'reject', 'a1').status).toBe(2);
    expect(commandJson(test, 'approve', 'a1', '--expect', edited.hash)).toMatchObject({ state: 'approved' });
    expect(test.read('skills/notes/SKILL.md')).toBe(skillText('notes', 'Mine.'));
  });

  it('merge a stale proposal with what changed under it', async () => {
    const test = await testInbox();
    stage(test.home, 'a1', PATCH);
    commandJson(test, 'diff', 'a1');
    putFile(test.home, 'skills/notes/SKILL.md', `${skillText('notes')}A later line.\n`);
    expect(command(test, 'approve', 'a1').status).toBe(1);
    expect(commandJson(test, 'merge', 'a1')).toMatchObject({ state: 'pending' });
    commandJson(test, 'approve', 'a1');
    expect(test.read('skills/notes/SKILL.md')).toMatch(/First\. Again\..*A later line\./s);
  });

  it('say where a merge left conflicts', async () => {
    const test = await testInbox();
    stage(test.home, 'a1', PATCH);
    commandJson(test, 'diff', 'a1');
    putFile(test.home, 'skills/notes/SKILL.md', skillText('notes').replace('First.', 'Otherwise.'));
    expect(command(test, 'merge', 'a1').stdout).toContain('Settle the conflicts in SKILL.md');
  });

  it('apply a proposal once when several processes approve it at the same time', async () => {
    const { desk, home, data, waiting } = await testInbox();
    stage(home, 'a1', PATCH);
    await waiting();
    const argv = [installed.command, '--home', home, '--data', data, 'approve', 'a1'];
    const runs = await Promise.allSettled([1, 2, 3].map(() => promisify(execFile)(process.execPath, argv)));
    const refusals = runs.flatMap((run) => (run.status === 'rejected' ? String(run.reason.stderr) : []));
    expect(refusals).toEqual([
      expect.stringContaining('already approved'),
      expect.stringContaining('already approved'),
    ]);
    expect(readFileSync(join(home, 'skills/notes/SKILL.md'), 'utf8')).toBe(
      skillText('notes').replace('First.', 'First. Again.'),
    );
    expect(desk.store.sql("SELECT count(*) FROM audit WHERE action = 'approve'").pluck().get()).toBe(1);
  });
});
