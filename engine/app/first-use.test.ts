import { mkdirSync, openSync, closeSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDesk } from '../../e2e/support/desk.ts';
import { episode, sh } from '../../e2e/support/episode.ts';
import type { TaskRun } from '../../shared/evaluation.ts';
import { saveEpisodes } from '../episodes/save.ts';
import { requireHome } from '../hermes/home-signs.ts';
import { chosenHome } from './launch.ts';

test('a folder that is no home is refused, with the way to one inside or around it', async () => {
  const { api, root, data } = testDesk();
  const [user, home, project] = [join(root, 'user'), join(root, 'user', '.hermes'), join(root, 'project')];
  for (const folder of [join(home, 'skills'), join(user, 'skills'), project])
    mkdirSync(folder, { recursive: true });
  writeFileSync(join(home, 'state.db'), '');
  writeFileSync(join(project, 'config.yaml'), 'port: 80\n');
  await expect(api.app.openHome({ path: user })).rejects.toThrow(`inside it. Open ${home} instead.`);
  expect(() => chosenHome({ home: user, data })).toThrow(`Open ${home} instead.`);
  await expect(api.app.openHome({ path: join(home, 'skills') })).rejects.toThrow(
    `inside one. Open ${home} instead.`,
  );
  await expect(api.app.openHome({ path: project })).rejects.toThrow(
    'is not a Hermes home: it has no state.db',
  );
  writeFileSync(join(project, 'config.yaml'), 'model: { default: any }\n');
  for (const path of [home, project]) expect(() => requireHome(path)).not.toThrow();
});

test('a damaged state.db is reported with a next step, and a missing one is only a new home', async () => {
  const [fresh, damaged] = [testDesk(), testDesk('v0.10.0')];
  const file = openSync(join(damaged.home, 'state.db'), 'r+');
  writeSync(file, Buffer.alloc(8000, 7), 0, 8000, 100);
  closeSync(file);
  for (const { api } of [fresh, damaged]) await api.app.refresh();
  expect((await fresh.api.app.status()).history_problem).toBeNull();
  expect((await damaged.api.app.status()).history_problem?.message).toMatch(
    /is damaged.*hermes sessions repair/,
  );
});

test('an evaluation that died with its process raises one alert, which stays dismissed', async () => {
  const { api, desk } = testDesk();
  const task: TaskRun = {
    id: 't',
    kind: 'evaluate',
    subject: 'deploy',
    proposal_id: 'p',
    state: 'running',
    note: 'Case 2',
    done: 1,
    total: 6,
    tokens: 1200,
    budget: 9000,
    started_at: desk.now().toISOString(),
    evaluation_id: null,
    improvement: null,
  };
  desk.store
    .sql("INSERT INTO jobs (id, kind, subject, job) VALUES ('t', 'evaluate', 'deploy', ?)")
    .run(JSON.stringify(task));
  await api.app.refresh();
  const alerts = await api.app.alerts();
  expect(alerts).toMatchObject([
    {
      link: '/inbox/p',
      message: expect.stringMatching(/^Evaluation of deploy did not finish.*1 of 6 runs and 1,200 tokens/),
    },
  ]);
  await api.app.dismissAlert({ id: alerts[0]?.id ?? '' });
  await api.app.refresh();
  expect(await api.app.alerts()).toEqual([]);
});

test('a count of failures opens every one of them', async () => {
  const { api, desk } = testDesk();
  const skills = [{ name: 'sync', via: 'slash' as const, text_hash: null }];
  saveEpisodes(
    desk,
    Array.from({ length: 130 }, () => episode('sync', [sh('./sync', 'Error: no route', 1)], { skills })),
  );
  await api.app.refresh();
  const [mode] = (await api.confidence.skill({ name: 'sync' })).modes;
  expect([mode?.count, (await api.outcomes.list({ filter: { ids: mode?.episodes } })).total]).toEqual([
    130, 130,
  ]);
});
