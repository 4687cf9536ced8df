import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { OPERATOR } from '../../../e2e/support/desk.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { routedDesk } from '../../../e2e/support/routing.ts';
import { propose } from '../propose.ts';

const REQUEST = 'log time for Acme';
const renamed = (yaml: string): string => yaml.replace('name: task', 'name: hours');

async function live() {
  const desk = routedDesk();
  await desk.goLive();
  await desk.turn(REQUEST);
  const folder = join(desk.home, 'skills/time/reflexes');
  const yaml = readFileSync(join(folder, 'task.yaml'), 'utf8');
  const inApp = async (text: string) => {
    const { id } = await desk.api.inbox.startEdit({ subject: 'reflex:task' });
    return desk.api.inbox.edit({ id, files: { 'reflexes/task.yaml': text } });
  };
  const onDisk = async (text: string) => {
    writeFileSync(join(folder, 'task.yaml'), text);
    await desk.api.app.refresh();
    return (await desk.api.inbox.list({})).find(({ form }) => form === 'unreviewed');
  };
  const withItsFile = async (text: string) => {
    rmSync(join(folder, 'task.yaml'));
    writeFileSync(join(folder, 'hours.yaml'), text);
    await desk.api.app.refresh();
    return (await desk.api.inbox.list({})).find(({ form }) => form === 'unreviewed');
  };
  return { ...desk, folder, yaml, inApp, onDisk, withItsFile };
}

describe('an approved reflex that is given another name', () => {
  it.each(['inApp', 'onDisk', 'withItsFile'] as const)(
    '%s is the same reflex, with its record and its state',
    async (how) => {
      const desk = await live();
      const { api, folder, yaml, turn } = desk;
      const [before] = await api.routing.reflexes();
      const proposal = await desk[how](renamed(yaml));
      expect(proposal?.effect?.before).toContain('renames task to hours');
      expect(JSON.stringify(await api.routing.checklist({ id: proposal?.id }))).toContain('keeps the record');
      expect(await api.inbox.approve({ id: proposal?.id ?? '' })).toMatchObject({ subject: 'hours' });
      await api.app.refresh();

      expect(readdirSync(folder)).toEqual(['hours.yaml']);
      expect(await api.routing.reflexes()).toMatchObject([
        { id: before?.id, name: 'hours', state: 'live', runs: 1, confidence_low: before?.confidence_low },
      ]);
      expect((await turn(REQUEST)).decision).toMatchObject({ route: 'REFLEX', reflex: 'hours' });
      expect(await api.routing.decisions({ reflex: 'hours' })).toHaveLength(2);
      expect((await api.inbox.list({})).filter(({ origin }) => origin !== 'mined')).toEqual([]);
    },
  );

  it('gets its old file back when a rename on disk is reverted, and the new one when that is undone', async () => {
    const { api, folder, yaml, withItsFile } = await live();
    const id = (await withItsFile(renamed(yaml)))?.id ?? '';
    await api.inbox.reject({ id, reason: 'Not mine' });
    expect([readdirSync(folder), readFileSync(join(folder, 'task.yaml'), 'utf8')]).toEqual([
      ['task.yaml'],
      yaml,
    ]);
    expect(await api.routing.reflexes()).toMatchObject([{ name: 'task', runs: 1 }]);
    await api.inbox.undo({ id });
    expect(readdirSync(folder)).toEqual(['hours.yaml']);
  });

  it('gets its old name and file back when that is undone', async () => {
    const { api, folder, yaml, inApp } = await live();
    const [before] = await api.routing.reflexes();
    const { id } = await inApp(renamed(yaml));
    await api.inbox.approve({ id });
    expect(await api.inbox.undo({ id })).toMatchObject({ state: 'pending' });
    await api.app.refresh();
    expect(readdirSync(folder)).toEqual(['task.yaml']);
    expect(await api.routing.reflexes()).toMatchObject([
      { name: 'task', confidence_low: before?.confidence_low },
    ]);
  });

  it('starts in shadow if a script has changed too, and stays suspended after a report', async () => {
    const changed = await live();
    const { id } = await changed.inApp(renamed(changed.yaml));
    appendFileSync(join(changed.work, 'log.sh'), '# edited\n');
    await changed.api.inbox.approve({ id });
    expect(await changed.api.routing.reflexes()).toMatchObject([{ name: 'hours', state: 'shadow' }]);

    const { api, inApp, yaml } = await live();
    await api.routing.reportWrong({ reason: 'Acme is a vendor' });
    await api.inbox.approve({ id: (await inApp(renamed(yaml))).id });
    expect(await api.routing.reflexes()).toMatchObject([{ name: 'hours', state: 'suspended' }]);
    expect((await api.candidates.backtest({ yaml: renamed(yaml) }))?.verdicts).toMatchObject({ wrong: 1 });
  });

  it("cannot take another reflex's name", async () => {
    const { api, approve, inApp, yaml } = await live();
    await approve(['date'], {
      name: 'hours',
      slots: {},
      when: { requests: ['the date'], scope: { person: 'owner' } },
    });
    await expect(api.inbox.approve({ id: (await inApp(renamed(yaml))).id })).rejects.toThrow(
      'already has a reflex',
    );
  });
});

it('says that approving an edit takes a live reflex out of service', async () => {
  const { inApp, yaml } = await live();
  expect((await inApp(`${yaml}description: Logs time\n`)).effect).toEqual({
    before: expect.stringContaining('task is live, and approving this takes it out of service'),
    after: expect.stringContaining('task is out of service'),
  });
});

it('approves a reflex whose back-test fails only with a reason, which is audited', async () => {
  const { api, desk, remember, work } = routedDesk();
  await remember(8);
  const files = { 'task.yaml': reflexYaml(['./log.sh {{client}} --twice'], { cwd: work }) };
  const { id, hash } = propose(desk, OPERATOR, {
    kind: 'reflex',
    subject: 'task',
    skill: 'time',
    origin: 'operator',
    summary: 'Mine',
    files,
  });

  await expect(api.inbox.approve({ id })).rejects.toThrow('failed its back-test');
  const bulk = await api.inbox.decideMany({ items: [{ id, expect: hash }], decision: { action: 'approve' } });
  expect([bulk.done, await api.routing.reflexes()]).toEqual([[], []]);

  expect(await api.inbox.approve({ id, waiver: 'The flag is new' })).toMatchObject({
    waiver: 'The flag is new',
  });
  expect(desk.store.sql("SELECT reason FROM audit WHERE action = 'waive_backtest'").pluck().all()).toEqual([
    'The flag is new',
  ]);
});
