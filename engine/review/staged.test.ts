import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AGENT } from '../../e2e/support/desk.ts';
import { putFile, skillText, stage } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { directClient } from '../api/client.ts';
import { innerPath } from './overlay.ts';

const NOTES = 'skills/notes/SKILL.md';
const patch = (old_string: string, new_string: string, more = {}): object => ({
  action: 'patch',
  name: 'notes',
  old_string,
  new_string,
  ...more,
});

describe("Hermes's staged skill writes", () => {
  it.each([
    [
      'create',
      { action: 'create', name: 'new', category: 'ops', content: skillText('new') },
      'skills/ops/new/SKILL.md',
      skillText('new'),
    ],
    [
      'edit',
      { action: 'edit', name: 'notes', content: skillText('notes', 'Other.') },
      NOTES,
      skillText('notes', 'Other.'),
    ],
    ['patch', patch('Second', '$& 2nd'), NOTES, skillText('notes').replace('Second', () => '$& 2nd')],
    [
      'write_file',
      { action: 'write_file', name: 'notes', file_path: 'references/a.md', file_content: '' },
      'skills/notes/references/a.md',
      '',
    ],
  ])('%s shows the resulting bytes, and approval writes exactly those', async (_, payload, path, text) => {
    const { api, home, read, waiting } = await testInbox();
    stage(home, 'a1', payload);
    expect(await waiting()).toMatchObject([
      { id: 'a1', kind: 'skill', state: 'pending', origin: 'assistant_tool' },
    ]);
    const { hash, files } = await api.inbox.diff({ id: 'a1' });
    expect(files.map(({ after }) => after)).toEqual([text]);

    expect(await api.inbox.approve({ id: 'a1', expect: hash })).toMatchObject({
      state: 'approved',
      decided_by: 'operator:op',
    });
    expect(read(path)).toBe(text);
    expect(readdirSync(join(home, 'pending/skills'))).toEqual([]);
    expect(await waiting()).toEqual([]);
  });

  it('removes a file and deletes a skill, and undo brings the skill back', async () => {
    const { api, home, read, waiting } = await testInbox();
    putFile(home, 'skills/notes/scripts/a.sh', 'echo');
    await api.inbox.approve({ id: (await waiting())[0]?.id ?? '' });
    stage(home, 'a1', { action: 'remove_file', name: 'notes', file_path: 'scripts/a.sh' });
    await waiting();
    await api.inbox.approve({ id: 'a1' });
    expect(existsSync(join(home, 'skills/notes/scripts/a.sh'))).toBe(false);

    stage(home, 'a2', { action: 'delete', name: 'notes' });
    await waiting();
    expect(await api.inbox.approve({ id: 'a2' })).toMatchObject({ waiver: null });
    expect(existsSync(join(home, 'skills/notes'))).toBe(false);
    expect(await api.inbox.undo({ id: 'a2' })).toMatchObject({ state: 'pending', subject: 'notes' });
    expect(read(NOTES)).toBe(skillText('notes'));
  });

  it('applies a batch across skills as one proposal, or none of it', async () => {
    const { api, home, read, find } = await testInbox();
    const operations = [
      { action: 'create', name: 'new', content: skillText('new') },
      { action: 'write_file', name: 'new', file_path: 'scripts/x.py', file_content: 'print(1)' },
      { action: 'patch', name: 'notes', content: skillText('notes', 'One.\n') },
      patch('One', 'Two'),
    ];
    stage(home, 'bad', { action: 'batch', operations: [...operations, patch('absent', 'x')] });
    expect((await find('bad'))?.fault?.code).toBe('no_match');
    await expect(api.inbox.approve({ id: 'bad' })).rejects.toThrow('does not guess');
    expect(existsSync(join(home, 'skills/new'))).toBe(false);

    stage(home, 'good', { action: 'batch', operations });
    expect(await find('good')).toMatchObject({ subject: 'new, notes' });
    expect((await api.inbox.diff({ id: 'good' })).files.map(({ path }) => path)).toEqual([
      'new/SKILL.md',
      'new/scripts/x.py',
      'notes/SKILL.md',
    ]);
    await api.inbox.approve({ id: 'good' });
    expect([read('skills/new/scripts/x.py'), read(NOTES)]).toEqual([
      'print(1)',
      skillText('notes', 'Two.\n'),
    ]);
  });

  it('never guesses at a patch, and lets the operator make it by hand', async () => {
    const { api, home, read, find } = await testInbox();
    stage(home, 'near', patch('1. First.\n2.  Second.', 'x'));
    stage(home, 'many', patch('.\n', '!\n'));
    stage(home, 'all', patch('ir', 'IR', { replace_all: true }));
    expect([
      (await find('near'))?.fault?.code,
      (await find('many'))?.fault?.code,
      (await find('all'))?.fault,
    ]).toEqual(['no_match', 'several_matches', null]);
    expect((await api.inbox.review({ id: 'near' })).record).toContain('2.  Second.');

    await api.inbox.edit({ id: 'near', files: { 'SKILL.md': skillText('notes', 'By hand.') } });
    await api.inbox.approve({ id: 'near' });
    expect(read(NOTES)).toBe(skillText('notes', 'By hand.'));
  });

  it("keeps a patched file's line endings, byte order mark and mode", async () => {
    const windows = `\uFEFF${skillText('notes').replaceAll('\n', '\r\n')}`;
    const { api, home, read, waiting } = await testInbox({ notes: windows });
    chmodSync(join(home, NOTES), 0o640);
    stage(home, 'a1', patch('1. First.\n2. Second.', '1. One.\n2. Two.'));
    await waiting();
    await api.inbox.approve({ id: 'a1' });
    expect(read(NOTES)).toBe(windows.replace('First', 'One').replace('Second', 'Two'));
    expect(statSync(join(home, NOTES)).mode & 0o777).toBe(0o640);
  });

  it('shows a malformed record as such, and it blocks nothing else', async () => {
    const { api, home, waiting } = await testInbox();
    const broken = {
      cut: '{"payload": {',
      empty: '',
      list: '[]',
      binary: Buffer.from([0xff, 0xfe, 0]),
      action: '{"payload":{"action":"patch","name":"notes"}}',
    };
    for (const [id, content] of Object.entries(broken)) putFile(home, `pending/skills/${id}.json`, content);
    stage(home, 'good', patch('First', 'One'));
    const malformed = (await waiting()).filter(({ fault }) => fault?.code === 'malformed');
    expect(malformed.map(({ id }) => id).sort()).toEqual(Object.keys(broken).sort());
    await expect(api.inbox.approve({ id: 'cut' })).rejects.toThrow(
      'pending/skills/cut.json: The record is not JSON',
    );
    await api.inbox.approve({ id: 'good' });
    await api.inbox.reject({ id: 'cut', reason: 'broken' });
    expect(existsSync(join(home, 'pending/skills/cut.json'))).toBe(false);
  });

  it('holds a write to a skill that is only staged until that skill is approved', async () => {
    const { api, home, read, find } = await testInbox();
    stage(home, 'a1', { action: 'create', name: 'new', content: skillText('new') });
    stage(home, 'a2', { action: 'write_file', name: 'new', file_path: 'assets/a', file_content: 'a' });
    expect((await find('a2'))?.fault?.code).toBe('no_skill');
    await api.inbox.approve({ id: 'a1' });
    await api.inbox.approve({ id: 'a2' });
    expect(read('skills/new/assets/a')).toBe('a');
  });

  it('does not delete a skill said to be absorbed into one that is not there', async () => {
    const { home, find } = await testInbox();
    stage(home, 'a1', { action: 'delete', name: 'notes', absorbed_into: 'umbrella' });
    expect((await find('a1'))?.fault?.detail).toContain('"umbrella"');
  });

  it('lets the agent read and propose, but not decide, edit or switch the guard', async () => {
    const { desk, home, waiting } = await testInbox();
    stage(home, 'a1', patch('First', 'One'));
    await waiting();
    const { inbox } = directClient(desk, AGENT);
    expect(
      await inbox.startEdit({ subject: 'notes', files: { 'SKILL.md': skillText('notes', 'x') } }),
    ).toMatchObject({ origin: 'agent' });
    const attempts = [
      () => inbox.approve({ id: 'a1' }),
      () => inbox.reject({ id: 'a1', reason: 'no' }),
      () => inbox.edit({ id: 'a1', files: {} }),
      () => inbox.switchGuard({ on: false }),
      () => inbox.changePolicies({ forbid_waivers: false }),
      () => inbox.protect({ skill: 'notes', heading: 'Steps', on: false }),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow('Only the operator');
  });
});

describe('a record that Hermes decides too', () => {
  it('is not applied again once Hermes has approved it, even before the next scan', async () => {
    const { api, home, read, find, waiting } = await testInbox();
    stage(home, 'a1', patch('First.', 'First. Again.'));
    await waiting();
    const applied = skillText('notes').replace('First.', 'First. Again.');
    putFile(home, NOTES, applied);
    rmSync(join(home, 'pending/skills/a1.json'));

    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('already approved');
    expect(read(NOTES)).toBe(applied);
    expect(await find('a1')).toMatchObject({ state: 'approved', decided_by: 'hermes' });
    expect(await waiting()).toEqual([]);
  });

  it('is not applied once Hermes has rejected it', async () => {
    const { api, home, read, waiting } = await testInbox();
    stage(home, 'a1', patch('First', 'One'));
    await waiting();
    rmSync(join(home, 'pending/skills/a1.json'));
    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('was rejected');
    expect(read(NOTES)).toBe(skillText('notes'));
  });

  it('becomes another proposal when it is rewritten after the operator looked', async () => {
    const { api, home, read, waiting } = await testInbox();
    stage(home, 'a1', patch('First', 'One'));
    await waiting();
    stage(home, 'a1', patch('First', 'Something else'));
    await expect(api.inbox.approve({ id: 'a1' })).rejects.toThrow('expired');
    expect(read(NOTES)).toBe(skillText('notes'));
    expect(await waiting()).toMatchObject([{ id: 'a1-2' }]);
  });
});

describe('paths in a staged record', () => {
  it("never lead a write outside the skill's folder", async () => {
    const { api, home, work, waiting } = await testInbox();
    const outside = join(work, 'outside');
    mkdirSync(outside);
    symlinkSync(outside, join(home, 'skills/notes/assets'));
    await api.inbox.approve({ id: (await waiting())[0]?.id ?? '' });
    const paths = [
      '../x',
      'references/../../x',
      join(outside, 'x'),
      'references\\..\\..\\x',
      'C:/x',
      'assets/x',
      'reflexes/x.yaml',
      'other/SKILL.md',
      'references/',
      'references/a\0',
    ];
    const payloads = [
      ...paths.map((file_path) => ({ action: 'write_file', name: 'notes', file_path, file_content: 'x' })),
      { action: 'remove_file', name: 'notes', file_path: '../../config.yaml' },
      { action: 'create', name: '../../x', content: skillText('x') },
      { action: 'create', name: 'x', category: '..', content: skillText('x') },
      { action: 'create', name: 'x', category: 'notes', content: skillText('x') },
      { action: 'delete', name: '..' },
    ];
    payloads.forEach((payload, at) => stage(home, `p${at}`, payload));
    const proposals = await waiting();
    expect(proposals).toHaveLength(payloads.length);
    expect(proposals.filter(({ fault }) => !fault)).toEqual([]);
    for (const { id } of proposals)
      await expect(api.inbox.approve({ id })).rejects.toThrow(`pending/skills/${id}.json`);
    expect(readdirSync(outside)).toEqual([]);
  });

  it('resolve inside the folder whenever they are accepted', () => {
    const part = fc.constantFrom('..', '.', '', 'a', 'references', '\\', 'c:', '...', ' ');
    fc.assert(
      fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) => {
        let path: string;
        try {
          path = innerPath(parts.join('/'));
        } catch {
          return true;
        }
        return join('/skill', path).startsWith(join('/skill', '/'));
      }),
    );
  });
});

describe("Hermes's staged memory writes", () => {
  const MEMORY = 'memories/MEMORY.md';

  it('add, replace and remove whole entries, and follow one another until the operator has opened them', async () => {
    const { api, home, read, waiting } = await testInbox();
    stage(home, 'm1', { action: 'add', target: 'memory', content: ' Likes tea. ', old_text: null }, 'memory');
    stage(home, 'm2', { action: 'add', target: 'memory', content: 'Works late.' }, 'memory');
    expect(await waiting()).toMatchObject([{ kind: 'memory', subject: 'MEMORY.md' }, { kind: 'memory' }]);
    expect(await api.inbox.approve({ id: 'm1' })).toMatchObject({ waiver: null });
    await api.inbox.approve({ id: 'm2' });
    expect(read(MEMORY)).toBe('Likes tea.\n§\nWorks late.');

    const operations = [
      { action: 'replace', old_text: 'tea', content: 'Likes coffee.' },
      { action: 'remove', old_text: 'late' },
    ];
    stage(home, 'm3', { action: 'batch', target: 'memory', operations }, 'memory');
    await waiting();
    await api.inbox.approve({ id: 'm3' });
    expect(read(MEMORY)).toBe('Likes coffee.');
  });

  it("are held to Hermes's limit, as config.yaml sets it", async () => {
    const { api, home, waiting } = await testInbox();
    putFile(home, 'config.yaml', 'memory:\n  user_char_limit: 5\n');
    stage(home, 'm1', { action: 'add', target: 'user', content: 'Too long.' }, 'memory');
    await waiting();
    await expect(api.inbox.approve({ id: 'm1' })).rejects.toThrow(
      'USER.md: It would have 9 characters; Hermes allows 5',
    );
  });
});
