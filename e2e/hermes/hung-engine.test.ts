import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { installed } from '../../engine/install.ts';
import { bridgeSettings } from '../../engine/routing/plugin/bridge-settings.ts';
import { bridgesEnded } from '../support/bridges.ts';
import { testDesk } from '../support/desk.ts';
import { venv } from './venv.ts';

const DRIVER = `
import json, signal, sys, time
from plugin.bridge import Bridge

settings = json.loads(sys.argv[1])
bridge = Bridge(settings)
assert bridge.ask("hello", {})
hung = bridge.engine()
hung.process.send_signal(signal.SIGSTOP)
print(bridge.ask("hello", {}))
while not bridge.ask("hello", {}):
    time.sleep(0.1)
print(hung.process.wait(), bridge.engine() is not hung)
`;

it.skipIf(!venv || process.platform === 'win32')(
  'the plugin goes on without an engine that has hung, then ends it and starts another',
  { timeout: 180_000 },
  () => {
    const { desk, data } = testDesk();
    onTestFinished(() => bridgesEnded(data));
    const settings = {
      ...bridgeSettings(desk),
      deadlines_ms: { start: 60_000, turn: 50, step: 50 },
    };
    const said = execFileSync(venv?.python ?? '', ['-B', '-c', DRIVER, JSON.stringify(settings)], {
      cwd: dirname(installed.plugin),
      encoding: 'utf8',
      timeout: 170_000,
    });
    expect(said).toBe('None\n-9 True\n');
  },
);
