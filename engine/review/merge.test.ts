import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { hasConflict, resolveConflicts } from '../../shared/conflicts.ts';
import { mergeText } from './merge-text.ts';

const NOTES = 'skills/notes/SKILL.md';
const BASE = skillText('notes');
const rewrite = (content: string): object => ({ action: 'edit', name: 'notes', content });

describe('a proposal whose base has changed', () => {
  it('is stale even before the next scan, writes nothing, and merges with both changes kept', async () => {
    const { api, home, read, find } = await testInbox();
    stage(home, 'a1', rewrite(BASE.replace('First', 'One')));
    const shown = await find('a1');
    putFile(home, NOTES, BASE.replace('Third', 'Three'));

    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('is stale');
    expect(read(NOTES)).toBe(BASE.replace('Third', 'Three'));
    expect(await find('a1')).toMatchObject({ state: 'stale', hash: shown?.hash });

    expect(await api.inbox.merge({ id: 'a1' })).toMatchObject({ state: 'pending' });
    await expect(api.inbox.approve({ id: 'a1', expect: shown?.hash })).rejects.toThrow(
      'no longer holds the bytes',
    );
    await api.inbox.approve({ id: 'a1' });
    expect(read(NOTES)).toBe(BASE.replace('First', 'One').replace('Third', 'Three'));
  });

  it('cannot be approved while a conflict is unsettled', async () => {
    const { api, home, read, waiting } = await testInbox();
    stage(home, 'a1', rewrite(BASE.replace('Second', 'Ours')));
    await waiting();
    putFile(home, NOTES, BASE.replace('Second', 'Theirs'));
    await waiting();
    await api.inbox.merge({ id: 'a1' });
    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('conflict');

    const merged = (await api.inbox.diff({ id: 'a1' })).files[0]?.after ?? '';
    await api.inbox.edit({ id: 'a1', files: { 'SKILL.md': resolveConflicts(merged, 'both') } });
    await api.inbox.approve({ id: 'a1' });
    expect(read(NOTES)).toBe(BASE.replace('Second', 'Ours.\n2. Theirs'));
  });

  it('is pending again when its base comes back', async () => {
    const { home, find } = await testInbox();
    stage(home, 'a1', rewrite(BASE.replace('First', 'One')));
    await find('a1');
    putFile(home, NOTES, `${BASE}More.\n`);
    expect((await find('a1'))?.state).toBe('stale');
    putFile(home, NOTES, BASE);
    expect((await find('a1'))?.state).toBe('pending');
  });

  it('follows her approval of another only if she has not opened it, and only where it undoes nothing', async () => {
    const { api, home, find } = await testInbox();
    const patch = (from: string): object => ({
      action: 'patch',
      name: 'notes',
      old_string: from,
      new_string: `${from}!`,
    });
    stage(home, 'first', patch('First'));
    stage(home, 'unopened', patch('Second'));
    stage(home, 'opened', patch('Third'));
    stage(home, 'whole', rewrite(`${BASE}More.\n`));
    await find('first');
    await api.inbox.diff({ id: 'opened' });
    await api.inbox.approve({ id: 'first' });
    expect([
      (await find('unopened'))?.state,
      (await find('opened'))?.state,
      (await find('whole'))?.state,
    ]).toEqual(['pending', 'stale', 'stale']);
    expect((await api.inbox.diff({ id: 'unopened' })).files[0]?.after).toContain('First!.\n2. Second!');
  });
});

describe('a three-way merge of texts', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b', 'c', 'd', ''), { maxLength: 8 })
    .map((lines) => lines.join('\n'));

  it('gives the one side that changed', () => {
    fc.assert(
      fc.property(
        text,
        text,
        (base, other) => mergeText(other, base, base) === other && mergeText(base, base, other) === other,
      ),
    );
  });

  it('leaves no marker once settled', () => {
    fc.assert(
      fc.property(
        text,
        text,
        text,
        (ours, base, theirs) => !hasConflict(resolveConflicts(mergeText(ours, base, theirs), 'both')),
      ),
    );
  });
});
