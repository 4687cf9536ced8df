import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { links } from '../../../shared/links.ts';
import { CHANGED_BY_UPDATES, pluginSettingsOf } from '../../hermes/check-home.ts';
import { readConfig } from '../../hermes/config.ts';
import { findInstallation, type Installation } from '../../hermes/installation.ts';
import { PLUGIN_FOLDER } from '../../hermes/plugins.ts';
import { installedVersion } from '../../hermes/runtime.ts';
import { replaceAlerts } from '../../store/alerts.ts';
import { readCursor, writeCursor } from '../../store/cursors.ts';
import type { Desk } from '../../store/desk.ts';
import { fileText } from '../../text/decode.ts';
import { shortHash } from '../../text/short-hash.ts';
import { SETTINGS_FILE } from './bridge-settings.ts';
import { type PluginCheckResult, checkPlugin } from './check.ts';

const CURSOR = 'plugin:check';

const LastCheck = z.object({
  at: z.string(),
  version: z.string().nullable(),
  fault: z.string().nullable(),
  /** What it was a check of: which Hermes, in what state, and which plugin under which settings. */
  runtime: z.string(),
  source: z.string().nullable(),
  hermes_stamp: z.string(),
  plugin_stamp: z.string(),
});
export type LastCheck = z.infer<typeof LastCheck>;

const runtimeOf = ({ runtime, executable }: Installation): string => runtime?.file ?? executable;

/** Asking Hermes its version starts a Python; this is cheap enough for every screen. */
function hermesStamp(runtime: string, source: string | null): string {
  const files = [runtime, ...(source === null ? [] : CHANGED_BY_UPDATES.map((name) => join(source, name)))];
  return shortHash(files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs).join());
}

function pluginStamp({ home }: Desk): string {
  const folder = join(home.path, PLUGIN_FOLDER);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== SETTINGS_FILE)
    .map(({ name }) => fileText(join(folder, name), { exact: true }));
  return shortHash(JSON.stringify([texts.sort(), pluginSettingsOf(readConfig(home.path))]));
}

export function lastCheck(desk: Desk): LastCheck | undefined {
  return LastCheck.safeParse(JSON.parse(readCursor(desk, CURSOR) ?? 'null')).data;
}

/** What is no longer as the check found it. The plugin must be installed. */
export function changedSince(desk: Desk, check: LastCheck): 'hermes' | 'plugin' | null {
  // From the Dock, a Hermes that a terminal found may not be on the PATH.
  const found = findInstallation(desk.home.path);
  if (hermesStamp(found ? runtimeOf(found) : check.runtime, check.source) !== check.hermes_stamp)
    return 'hermes';
  if (found && runtimeOf(found) !== check.runtime) return 'hermes';
  return pluginStamp(desk) === check.plugin_stamp ? null : 'plugin';
}

function tellOfVersion(desk: Desk, before: string, { version, fault, at }: LastCheck): void {
  const result = fault ? 'failed, so reflexes may not run' : 'passed';
  const alert = {
    id: `hermes_changed:${at}`,
    alert_type: 'hermes_changed',
    subject: 'Hermes',
    message: `Hermes has changed from ${before} to ${version}. The plugin was checked again, and ${result}.`,
    at,
    link: links.settings('plugin'),
  };
  replaceAlerts(desk, alert.alert_type, [alert]);
}

export function saveCheck(
  desk: Desk,
  hermes: Installation,
  found: PluginCheckResult & { version: string | null },
  plugin_stamp = pluginStamp(desk),
): LastCheck {
  const before = lastCheck(desk);
  const runtime = runtimeOf(hermes);
  // A Hermes in mid-update may tell neither, and the next check is compared with the last that did.
  const source = found.source ?? (before?.runtime === runtime ? before.source : null);
  const version = found.version ?? (found.fault ? (before?.version ?? null) : null);
  const at = desk.now().toISOString();
  const check = {
    at,
    version,
    fault: found.fault,
    runtime,
    source,
    hermes_stamp: hermesStamp(runtime, source),
    plugin_stamp,
  };
  writeCursor(desk, CURSOR, JSON.stringify(check));
  if (before?.version && version && before.version !== version) tellOfVersion(desk, before.version, check);
  return check;
}

const underWay = new WeakMap<Desk, Promise<LastCheck>>();

async function checkAndSave(desk: Desk, hermes: Installation, signal?: AbortSignal): Promise<LastCheck> {
  const stamp = pluginStamp(desk);
  const [checked, version] = await Promise.all([
    checkPlugin(desk, hermes, signal),
    installedVersion(hermes, desk.home.path),
  ]);
  signal?.throwIfAborted();
  return saveCheck(desk, hermes, { ...checked, version }, stamp);
}

/** Runs the check and keeps its result. Whoever asks while one is under way gets that one's. */
export function runCheck(desk: Desk, hermes: Installation, signal?: AbortSignal): Promise<LastCheck> {
  const check = underWay.get(desk) ?? checkAndSave(desk, hermes, signal).finally(() => underWay.delete(desk));
  underWay.set(desk, check);
  return check;
}

export function isBeingChecked(desk: Desk): boolean {
  return underWay.has(desk);
}
