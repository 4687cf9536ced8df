import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { putFile, skillText } from '../../e2e/support/staged-files.ts';
import { testInbox } from '../../e2e/support/staging.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';

const NOTES = 'skills/notes/SKILL.md';
const MANY = Object.fromEntries(
  ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => [name, skillText(name, `All about ${name}.`)]),
);

describe('a change that went live without review', () => {
  it('stops waiting once the operator has rolled the skill back, however far', async () => {
    const { api, home, waiting } = await testInbox();
    putFile(home, NOTES, skillText('notes', 'Second.'));
    await api.inbox.approve({ id: (await waiting())[0]?.id ?? '' });
    putFile(home, NOTES, skillText('notes', 'Third.'));
    expect(await waiting()).toHaveLength(1);
    await api.versions.rollback({ subject: 'notes', to: 1, reason: 'The first was best' });
    expect(await waiting()).toEqual([]);
  });

  it('can be kept, with no waiver, and is then gone for good', async () => {
    const { api, home, read, waiting } = await testInbox();
    putFile(home, NOTES, skillText('notes', 'New.'));
    const [item] = await waiting();
    expect(item).toMatchObject({
      kind: 'skill',
      subject: 'notes',
      form: 'unreviewed',
      summary: 'Edited without review',
    });
    expect(await api.inbox.approve({ id: item?.id ?? '' })).toMatchObject({
      state: 'approved',
      waiver: null,
    });
    expect([read(NOTES), await waiting()]).toEqual([skillText('notes', 'New.'), []]);
  });

  it('is one item however often it changes, and reverts to the last reviewed bytes', async () => {
    const { api, home, read, waiting } = await testInbox();
    putFile(home, NOTES, skillText('notes', 'Once.'));
    await waiting();
    putFile(home, NOTES, skillText('notes', 'Twice.'));
    const items = await waiting();
    expect(items).toMatchObject([{ state: 'pending' }]);
    const id = items[0]?.id ?? '';
    await api.inbox.reject({ id, reason: 'no' });
    expect([read(NOTES), await waiting()]).toEqual([skillText('notes'), []]);

    await api.inbox.undo({ id });
    expect([read(NOTES), await waiting()]).toMatchObject([skillText('notes', 'Twice.'), [{ id }]]);
  });

  it('is neither kept nor reverted once it has changed again since the operator looked', async () => {
    const { api, home, read, waiting } = await testInbox();
    putFile(home, NOTES, skillText('notes', 'Once.'));
    const id = (await waiting())[0]?.id ?? '';
    await api.inbox.diff({ id });
    putFile(home, NOTES, skillText('notes', 'Twice.'));
    expect(await waiting()).toMatchObject([{ id, state: 'stale' }]);
    await expect(api.inbox.approve({ id })).rejects.toThrow('stale');
    await expect(api.inbox.reject({ id, reason: 'no' })).rejects.toThrow('stale');
    expect(read(NOTES)).toContain('Twice.');

    await api.inbox.merge({ id });
    expect((await api.inbox.diff({ id })).files).toEqual([
      { path: 'SKILL.md', before: skillText('notes'), after: skillText('notes', 'Twice.') },
    ]);
  });

  it('leaves the inbox when it is undone on disk', async () => {
    const { home, waiting } = await testInbox();
    putFile(home, 'SOUL.md', 'Be brief.');
    expect(await waiting()).toMatchObject([{ kind: 'memory', subject: 'SOUL.md' }]);
    rmSync(join(home, 'SOUL.md'));
    expect(await waiting()).toEqual([]);
  });

  it('moves a moved skill back', async () => {
    const { api, home, read, waiting } = await testInbox();
    mkdirSync(join(home, 'skills/ops'));
    renameSync(join(home, 'skills/notes'), join(home, 'skills/ops/notes'));
    const [item] = await waiting();
    expect(item?.summary).toBe('Moved without review');
    await api.inbox.reject({ id: item?.id ?? '', reason: 'no' });
    expect([read(NOTES), existsSync(join(home, 'skills/ops/notes'))]).toEqual([skillText('notes'), false]);
  });

  it('is one item for a mass change, though it spans scans, and one revert restores every skill', async () => {
    const { api, home, read, waiting } = await testInbox(MANY);
    mkdirSync(join(home, 'skills/.archive'));
    for (const name of Object.keys(MANY)) {
      renameSync(join(home, 'skills', name), join(home, 'skills/.archive', name));
      await waiting();
    }
    const items = await waiting();
    expect(items).toMatchObject([{ subject: '6 skills', summary: '6 archived without review' }]);
    await api.inbox.reject({ id: items[0]?.id ?? '', reason: 'I use these' });
    for (const [name, text] of Object.entries(MANY)) expect(read(`skills/${name}/SKILL.md`)).toBe(text);
    expect(await waiting()).toEqual([]);
  });

  it('is only a proposal when it is a reflex file: approval puts it in shadow, and a later tampering reverts', async () => {
    const { api, desk, home, read, waiting } = await testInbox();
    const [path, yaml] = ['skills/notes/reflexes/task.yaml', reflexYaml(['echo {{client}}'])];
    putFile(home, path, yaml);
    const [found] = await waiting();
    expect([found, listReflexes(desk)]).toMatchObject([
      { kind: 'reflex', subject: 'task', skill: 'notes' },
      [],
    ]);
    await api.inbox.approve({ id: found?.id ?? '' });
    expect(listReflexes(desk)).toMatchObject([{ name: 'task', state: 'shadow' }]);

    putFile(home, path, reflexYaml(['touch {{client}}']));
    const [tampered] = await waiting();
    await api.inbox.reject({ id: tampered?.id ?? '', reason: 'not mine' });
    expect(read(path)).toBe(yaml);
  });
});
