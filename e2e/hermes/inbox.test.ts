import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Proposal } from '../../shared/proposal.ts';
import { skillText } from '../support/staged-files.ts';
import { type TestInbox, testInbox } from '../support/staging.ts';
import { type Hermes, startHermes } from './hermes.ts';
import { follows } from './model.ts';
import { venv } from './venv.ts';

const manage = (args: Record<string, unknown>) => ({ tool: 'skill_manage', args });

async function guardedHermes(test: TestInbox, script: ReturnType<typeof follows>): Promise<Hermes> {
  const hermes = await startHermes(test, { script });
  onTestFinished(() => hermes.close());
  await test.api.inbox.switchGuard({ on: true });
  return hermes;
}

/** On the command line Hermes asks about a memory write instead of staging it, so this calls the tool as a gateway would. */
async function stageMemory(hermes: Hermes, operations: object[]): Promise<void> {
  const code = `import json, sys
from tools.memory_tool import load_on_disk_store, memory_tool
def stage(operations): return json.loads(memory_tool(operations=json.loads(operations), store=load_on_disk_store()))
# 0.22 has patch in place of replace.
if not stage(sys.argv[1])["success"]: stage(sys.argv[1].replace('"replace"', '"patch"'))`;
  await hermes.start('python', ['-c', code, JSON.stringify(operations)]).stdout.toArray();
}

/** What `/skills approve ID` and `/memory approve ID` run. */
async function approveInHermes(hermes: Hermes, subsystem: string, id: string): Promise<string> {
  const code = `import sys
from hermes_cli.write_approval_commands import handle_pending_subcommand
from tools.memory_tool import load_on_disk_store
print(handle_pending_subcommand(sys.argv[1], ["approve", sys.argv[2]], memory_store=load_on_disk_store()))`;
  const output = await hermes.start('python', ['-c', code, subsystem, id]).stdout.toArray();
  return output.join('');
}

describe.skipIf(!venv)('the inbox with real Hermes', () => {
  it('Hermes stages a write, the desk approves it, Hermes loads the new text; the desk rolls back, Hermes loads the old', async () => {
    const test = await testInbox({ notes: skillText('notes', 'Use the OLD way.\n') });
    const hermes = await guardedHermes(
      test,
      follows([
        [
          /improve/,
          () => [manage({ action: 'patch', name: 'notes', old_string: 'OLD', new_string: 'NEW' }), 'Staged.'],
        ],
        [
          /which way/,
          (_, [loaded = '']) => [
            { tool: 'skill_view', args: { name: 'notes' } },
            `It says: ${/Use the \w+ way/.exec(loaded)?.[0]}`,
          ],
        ],
      ]),
    );
    await hermes.chat('improve the notes skill');
    expect(test.read('skills/notes/SKILL.md')).toContain('OLD');
    const staged = (await test.waiting()).find((one) => one.staged) as Proposal;
    await test.api.inbox.approve({ id: staged.id, expect: staged.hash });
    expect(await hermes.ask('which way?')).toContain('It says: Use the NEW way');
    expect(await approveInHermes(hermes, 'skills', staged.id)).toContain('No pending');

    await test.api.versions.rollback({ subject: 'notes', reason: 'The old way was better' });
    expect(await hermes.ask('which way?')).toContain('It says: Use the OLD way');
  });

  it('shows the very bytes that Hermes writes when it approves each kind of record itself', async () => {
    const test = await testInbox(
      Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, skillText(name)])),
    );
    const calls = [
      manage({ action: 'create', name: 'new', category: 'ops', content: skillText('new', '新的 “skill”\n') }),
      manage({ action: 'edit', name: 'a', content: skillText('a', 'Rewritten') }),
      manage({ action: 'patch', name: 'b', old_string: 'ir', new_string: '\\1 $&', replace_all: true }),
      manage({ action: 'write_file', name: 'c', file_path: 'scripts/x.sh', file_content: 'echo\n' }),
      manage({ action: 'delete', name: 'd' }),
    ];
    const hermes = await guardedHermes(test, follows([[/everything/, () => [...calls, 'Staged.']]]));
    await hermes.chat('change everything');
    await stageMemory(hermes, [
      { action: 'add', content: ' Tea. ' },
      { action: 'add', content: 'Late.' },
      { action: 'replace', old_text: 'Te', content: 'Coffee.' },
    ]);
    const staged = (await test.waiting()).filter((one) => one.staged);
    expect(staged).toHaveLength(calls.length + 1);
    const diffs = await Promise.all(staged.map(({ id }) => test.api.inbox.diff({ id })));

    expect(await approveInHermes(hermes, 'skills', 'all')).toContain('Approved 5');
    expect(await approveInHermes(hermes, 'memory', 'all')).toContain('Approved 1');
    for (const { proposal, files } of diffs) {
      const folder =
        proposal.kind === 'memory'
          ? 'memories'
          : proposal.subject === 'new'
            ? 'skills/ops/new'
            : `skills/${proposal.subject}`;
      const onDisk = (path: string): string | null => (existsSync(path) ? readFileSync(path, 'utf8') : null);
      expect(files.map(({ path }) => onDisk(join(test.home, folder, path)))).toEqual(
        files.map(({ after }) => after),
      );
      expect(await test.find(proposal.id)).toMatchObject({ state: 'approved', decided_by: 'hermes' });
    }
    // Hermes writes its default SOUL.md when it first starts.
    expect((await test.waiting()).map(({ subject }) => subject)).toEqual(['SOUL.md']);
  });
});
