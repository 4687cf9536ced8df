import { findInstallation } from '../../engine/hermes/installation.ts';
import { saveCheck } from '../../engine/routing/plugin/last-check.ts';
import type { Desk } from '../../engine/store/desk.ts';

/** Records a check of the installed plugin, for tests that play Hermes's part themselves. */
export function recordCheck(desk: Desk, found: Partial<Parameters<typeof saveCheck>[2]> = {}): void {
  const hermes = findInstallation(desk.home.path) ?? { executable: process.execPath, runtime: null };
  saveCheck(desk, hermes, { fault: null, source: null, version: '0.19.0', ...found });
}
