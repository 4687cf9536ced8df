import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { command, commandJson } from '../../e2e/support/command.ts';
import { put, skillText } from '../../e2e/support/files.ts';
import { type Scratch, scratchHome } from '../../e2e/support/homes.ts';
import { Database } from '../../engine/sqlite.ts';

function editedOnce(): Scratch & { deskDb: string } {
  const scratch = scratchHome();
  onTestFinished(scratch.remove);
  put(scratch.home, 'skills/a/SKILL.md', skillText('a'));
  expect(commandJson(scratch, 'history', 'a')).toMatchObject([
    { version: 1, origin: 'first_seen', current: true },
  ]);
  put(scratch.home, 'skills/a/SKILL.md', skillText('a', 'Edited.'));
  const homes = join(scratch.data, 'homes');
  return { ...scratch, deskDb: join(homes, readdirSync(homes)[0] ?? '', 'desk.db') };
}

test('an edit is shown, rolled back and audited, and a tampered log exits with 1', () => {
  const scratch = editedOnce();
  expect(command(scratch, 'history', 'a', '--diff', '2').stdout).toContain('-Do the thing.\n+Edited.');
  expect(command(scratch, 'rollback', 'a').status).toBe(2);
  expect(commandJson(scratch, 'rollback', 'a', '--reason', 'Worse')).toMatchObject({
    version: 3,
    current: true,
  });
  expect(readFileSync(join(scratch.home, 'skills/a/SKILL.md'), 'utf8')).toBe(skillText('a'));
  expect(commandJson(scratch, 'audit', '--action', 'rollback')).toMatchObject([
    { subject: 'a', reason: 'Worse' },
  ]);
  expect(command(scratch, 'audit', 'verify').status).toBe(0);
  new Database(scratch.deskDb).exec("DROP TRIGGER audit_is_not_edited; UPDATE audit SET reason = ''").close();
  expect(command(scratch, 'audit', 'verify')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('entry 1 was altered'),
  });
});

test('restore works when nothing else can open the desk', () => {
  const scratch = editedOnce();
  writeFileSync(scratch.deskDb, 'x'.repeat(9999));
  expect(command(scratch, 'history', 'a')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('reflex-desk restore'),
  });
  expect(command(scratch, 'restore').stdout).toContain('desk.db is restored');
  expect(commandJson(scratch, 'history', 'a')).toHaveLength(2);
});
