import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Actor, requireOperator } from '../../../shared/actor.ts';
import type { PluginStatus } from '../../../shared/contract/plugin.ts';
import { readConfig } from '../../hermes/config.ts';
import { CONFIG_FILE } from '../../hermes/layout.ts';
import { isPluginEnabled, PLUGIN_FOLDER, withPlugin } from '../../hermes/plugins.ts';
import { installed } from '../../install.ts';
import type { Desk } from '../../store/desk.ts';
import { fileText, textToEdit } from '../../text/decode.ts';
import { type ConfigEdit, configBefore, configBytes } from '../../versions/config-edits.ts';
import { fileTree, saveSnapshot } from '../../versions/snapshots.ts';
import { removeIfEmpty } from '../../versions/steps.ts';
import { snapshotOnDisk, writeHome } from '../../versions/write.ts';
import { bridgeSettings, SETTINGS_FILE } from './bridge-settings.ts';

/** Paths from the home's root, and the text that each should have; null to delete it. */
type Files = Map<string, string | null>;

function textAt(desk: Desk, path: string): string | null {
  const file = join(desk.home.path, path);
  return existsSync(file) ? fileText(file, { exact: true }) : null;
}

function filesIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map(({ name }) => name);
}

function deletions(desk: Desk): Files {
  return new Map(
    filesIn(join(desk.home.path, PLUGIN_FOLDER)).map((name) => [`${PLUGIN_FOLDER}/${name}`, null]),
  );
}

/** The plugin's files that are not as this desk would write them. */
function outdated(desk: Desk): Files {
  const files = deletions(desk);
  for (const name of filesIn(installed.plugin)) {
    files.set(`${PLUGIN_FOLDER}/${name}`, fileText(join(installed.plugin, name), { exact: true }));
  }
  files.set(`${PLUGIN_FOLDER}/${SETTINGS_FILE}`, `${JSON.stringify(bridgeSettings(desk), null, 2)}\n`);
  return new Map([...files].filter(([path, text]) => textAt(desk, path) !== text));
}

function described(desk: Desk, files: Files): string[] {
  const verb = (path: string, text: string | null): string =>
    text === null ? 'Delete' : existsSync(join(desk.home.path, path)) ? 'Replace' : 'Create';
  return [...files].map(([path, text]) => `${verb(path, text)} ${path}`);
}

export function pluginStatus(desk: Desk): PluginStatus {
  const folder = join(desk.home.path, PLUGIN_FOLDER);
  const enabled = isPluginEnabled(readConfig(desk.home.path));
  const toWrite = outdated(desk);
  const latest = desk.store.sql<{ at: string }>('SELECT at FROM decisions ORDER BY seq DESC LIMIT 1').get();
  return {
    installed: existsSync(join(folder, '__init__.py')),
    enabled,
    up_to_date: toWrite.size === 0,
    folder,
    last_request_at: latest?.at ?? null,
    install_changes: [
      ...described(desk, toWrite),
      ...(enabled ? [] : [`Add it to plugins.enabled in ${CONFIG_FILE}`]),
    ],
    uninstall_changes: [
      ...described(desk, deletions(desk)),
      ...(enabled ? [`Take it out of plugins.enabled in ${CONFIG_FILE}`] : []),
    ],
  };
}

function write(
  desk: Desk,
  actor: Actor,
  files: Files,
  config: ConfigEdit,
  action: string,
  reason: string,
): void {
  const changes = [...files].flatMap(([path, text]) => {
    if (textAt(desk, path) === text) return [];
    const target = { kind: 'file' as const, path };
    const mode = statSync(join(desk.home.path, path), { throwIfNoEntry: false })?.mode;
    const next = text === null ? null : saveSnapshot(desk, fileTree(basename(path), text, mode));
    return { ...target, base: snapshotOnDisk(desk, target), next };
  });
  if (changes.length > 0 || !isDeepStrictEqual(config.before, config.after))
    writeHome(desk, actor, { changes, config, origin: 'plugin', action, reason, subject: 'plugin' });
}

export function installPlugin(desk: Desk, actor: Actor): void {
  requireOperator(actor, 'install the plugin');
  const before = configBytes(desk);
  const after = Buffer.from(withPlugin(textToEdit(before, CONFIG_FILE), true));
  write(
    desk,
    actor,
    outdated(desk),
    { before, after },
    'install_plugin',
    'Installed the plugin; no routing was changed',
  );
}

/** Where nothing else has changed since installing, the very bytes from before; otherwise the one edit undone. */
function configWithoutPlugin(desk: Desk): ConfigEdit {
  const before = configBytes(desk);
  const original = configBefore(desk, 'install_plugin', before);
  if (original !== undefined) return { before, after: original };
  return { before, after: before && Buffer.from(withPlugin(textToEdit(before, CONFIG_FILE), false)) };
}

/** The operator's alone, since the plugin also guards skills. */
export function uninstallPlugin(desk: Desk, actor: Actor): void {
  requireOperator(actor, 'uninstall the plugin');
  write(
    desk,
    actor,
    deletions(desk),
    configWithoutPlugin(desk),
    'uninstall_plugin',
    'Uninstalled the plugin',
  );
  // All that is left is the bytecode that Python cached.
  const folder = join(desk.home.path, PLUGIN_FOLDER);
  rmSync(folder, { recursive: true, force: true });
  removeIfEmpty(dirname(folder));
}
