import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { directClient } from '../../engine/api/client.ts';
import { openDesk } from '../../engine/store/desk.ts';
import type { BridgeSettings } from '../../shared/bridge.ts';
import { bridgesEnded } from '../support/bridges.ts';
import { OPERATOR, type TestDesk } from '../support/desk.ts';
import { scratchHome } from '../support/homes.ts';
import { type Hermes, type HermesOptions, startHermes } from './hermes.ts';

/** Real Hermes and a desk on one home, by the real clock. */
export interface Lab extends TestDesk {
  hermes: Hermes;
  /** Installs the plugin, with deadlines that a busy machine can meet, and any other change to its settings. */
  install: (change?: (settings: BridgeSettings) => Partial<BridgeSettings>) => Promise<void>;
  close: () => Promise<void>;
}

const PATIENT = { start: 60_000, turn: 60_000, step: 60_000 };

export async function openLab(options: HermesOptions = {}, recorded?: string): Promise<Lab> {
  const scratch = scratchHome(recorded);
  const hermes = await startHermes(scratch, options);
  const desk = openDesk(scratch.data, { name: 'default', path: scratch.home, sample: false });
  const api = directClient(desk, OPERATOR);
  const install: Lab['install'] = async (change) => {
    const file = join((await api.plugin.install()).folder, 'bridge.json');
    const settings = { ...(JSON.parse(readFileSync(file, 'utf8')) as BridgeSettings), deadlines_ms: PATIENT };
    writeFileSync(file, `${JSON.stringify({ ...settings, ...change?.(settings) }, null, 2)}\n`);
  };
  const close = async (): Promise<void> => {
    hermes.close();
    desk.store.close();
    await bridgesEnded(scratch.data);
    scratch.remove();
  };
  return { ...scratch, hermes, desk, api, clock: { now: new Date() }, install, close };
}
