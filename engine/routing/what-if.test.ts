import { expect, it } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { routedDesk } from '../../e2e/support/routing.ts';
import { propose } from '../review/propose.ts';

it('tries a request on what the inbox holds: edits, drafts, and nothing that was rejected', async () => {
  const { api, desk, remember, approve, work } = routedDesk();
  const tried = async (text: string) => {
    const [decision] = await api.routing.route({ requests: [{ text }], what_if: true });
    return decision?.route === 'REFLEX' ? decision.steps[0]?.args.command : null;
  };
  await remember(20);
  const id = (await api.inbox.list({}))[0]?.id ?? '';
  const [file] = (await api.inbox.diff({ id })).files;
  const edit = (from: string, to: string) =>
    api.inbox.edit({ id, files: { [file?.path ?? '']: file?.after?.replaceAll(from, to) ?? '' } });
  expect(await tried('log time for Acme')).toContain('./log.sh Acme');

  await edit('person: owner', 'person: ownr');
  expect(await tried('log time for Acme')).toBeNull();
  await expect(api.inbox.approve({ id })).rejects.toThrow('names nobody');
  await edit('log time for', 'book time for');
  expect([await tried('log time for Acme'), await tried('book time for Acme')]).toEqual([
    null,
    expect.any(String),
  ]);
  await api.inbox.reject({ id, reason: 'No' });
  expect(await tried('book time for Acme')).toBeNull();

  await approve();
  const files = { 'task.yaml': reflexYaml(['echo {{client}}'], { cwd: work }) };
  propose(desk, OPERATOR, {
    kind: 'reflex',
    subject: 'task',
    skill: 'time',
    origin: 'operator',
    summary: 'Mine',
    files,
  });
  expect(await tried('log time for Acme')).toContain('echo Acme');
});
