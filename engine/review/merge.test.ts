import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { type TestInbox, testInbox } from '../../e2e/support/staging.ts';
import { hasConflict, resolveConflicts } from '../../shared/conflicts.ts';
import { withoutEdit } from './approved-over.ts';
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

  it('follows the approval of another only if the operator has not opened it, and only where it undoes nothing', async () => {
    const { api, home, find } = await testInbox();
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

const patch = (from: string, to = `${from}!`): object => ({
  action: 'patch',
  name: 'notes',
  old_string: from,
  new_string: to,
});
const MEMORY = 'memories/MEMORY.md';

describe('an approval on top of a change that went live without review', () => {
  const leftover = async ({ waiting }: TestInbox) =>
    (await waiting()).find(({ form }) => form === 'unreviewed');

  it.each([
    ['another line', BASE.replace('Third', 'Three'), false],
    ['the next line', BASE.replace('Second', 'Two'), true],
    ['another word of its line', BASE.replace('1. First', '1) First'), false],
    ['a new line under it', BASE.replace('First.\n', 'First.\n   Slowly.\n'), true],
    ['a deleted line', BASE.replace('2. Second.\n', ''), false],
  ])('outlives the revert of %s', async (_, edited, opened) => {
    const inbox = await testInbox();
    const { api, home, read, waiting } = inbox;
    stage(home, 'a1', patch('First'));
    await waiting();
    putFile(home, NOTES, edited);
    const id = (await leftover(inbox))?.id ?? '';
    if (opened) await api.inbox.diff({ id });
    await api.inbox.merge({ id: 'a1' });
    await api.inbox.approve({ id: 'a1' });
    await api.inbox.reject({ id, reason: 'Not mine' });
    expect([read(NOTES), await waiting()]).toEqual([BASE.replace('First', 'First!'), []]);
  });

  it('leaves that change waiting when it is undone', async () => {
    const inbox = await testInbox();
    const { api, home, read, waiting } = inbox;
    putFile(home, NOTES, BASE.replace('Third', 'Three'));
    stage(home, 'a1', patch('First'));
    await waiting();
    await api.inbox.approve({ id: 'a1' });
    await api.inbox.undo({ id: 'a1' });
    await api.inbox.reject({ id: (await leftover(inbox))?.id ?? '', reason: 'Not mine' });
    expect(read(NOTES)).toBe(BASE);
  });

  it('leaves nothing to revert where it replaced that change', async () => {
    const { api, home, waiting } = await testInbox();
    putFile(home, NOTES, BASE.replace('Second', 'Theirs'));
    stage(home, 'a1', patch('Theirs', 'Ours'));
    await waiting();
    await api.inbox.approve({ id: 'a1' });
    expect(await waiting()).toEqual([]);
  });

  it('keeps a memory entry when the file that it was added to is reverted', async () => {
    const inbox = await testInbox();
    const { api, home, read, waiting } = inbox;
    putFile(home, MEMORY, 'Unreviewed.');
    stage(home, 'm1', { action: 'add', content: 'Approved.' }, 'memory');
    await waiting();
    await api.inbox.approve({ id: 'm1' });
    await api.inbox.reject({ id: (await leftover(inbox))?.id ?? '', reason: 'Not mine' });
    expect(read(MEMORY)).toBe('Approved.');
  });

  it.each([
    ['before it was staged', 'edit look stage look approve look'],
    ['after it was staged', 'stage look edit look approve look'],
    ['while the desk was closed', 'stage look edit approve look'],
    ['after the approval', 'stage look approve edit look'],
    ['as Hermes was half done', 'stage look edit look write look clear look'],
  ])('outlives a revert when it was given in Hermes, and the edit was made %s', async (_, steps) => {
    const inbox = await testInbox();
    const { api, home, read, waiting, find } = inbox;
    const write = () => putFile(home, NOTES, read(NOTES).replace('First', 'First!'));
    const clear = () => rmSync(join(home, 'pending/skills/a1.json'));
    const acts: Record<string, () => unknown> = {
      edit: () => putFile(home, NOTES, read(NOTES).replace('Second', 'Two')),
      stage: () => stage(home, 'a1', patch('First')),
      look: async () => Promise.all((await waiting()).map(({ id }) => api.inbox.diff({ id }))),
      approve: () => [write(), clear()],
      write,
      clear,
    };
    for (const step of steps.split(' ')) await acts[step]?.();
    expect(await find('a1')).toMatchObject({ state: 'approved' });
    const { id = '', state } = (await leftover(inbox)) ?? {};
    if (state === 'stale') await api.inbox.merge({ id });
    await api.inbox.reject({ id, reason: 'Not mine' });
    expect([read(NOTES), await waiting()]).toEqual([BASE.replace('First', 'First!'), []]);
  });

  it('leaves nothing to review of two memory entries that were approved in Hermes between two looks', async () => {
    const { home, waiting } = await testInbox();
    for (const id of 'ab') stage(home, id, { action: 'add', content: `Fact ${id}.` }, 'memory');
    await waiting();
    putFile(home, MEMORY, 'Fact a.\n§\nFact b.');
    for (const id of 'ab') rmSync(join(home, `pending/memory/${id}.json`));
    expect(await waiting()).toEqual([]);
  });

  it.each([
    ['skill', 'skills/fresh/SKILL.md', { name: 'fresh' }],
    ['file', 'skills/notes/references/more.md', { file_path: 'references/more.md' }],
  ])('stops the revert of the %s that it patches, until it is undone', async (_, path, target) => {
    const inbox = await testInbox();
    const { api, home, read, waiting } = inbox;
    putFile(home, path, skillText('fresh'));
    stage(home, 'a1', { ...patch('First'), ...target });
    await waiting();
    await api.inbox.approve({ id: 'a1' });
    const revert = async () =>
      api.inbox.reject({ id: (await leftover(inbox))?.id ?? '', reason: 'Not mine' });
    await expect(revert()).rejects.toThrow(/approved on top of this.*a1/);
    expect(read(path)).toContain('First!');
    await api.inbox.undo({ id: 'a1' });
    await revert();
    expect(() => read(path)).toThrow('ENOENT');
  });

  it('never loses an approved line, or keeps an unreviewed one', () => {
    const edit = (lines: string[], mark: string) =>
      fc
        .array(fc.nat(3), { minLength: lines.length, maxLength: lines.length })
        .map((moves) =>
          lines.flatMap((line, at) => [[line], [], [mark + at], [line, mark + at]][moves[at] ?? 0] ?? []),
        );
    const reviewed = 'abcdef'.split('');
    const edits = edit(reviewed, 'disk').chain((live) => fc.tuple(fc.constant(live), edit(live, 'ok')));
    fc.assert(
      fc.property(edits, ([live, approved]) => {
        const isNew = (line: string) => !reviewed.includes(line);
        expect(withoutEdit(reviewed, live, approved).filter(isNew)).toEqual(
          approved.filter((line) => line.startsWith('ok')),
        );
      }),
    );
  });
});

describe('a patch that does not apply, fixed by hand while its file changes', () => {
  const [FIXED, ON_DISK] = [BASE.replace('First', 'One'), `${BASE}4. Fourth.\n`];

  it.each(['saved', 'unsaved'])('is stale, and merges with the fix %s', async (fix) => {
    const { api, home, read, find } = await testInbox();
    stage(home, 'a1', patch('Frist'));
    const shown = await find('a1');
    await api.inbox.review({ id: 'a1' });
    await api.inbox.keepUnsaved({ id: 'a1', files: { 'SKILL.md': FIXED } });
    putFile(home, NOTES, ON_DISK);
    expect(await find('a1')).toMatchObject({ state: 'stale', hash: shown?.hash });
    if (fix === 'saved') await api.inbox.edit({ id: 'a1', files: { 'SKILL.md': FIXED } });
    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('is stale');

    await api.inbox.merge({ id: 'a1' });
    await api.inbox.edit({ id: 'a1', files: (await api.inbox.review({ id: 'a1' })).unsaved });
    await api.inbox.approve({ id: 'a1' });
    expect(read(NOTES)).toBe(`${FIXED}4. Fourth.\n`);
  });
});

describe('several writes to one file, approved in bulk', () => {
  async function approveAll({ api, waiting }: TestInbox, opened: string[]) {
    const items = (await waiting())
      .filter(({ staged }) => staged)
      .map(({ id, hash }) => ({ id, expect: hash }));
    for (const id of opened) await api.inbox.diff({ id });
    return api.inbox.decideMany({ items, decision: { action: 'approve' } });
  }

  it.each([[[]], [['b']], [['a', 'b', 'c', 'd']]])(
    'are all written and undone, with %j opened',
    async (opened) => {
      const inbox = await testInbox();
      for (const id of 'abcd') stage(inbox.home, id, { action: 'add', content: `Fact ${id}.` }, 'memory');
      const { done, refused } = await approveAll(inbox, opened);
      expect(refused).toEqual([]);
      expect(inbox.read(MEMORY)).toBe('Fact a.\n§\nFact b.\n§\nFact c.\n§\nFact d.');
      for (const id of done.slice(1).toReversed()) await inbox.api.inbox.undo({ id });
      expect(inbox.read(MEMORY)).toBe('Fact a.');
    },
  );

  it('leave out a patch whose text is gone, and a rewrite that would undo the others', async () => {
    const inbox = await testInbox();
    const writes = [
      patch('First', 'One'),
      patch('Second'),
      patch('First'),
      rewrite(`${BASE}More.\n`),
      patch('Third'),
    ];
    writes.forEach((write, at) => stage(inbox.home, `p${at}`, write));
    expect((await approveAll(inbox, ['p1'])).done).toEqual(['p0', 'p1', 'p4']);
    expect(inbox.read(NOTES)).toContain('1. One.\n2. Second!.\n3. Third!.\n');
  });
});

it('a patch across lines, and a merge, leave the ending of every line as it is', async () => {
  const mixed = BASE.replace('First.\n', 'First.\r\n').replace('Steps\n', 'Steps\r\n');
  const { api, home, read, waiting } = await testInbox({ notes: mixed });
  stage(home, 'a1', patch('First.\n2. Second', 'One.\n2. Two'));
  stage(home, 'a2', rewrite(`${BASE}More.\n`));
  await waiting();
  await api.inbox.approve({ id: 'a1' });
  await api.inbox.merge({ id: 'a2' });
  await api.inbox.approve({ id: 'a2' });
  expect(read(NOTES)).toBe(`${mixed.replace('First', 'One').replace('Second', 'Two')}More.\n`);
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
