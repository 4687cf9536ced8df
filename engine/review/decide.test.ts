import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';

const NOTES = 'skills/notes/SKILL.md';

describe('deciding a proposal', () => {
  it('leaves it pending, with its record in place, when the write fails', async () => {
    const { api, home, find } = await testInbox();
    stage(home, 'a1', { action: 'create', name: 'new', category: 'ops', content: skillText('new') });
    await find('a1');
    putFile(home, 'skills/ops', 'a file where the folder should go');
    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('ops');
    expect([(await find('a1'))?.state, existsSync(join(home, 'pending/skills/a1.json'))]).toEqual([
      'pending',
      true,
    ]);
  });

  it('writes what the operator last saw or nothing, however Hermes, the disk and decisions interleave', async () => {
    const action = fc.constantFrom(
      'patch',
      'rewrite',
      'disk',
      'look',
      'look',
      'approve',
      'approve',
      'reject',
      'merge',
      'undo',
    );
    const run = async (steps: [string, number][]): Promise<void> => {
      const { api, home, read, waiting } = await testInbox();
      const seen: Awaited<ReturnType<typeof api.inbox.diff>>[] = [];
      for (const [at, [what, pick]] of steps.entries()) {
        const before = read(NOTES);
        if (what === 'patch')
          stage(home, `p${at}`, {
            action: 'patch',
            name: 'notes',
            old_string: 'First.',
            new_string: `First.${at}`,
          });
        if (what === 'rewrite')
          stage(home, `p${at}`, { action: 'edit', name: 'notes', content: `${before}staged ${at}\n` });
        if (what === 'disk') putFile(home, NOTES, `${before}disk ${at}\n`);
        if (what === 'look') {
          const items = await waiting();
          const item = items[pick % items.length];
          if (item) seen.push(await api.inbox.diff({ id: item.id }));
        }
        const shown = seen[pick % seen.length];
        if (!shown || !['approve', 'reject', 'merge', 'undo'].includes(what)) continue;
        const input = { id: shown.proposal.id, expect: shown.hash, reason: 'No' };
        const refusal = await api.inbox[what as 'approve'](input).then(
          () => null,
          (error: { code: string }) => error.code,
        );
        expect([null, 'REFUSED']).toContain(refusal);
        const [file] = shown.files;
        const reverted = what === 'reject' && shown.proposal.form === 'unreviewed';
        if (refusal || what === 'merge') expect(read(NOTES)).toBe(before);
        else if (what === 'approve') expect(read(NOTES)).toBe(file?.after);
        else if (what === 'reject') expect(read(NOTES)).toBe(reverted ? file?.before : before);
      }
      await waiting();
      expect((await api.app.status()).problems.filter(({ message }) => message.includes('failed'))).toEqual(
        [],
      );
    };
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(action, fc.nat(9)), { minLength: 15, maxLength: 25 }), run),
      { numRuns: 6 },
    );
  });
});
