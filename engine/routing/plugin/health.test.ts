import { appendFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordCheck } from '../../../e2e/support/checked-plugin.ts';
import { episode } from '../../../e2e/support/episode.ts';
import { routedDesk } from '../../../e2e/support/routing.ts';
import { putFile } from '../../../e2e/support/staged-files.ts';
import { saveEpisodes } from '../../episodes/save.ts';
import { raisePluginAlert } from './health.ts';

async function working() {
  const routed = routedDesk();
  const { api, desk, clock } = routed;
  const source = join(routed.root, 'hermes-agent');
  putFile(source, 'install-stamp.json', '{}');
  const state = async () => (await api.plugin.health()).state;
  const alerts = async () => {
    raisePluginAlert(desk);
    return (await api.app.alerts()).map(({ message }) => message);
  };
  /** A request that Hermes took without the plugin. */
  const unheard = (platform: string): void => {
    clock.now = new Date(clock.now.getTime() + 60_000);
    const at = clock.now.toISOString();
    saveEpisodes(desk, [episode('hello', [], { id: at, session_id: at, at, platform })]);
  };
  const states = [await state()];
  for (const step of [
    () => api.plugin.install(),
    async () => recordCheck(desk, { source }),
    () => routed.turn('hello'),
  ]) {
    await step();
    states.push(await state());
  }
  return { ...routed, source, state, states, alerts, unheard };
}

test('the plugin works only once it is installed, checked and heard from', async () => {
  expect((await working()).states).toEqual(['missing', 'unchecked', 'unheard', 'working']);
});

test('an update of Hermes voids the check, and the next one says what changed and what it found', async () => {
  const { desk, source, state, alerts } = await working();
  utimesSync(join(source, 'install-stamp.json'), 1, 1);
  expect(await state()).toBe('unchecked');
  recordCheck(desk, { source, version: '0.21.5', fault: 'Hermes did not load the plugin.' });
  expect(await state()).toBe('failed');
  expect((await alerts()).sort()).toEqual([
    expect.stringMatching(/from 0\.19\.0 to 0\.21\.5.*failed/),
    expect.stringContaining('did not load'),
  ]);
  recordCheck(desk, { source, version: '0.22.0' });
  expect([await state(), await alerts()]).toEqual([
    'working',
    [expect.stringMatching(/to 0\.22\.0.*passed/)],
  ]);
});

test('so does a setting that decides how plugins run, and no other', async () => {
  const { home, state } = await working();
  const config = join(home, 'config.yaml');
  appendFileSync(config, '  isolation: host\n');
  expect(await state()).toBe('unchecked');
  putFile(home, 'config.yaml', 'timezone: UTC\nplugins:\n  enabled: [reflex-desk]\n');
  expect(await state()).toBe('working');
});

test('requests that pass the plugin by are silence, and an idle month is not', async () => {
  const { api, clock, turn, state, alerts, unheard } = await working();
  clock.now = new Date(clock.now.getTime() + 30 * 86_400_000);
  expect(await state()).toBe('working');
  unheard('cli');
  expect([await state(), await alerts()]).toEqual(['silent', [expect.stringContaining('1 request (cli)')]]);
  expect((await api.plugin.doctor()).findings).toContainEqual(
    expect.objectContaining({ check: 'Contact', status: 'problem' }),
  );
  await turn('hello again');
  expect([await state(), await alerts()]).toEqual(['working', []]);
});

test('a terminal that has the plugin does not hide a gateway that lacks it', async () => {
  const { turn, alerts, unheard } = await working();
  unheard('telegram');
  unheard('telegram');
  await turn('hello again');
  expect(await alerts()).toEqual([expect.stringContaining('2 requests (telegram)')]);
});
