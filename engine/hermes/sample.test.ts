import { expect, it, onTestFinished } from 'vitest';
import { OPERATOR } from '../../e2e/support/desk.ts';
import { NOW, scratchHome } from '../../e2e/support/homes.ts';
import { branchesOf } from '../../shared/reflex/branches.ts';
import { directClient } from '../api/client.ts';
import { installed } from '../install.ts';
import { requireReflex } from '../reflexes/program/file/parse.ts';
import { openDesk } from '../store/desk.ts';
import { sampleHome } from './sample.ts';

it("the sample home offers reflexes that need no model: quiet, templated, by whim and on a script's output; and one job is in trouble", async () => {
  const { data, remove } = scratchHome();
  const desk = openDesk(data, sampleHome(installed.sample, data, NOW), () => NOW);
  onTestFinished(() => {
    desk.store.close();
    remove();
  });
  const api = directClient(desk, OPERATOR);
  await api.app.refresh();
  const passed = (await api.candidates.list()).filter(({ backtest }) => backtest.gate === 'passed');
  const branches = passed.map(({ name, yaml }) => [name, branchesOf(requireReflex(yaml, name))]);

  expect(Object.fromEntries(branches)).toMatchObject({
    'site-watch': [{ answer: 'silent' }],
    'render-report': [{ answer: expect.stringContaining('{{renders.frames}}') }, { answer: 'silent' }],
    'proof-comments': [{ answer: 'silent', or: expect.any(String) }],
    'plotter-ink': [{ when: { script: {} }, answer: 'silent' }],
  });
  const jobs = await api.jobs.list();
  expect(jobs.find(({ name }) => name === 'Offsite backup')).toMatchObject({
    health: 'failing',
    cause: expect.stringContaining('No space left'),
  });
  expect(jobs.map(({ health }) => health)).not.toContain('not_running');

  const idOf = (wanted: string) => ({ id: jobs.find(({ name }) => name === wanted)?.id ?? '' });
  expect(await api.jobPage.reflex(idOf('Site watch'))).toMatchObject({ status: 'offered' });
  const [probe] = await api.jobPage.usualOutputs(idOf('Site watch'));
  expect([probe?.source, probe?.kinds[0]?.ranges[0]]).toEqual([
    'bin/probe',
    expect.stringMatching(/: up, \d+ to \d+ ms$/),
  ]);
  expect(await api.jobPage.usualOutputs(idOf('Disk watch'))).toMatchObject([
    { kinds: [{ example: 'disk 41% used' }] },
  ]);
});
