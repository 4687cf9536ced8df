import { appendFileSync, chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testDesk } from '../../../e2e/support/desk.ts';
import { type BridgeSettings, PROTOCOL } from '../../../shared/bridge.ts';

function deskWithConfig(text: string) {
  const test = testDesk();
  const config = join(test.home, 'config.yaml');
  writeFileSync(config, text);
  return { ...test, config };
}

describe('installing the plugin', () => {
  it('makes the changes that it announced, changes no routing, and is undone byte for byte', async () => {
    const before = '# mine\r\nmodel: {default: big}   # keep\r\n';
    const { api, home, config } = deskWithConfig(before);
    chmodSync(config, 0o600);
    const announced = (await api.plugin.status()).install_changes;

    expect(await api.plugin.install()).toMatchObject({
      installed: true,
      enabled: true,
      changes: announced,
      install_changes: [],
    });
    expect(readFileSync(join(home, 'plugins/reflex-desk/bridge.py'), 'utf8')).toContain(
      `PROTOCOL = ${PROTOCOL}\n`,
    );
    expect((await api.routing.switches()).routing).toBe(false);
    if (process.platform !== 'win32') expect(statSync(config).mode & 0o777).toBe(0o600);

    await api.plugin.uninstall();
    expect([readFileSync(config, 'utf8'), existsSync(join(home, 'plugins'))]).toEqual([before, false]);
  });

  it('keeps other plugins, and whatever was edited in between', async () => {
    const { api, config } = deskWithConfig('plugins:\n  enabled:\n  - other\n  disabled:\n  - reflex-desk\n');
    expect((await api.plugin.install()).enabled).toBe(true);
    appendFileSync(config, 'timezone: UTC\n');
    await api.plugin.uninstall();
    expect(readFileSync(config, 'utf8')).toBe(
      'plugins:\n  enabled:\n  - other\n  disabled: []\ntimezone: UTC\n',
    );
  });

  it('leaves a config.yaml that is not UTF-8 as it is, and says so', async () => {
    const { api, config } = deskWithConfig('');
    const bytes = Buffer.from('# café\nmodel: small\n', 'latin1');
    writeFileSync(config, bytes);
    await expect(api.plugin.install()).rejects.toThrow('config.yaml is not UTF-8');
    expect(readFileSync(config)).toEqual(bytes);
  });

  it('writes nothing when config.yaml is broken, and names it', async () => {
    const { api, home } = deskWithConfig('model: [\n');
    await expect(api.plugin.install()).rejects.toThrow('config.yaml is not valid YAML');
    expect(existsSync(join(home, 'plugins'))).toBe(false);
  });
});

it('the doctor names the link that is broken', async () => {
  const { api, home, config, root } = deskWithConfig('{}\n');
  const problems = async () =>
    (await api.plugin.doctor()).findings.flatMap(({ status, check, detail }) =>
      status === 'problem' && check !== 'Hermes' ? [detail] : [],
    );
  expect(await problems()).toEqual([expect.stringContaining('not installed')]);

  await api.plugin.install();
  expect(await problems()).toEqual([]);

  const file = join(home, 'plugins/reflex-desk/bridge.json');
  const settings = JSON.parse(readFileSync(file, 'utf8')) as BridgeSettings;
  writeFileSync(
    file,
    JSON.stringify({ ...settings, command: [...settings.command, '--data', join(root, 'other')] }),
  );
  expect(await problems()).toEqual([expect.stringContaining("not from this desk's folder")]);

  writeFileSync(file, JSON.stringify({ ...settings, command: [join(root, 'old-node')] }));
  writeFileSync(config, 'model:\n  openai_runtime: codex_app_server\n');
  expect(await problems()).toEqual([
    expect.stringContaining('codex_app_server'),
    expect.stringContaining('not enabled'),
    expect.stringMatching(/old-node.*did not answer/),
  ]);
});
