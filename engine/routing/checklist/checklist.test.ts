import { recordCheck } from '../../../e2e/support/checked-plugin.ts';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OPERATOR } from '../../../e2e/support/desk.ts';
import { meterJob, PROMPT } from '../../../e2e/support/meter-job.ts';
import { reflexYaml } from '../../../e2e/support/reflex.ts';
import { logTime, type RoutedDesk, routedDesk } from '../../../e2e/support/routing.ts';
import type { ChecklistLine } from '../../../shared/checklist.ts';
import { propose } from '../../review/propose.ts';

async function linesOf(
  { api }: RoutedDesk,
  id = 'task',
  yaml?: string,
): Promise<Record<string, ChecklistLine>> {
  await api.app.refresh();
  const checklist = await api.routing.checklist({ id, yaml });
  return Object.fromEntries(checklist?.lines.map((line) => [line.id, line]) ?? []);
}

async function proposed({ api, desk }: RoutedDesk, yaml: string): Promise<string> {
  await api.app.refresh();
  const files = { 'task.yaml': yaml };
  const about = { kind: 'reflex', subject: 'task', skill: 'time', origin: 'operator', summary: '' } as const;
  return propose(desk, OPERATOR, { ...about, files }).id;
}

const undone = (lines: Record<string, ChecklistLine>): string[] =>
  Object.values(lines).flatMap(({ id, state }) => (state === 'done' ? [] : id));

test('doing what each line says leads from a proposal to a reflex that serves', async () => {
  const routed = routedDesk();
  const { api, desk, work, remember, turn } = routed;
  await remember(20);
  const confirmed = desk.store.sql<string>('SELECT episode_id FROM outcomes WHERE confirmed').pluck().all();
  for (const id of confirmed) await api.outcomes.verdict({ id, outcome: null });
  const id = await proposed(routed, reflexYaml(['./log.sh {{client}}'], {}, { answer: '{{s1.output}}' }));

  let lines = await linesOf(routed, id);
  expect(undone(lines)).toEqual(['folder', 'approval', 'plugin', 'routing', 'shadow', 'confirmed', 'live']);
  expect(lines.folder?.remedy).toEqual({ do: 'choose_folder', suggestions: [work] });
  await api.reflexes.setFolder({ id, cwd: work });
  await api.inbox.approve({ id });
  await api.plugin.install();
  recordCheck(desk);
  await api.routing.setSwitch({ on: true });

  lines = await linesOf(routed, id);
  expect(lines).toMatchObject({
    plugin: { state: 'waiting' },
    routing: { state: 'waiting' },
    shadow: { state: 'waiting', remedy: null },
  });
  const remedy = lines.confirmed?.remedy;
  await api.outcomes.verdict({ id: remedy?.do === 'confirm' ? remedy.episode : '', outcome: 'success' });
  expect((await linesOf(routed)).shadow?.remedy).toEqual({ do: 'waive' });

  for (const client of ['Acme', 'Birch', 'Dune'])
    await turn(`log time for ${client}`, { model: logTime(client) });
  lines = await linesOf(routed);
  expect(undone(lines)).toEqual(['live']);
  expect(lines.live?.remedy).toEqual({ do: 'move', state: 'live' });
  await api.routing.move({ name: 'task', state: 'live' });
  expect(undone(await linesOf(routed))).toEqual([]);
  expect((await turn('log time for Acme')).decision.run?.state).toBe('answered');
});

test('a live reflex that no request can reach is not called done', async () => {
  const routed = routedDesk();
  await routed.goLive();
  await routed.api.routing.setSwitch({ on: false, skill: 'time' });
  expect(await linesOf(routed)).toMatchObject({
    plugin: { state: 'todo' },
    routing: { remedy: { do: 'turn_on', skill: 'time' } },
    live: { state: 'waiting' },
  });
});

test('an edit starts again, whatever the approved version has earned', async () => {
  const routed = routedDesk();
  await routed.goLive();
  const { yaml } = await routed.api.routing.reflex({ name: 'task' });
  const id = await proposed(routed, `${yaml}# Second thoughts\n`);
  expect(await linesOf(routed, id)).toMatchObject({
    approval: { remedy: { do: 'approve', proposal: id } },
    shadow: { state: 'waiting' },
    confirmed: { state: 'waiting' },
  });
});

test('a changed script reopens the approval, and points to its review', async () => {
  const routed = routedDesk();
  await routed.goLive();
  appendFileSync(join(routed.work, 'log.sh'), '# changed\n');
  expect(await linesOf(routed)).toMatchObject({
    approval: { state: 'todo', remedy: { do: 'review' } },
    live: { state: 'waiting', detail: expect.stringMatching(/^Suspended: .*log\.sh changed/) },
  });
});

test('a folder that lacks the script that a step calls is asked for again', async () => {
  const routed = routedDesk();
  const id = await proposed(routed, reflexYaml(['./log.sh {{client}}'], { cwd: routed.work }));
  expect((await linesOf(routed, id)).folder?.state).toBe('done');
  rmSync(join(routed.work, 'log.sh'));
  expect((await linesOf(routed, id)).folder).toMatchObject({
    state: 'todo',
    detail: expect.stringContaining('It calls log.sh'),
  });
});

test('a job’s step that would ask is decided before approval, and a paused job is said to give no shadow run', async () => {
  const routed = routedDesk();
  const { api, home, work } = routed;
  mkdirSync(join(home, 'cron'));
  const job = { id: 'j1', name: 'Nightly', enabled: false, workdir: work };
  writeFileSync(join(home, 'cron/jobs.json'), JSON.stringify({ jobs: [job] }));
  const step = { args: { command: './log.sh all' }, confirm: true };
  const when = { requests: ['Log it all'], scope: { person: 'owner', cwd: work, cron_job: 'j1' } };
  const asking = reflexYaml([step], {}, { when, slots: {} });
  const id = await proposed(routed, asking);
  expect(await linesOf(routed, id)).toMatchObject({
    folder: { detail: expect.stringContaining('where Hermes runs the job') },
    asking: { remedy: { do: 'decide_steps', steps: [{ id: 's1' }] } },
    approval: { state: 'waiting', remedy: null },
  });

  const decided = await api.reflexes.edited({ yaml: asking, edit: { step: 's1', confirm: false } });
  expect((await linesOf(routed, id, decided)).approval?.remedy?.do).toBe('approve');
  await api.inbox.approve({ id: await proposed(routed, decided) });
  expect((await linesOf(routed)).shadow?.detail).toContain('Nightly is paused');
});

test('a live reflex is no longer done once its job’s prompt is edited', async () => {
  const job = await meterJob(routedDesk());
  await job.start();
  await job.api.plugin.install();
  recordCheck(job.desk);
  await job.fire('');
  mkdirSync(join(job.home, 'cron'), { recursive: true });
  const liveWith = async (prompt: string): Promise<ChecklistLine | undefined> => {
    writeFileSync(join(job.home, 'cron/jobs.json'), JSON.stringify({ jobs: [{ id: 'meter', prompt }] }));
    return (await linesOf(job)).live;
  };
  expect((await liveWith(`${PROMPT}\n`))?.state).toBe('done');
  expect(await liveWith(`${PROMPT} Give the total too.`)).toMatchObject({
    state: 'waiting',
    detail: expect.stringContaining('has been edited'),
  });
});
