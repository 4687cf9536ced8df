import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OPERATOR, testDesk } from '../../../e2e/support/desk.ts';
import { put } from '../../../e2e/support/files.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { routedDesk } from '../../../e2e/support/routing.ts';
import { readBlob } from '../../versions/snapshots.ts';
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
    'no longer approves it once %s has changed, until the operator looks again',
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

describe('a file that a bound script sources', () => {
  const REQUEST = 'log time for Acme';

  async function liveWithLibrary() {
    const desk = routedDesk();
    put(desk.work, 'lib.sh', 'API_TOKEN=Zk81mQx7Lp20vRt5\n');
    appendFileSync(join(desk.work, 'log.sh'), '. ./lib.sh\n');
    await desk.goLive();
    return { ...desk, library: join(desk.work, 'lib.sh') };
  }

  /** As release 0.1.0 stored it. */
  async function approvedEarlier(modifiedMs: number) {
    const live = await liveWithLibrary();
    const { desk, library } = live;
    desk.store.sql('UPDATE reflex_approvals SET binding = json_remove(binding, ?)').run(`$."${library}"`);
    desk.store.sql("DELETE FROM settings WHERE key = 'dependencies_bound'").run();
    desk.store.sql("UPDATE reflex_approvals SET approved_at = '2026-01-01T00:00:00.000Z'").run();
    const modified = new Date(Date.parse('2026-01-01T00:00:00Z') + modifiedMs);
    utimesSync(library, modified, modified);
    await live.api.routing.setSwitch({ on: true });
    return live;
  }

  it('stops the reflex when it changes, even in a secret, which is not kept', async () => {
    const { turn, work, api, desk } = await liveWithLibrary();
    expect((await turn(REQUEST)).decision.route).toBe('REFLEX');
    put(work, 'lib.sh', 'API_TOKEN=Zk81mQx7Lp20vRt6\n');
    expect((await turn(REQUEST)).decision.reasons[0]?.detail).toMatch(/Changed since.*lib\.sh/);
    expect(await api.inbox.list({})).toContainEqual(expect.objectContaining({ form: 'reapprove' }));
    const blobs = desk.store.sql<string>('SELECT hash FROM blobs').pluck().all();
    expect(blobs.map((hash) => readBlob(desk, hash).toString()).join()).not.toContain('Zk81mQx7');
  });

  it('joins an approval of the earlier release if it is older, and is bound from then on', async () => {
    const { turn, library } = await approvedEarlier(-1000);
    expect((await turn(REQUEST)).decision.route).toBe('REFLEX');
    appendFileSync(library, '# edited\n');
    utimesSync(library, 0, 0);
    expect((await turn(REQUEST)).decision.reasons[0]?.code).toBe('changed_since_approval');
  });

  it('is put to the operator if it is newer than such an approval', async () => {
    const { turn, api } = await approvedEarlier(1000);
    expect((await turn(REQUEST)).decision.reasons[0]?.code).toBe('changed_since_approval');
    const offer = (await api.inbox.list({})).find(({ form }) => form === 'reapprove');
    await api.inbox.approve({ id: offer?.id ?? '' });
    expect((await turn(REQUEST)).decision.route).toBe('REFLEX');
  });

  it('is named in the review where it cannot be told', async () => {
    const { api, home, id } = await proposed();
    put(home, 'skills/time/scripts/words.py', '__import__(input())\n');
    expect((await api.inbox.review({ id })).findings).toMatchObject([
      { blocks: false, detail: expect.stringMatching(/^Not covered.*words\.py/) },
    ]);
  });
});
