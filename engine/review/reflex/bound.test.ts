import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OPERATOR, testDesk } from '../../../e2e/support/desk.ts';
import { put } from '../../../e2e/support/files.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { propose } from '../propose.ts';

async function proposed() {
  const made = testDesk();
  put(made.home, 'skills/time/SKILL.md', '---\nname: time\ndescription: Logs time.\n---\nLog it.\n');
  put(made.home, 'skills/time/scripts/note.py', 'import words\n');
  put(made.home, 'skills/time/scripts/words.py', 'print(1)\n');
  await made.api.app.refresh();
  const yaml = reflexYaml(['bin/hours {{client}} 1', 'python3 {{skill_dir}}/scripts/note.py'], {
    cwd: made.work,
  });
  const draft = {
    kind: 'reflex',
    subject: 'task',
    skill: 'time',
    origin: 'operator',
    summary: 'Time',
  } as const;
  return { ...made, id: propose(made.desk, OPERATOR, { ...draft, files: { 'task.yaml': yaml } }).id };
}

describe('the hash of a proposed reflex', () => {
  it.each(['work/bin/hours', 'home/skills/time/SKILL.md', 'home/skills/time/scripts/words.py'])(
    'no longer approves it once %s has changed, until she looks again',
    async (path) => {
      const { api, root, id } = await proposed();
      const { hash } = await api.inbox.diff({ id });
      appendFileSync(join(root, path), '# edited\n');
      await expect(api.inbox.approve({ id, expect: hash })).rejects.toThrow('no longer holds the bytes');
      const again = await api.inbox.diff({ id });
      expect(await api.inbox.approve({ id, expect: again.hash })).toMatchObject({
        state: 'approved',
        hash: again.hash,
      });
    },
  );

  it('is the same in the list and the diff, and ignores the data that the steps work on', async () => {
    const { api, work, id } = await proposed();
    const [listed] = await api.inbox.list({});
    appendFileSync(join(work, 'data/hours.csv'), 'Acme,1\n');
    expect((await api.inbox.diff({ id })).hash).toBe(listed?.hash);
  });
});
