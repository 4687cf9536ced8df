import { join } from 'node:path';
import { BridgeSettings, PROTOCOL } from '../../../shared/bridge.ts';
import { PLUGIN_FOLDER } from '../../hermes/plugins.ts';
import { installed } from '../../install.ts';
import type { Desk } from '../../store/desk.ts';
import { fileText } from '../../text/decode.ts';

export const SETTINGS_FILE = 'bridge.json';

/** How long Hermes waits for the engine to start, to decide a request, and to give a run's next step. */
const DEADLINES_MS = { start: 3000, turn: 1000, step: 5000 };

export function installedSettings(desk: Desk): BridgeSettings | null {
  try {
    return BridgeSettings.parse(JSON.parse(fileText(join(desk.home.path, PLUGIN_FOLDER, SETTINGS_FILE))));
  } catch {
    return null;
  }
}

/** The command is absolute, since a gateway's PATH is not the operator's. Edited deadlines are kept. */
export function bridgeSettings(desk: Desk): BridgeSettings {
  return {
    protocol: PROTOCOL,
    home: desk.home.path,
    command: [
      process.execPath,
      installed.command,
      'bridge',
      '--home',
      desk.home.path,
      '--data',
      desk.dataDir,
    ],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
    deadlines_ms: installedSettings(desk)?.deadlines_ms ?? DEADLINES_MS,
  };
}
