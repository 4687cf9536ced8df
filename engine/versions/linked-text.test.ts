import { lstatSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fingerprint, put, skillText } from '../../e2e/support/files.ts';
import { testInbox } from '../../e2e/support/staging.ts';

const LINK = 'skills/tea/SKILL.md';
const FIRST = skillText('tea', '## Rules\nNever boil green tea.');
const reason = 'It was right before';

/** As a dotfiles manager lays a skill out. */
async function linked() {
  const test = await testInbox({});
  const target = join(test.root, 'dotfiles/tea.md');
  put(test.root, 'dotfiles/tea.md', FIRST);
  put(test.home, 'skills/tea/references/times.md', '3 minutes');
  symlinkSync('../../../dotfiles/tea.md', join(test.home, LINK));
  await test.api.inbox.approve({ id: (await test.waiting())[0]?.id ?? '' });
  return { ...test, target };
}

describe.skipIf(process.platform === 'win32')('a SKILL.md that is a link out of its skill', () => {
  it('shows an edit behind the link, and is reverted without a write outside the skill', async () => {
    const { api, root, read, target, waiting } = await linked();
    await api.inbox.protect({ skill: 'tea', heading: 'Rules', on: true });
    const second = skillText('tea', '## Rules\nBoil it.');
    put(root, 'dotfiles/tea.md', second);
    const id = (await waiting())[0]?.id ?? '';
    expect(await api.inbox.review({ id })).toMatchObject({
      files: [{ path: 'SKILL.md', before: FIRST, after: second, editable: false }, {}],
      findings: [{ check: 'protected' }],
    });
    await api.inbox.reject({ id, reason });
    expect([read(LINK), readFileSync(target, 'utf8'), await waiting()]).toEqual([FIRST, second, []]);
  });

  it('comes back as a file when what it led to is lost, and says so', async () => {
    const { api, home, read, target } = await linked();
    rmSync(target);
    const { notes } = await api.versions.rollback({ subject: 'tea', reason });
    expect([read(LINK), lstatSync(join(home, LINK)).isFile()]).toEqual([FIRST, true]);
    expect(notes[0]).toContain('in place of its link');
  });

  it('comes back as the link while that still leads to the same text', async () => {
    const { api, home } = await linked();
    const before = fingerprint(home);
    rmSync(join(home, 'skills/tea'), { recursive: true });
    await api.versions.rollback({ subject: 'tea', reason });
    expect(fingerprint(home)).toEqual(before);
  });
});
