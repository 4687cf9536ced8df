import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

const config = parse(readFileSync(join(import.meta.dirname, 'electron-builder.yml'), 'utf8'));
const validate = (given: object) => validateConfiguration(given, { isEnabled: false } as never);

test("electron-builder's own schema accepts the configuration, and would refuse a misspelt one", async () => {
  await expect(validate(config)).resolves.toBeUndefined();
  await expect(validate({ ...config, electronFuses: { runAsNod: true } })).rejects.toThrow(/electronFuses/);
});

test('the packaged app can still run as the bridge', () => {
  expect(config.electronFuses.runAsNode).toBe(true);
});

test('the icon is large enough for every platform', () => {
  const png = readFileSync(join(import.meta.dirname, '..', config.directories.buildResources, 'icon.png'));
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1024, 1024]);
});
