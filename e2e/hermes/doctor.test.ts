import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { testDesk } from '../support/desk.ts';
import { venv } from './venv.ts';

async function installed(config = '{}\n') {
  const { api, home, root } = testDesk();
  vi.stubEnv('REFLEX_DESK_HERMES', venv?.hermes);
  vi.stubEnv('HOME', root);
  onTestFinished(() => void vi.unstubAllEnvs());
  writeFileSync(join(home, 'config.yaml'), config);
  await api.plugin.install();
  const request = async () =>
    (await api.plugin.doctor()).findings.find(({ check }) => check === 'Test request');
  return { api, home, request, file: (name: string) => join(home, 'plugins/reflex-desk', name) };
}

describe.skipIf(!venv)('the doctor, with real Hermes', { timeout: 240_000 }, () => {
  test('has the plugin serve a request, and leaves no trace in the home or the decisions', async () => {
    const { api, home, request } = await installed('model:\n  provider: anthropic\n');
    const files = () =>
      readdirSync(home, { recursive: true }).filter((name) => !String(name).startsWith('cache'));
    const before = files();
    expect((await api.plugin.health()).state).toBe('unchecked');
    expect(await request()).toMatchObject({ status: 'ok' });
    expect(await api.plugin.health()).toMatchObject({
      state: 'unheard',
      hermes_version: expect.stringMatching(/^\d/),
    });
    expect([files(), (await api.plugin.status()).last_request_at]).toEqual([before, null]);
  });

  test("gives Hermes's own reason for not loading the plugin", async () => {
    const { api, request, file } = await installed();
    appendFileSync(file('facts.py'), '\nimport gone_in_this_release\n');
    expect(await request()).toMatchObject({
      status: 'problem',
      detail: expect.stringMatching(/did not load the plugin.*gone_in_this_release/),
    });
    expect((await api.plugin.health()).state).toBe('failed');
  });

  test('fails a plugin that loads, but is never asked in place of the model', async () => {
    const { request, file } = await installed();
    const start = file('__init__.py');
    writeFileSync(start, readFileSync(start, 'utf8').replace(/^.*register_middleware.*\n/m, ''));
    expect(await request()).toMatchObject({
      status: 'problem',
      detail: expect.stringContaining('did not let the plugin stand in for the model'),
    });
  });
});
