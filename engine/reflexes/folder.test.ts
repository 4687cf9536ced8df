import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type TestDesk, testDesk } from '../../e2e/support/desk.ts';
import { reflexYaml } from '../../e2e/support/reflex.ts';
import { routedDesk } from '../../e2e/support/routing.ts';
import { jobFolder } from './folder.ts';
import { editReflex } from './program/file/edit.ts';

interface Setup {
  workdir?: string;
  terminal?: object;
  env?: string;
  recorded?: (string | null)[];
}

function homeWith({ workdir, terminal = {}, env }: Setup): TestDesk {
  const made = testDesk();
  mkdirSync(join(made.home, 'cron'));
  writeFileSync(join(made.home, 'cron/jobs.json'), JSON.stringify({ jobs: [{ id: 'j1', workdir }] }));
  writeFileSync(join(made.home, 'config.yaml'), JSON.stringify({ terminal }));
  if (env) writeFileSync(join(made.home, '.env'), env);
  return made;
}

test.each<[string, Setup, string | undefined]>([
  ['its workdir', { workdir: '/srv/job', terminal: { cwd: '/srv/all' }, recorded: ['/srv/old'] }, '/srv/job'],
  ['the folder last recorded', { terminal: { cwd: '/srv/all' }, recorded: ['/a', '/b', null] }, '/b'],
  ['the configured folder', { terminal: { cwd: '~/ops' }, env: 'TERMINAL_CWD=/srv/env' }, '~/ops'],
  ['the folder of an older setup', { terminal: { cwd: '.' }, env: 'MESSAGING_CWD="/srv/env"' }, '/srv/env'],
  ['the home folder, where nothing is set', { terminal: { cwd: 'auto' }, recorded: [null] }, '~'],
  ['the remote home, over ssh', { terminal: { backend: 'ssh' }, env: 'MESSAGING_CWD=/srv/env' }, '~'],
  ['an unknown folder, where the path is relative', { terminal: { cwd: 'ops' } }, undefined],
  ['an unknown folder, in a container', { terminal: { backend: 'docker', cwd: '/home/op' } }, undefined],
])('a job runs in %s', (_, setup, folder) => {
  const runs = setup.recorded?.map((cwd) => ({ cwd }));
  expect(jobFolder(homeWith(setup).desk, 'j1', runs)).toBe(folder);
});

test.each([
  [undefined, 'REFLEX'],
  ['/srv/job', 'SLOW'],
])('with the workdir %s, a job tried from another folder is routed %s', async (workdir, route) => {
  const { approve, api, desk } = routedDesk(homeWith({ workdir }));
  const scope = { person: 'owner', cron_job: 'j1', cwd: jobFolder(desk, 'j1') };
  await approve(['df'], { when: { requests: ['Check the disk'], scope }, slots: {} });
  const requests = [{ text: 'Check the disk', cron_job: 'j1', cwd: '/elsewhere' }];
  expect(await api.routing.route({ requests, what_if: true })).toMatchObject([{ route }]);
});

test('moving a reflex out of the home folder keeps its paths from there, and brings those of a lost folder along', () => {
  const yaml = reflexYaml(['~/bin/check /gone/work/todo.md'], { cwd: '~' });
  expect(editReflex(yaml, { cwd: '/srv/work' }, '/gone/work')).toContain('~/bin/check ./todo.md');
});
