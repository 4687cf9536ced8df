import type { PluginHealth } from '../../../shared/contract/plugin.ts';
import { links } from '../../../shared/links.ts';
import { readConfig } from '../../hermes/config.ts';
import { findInstallation } from '../../hermes/installation.ts';
import { unsupportedMode } from '../../hermes/plugins.ts';
import { replaceAlerts } from '../../store/alerts.ts';
import type { Desk } from '../../store/desk.ts';
import { shortHash } from '../../text/short-hash.ts';
import { installedSettings } from './bridge-settings.ts';
import { pluginStatus } from './install.ts';
import { changedSince, isBeingChecked, type LastCheck, lastCheck } from './last-check.ts';
import { silenceOf } from './silence.ts';

export const NO_HERMES =
  'Hermes was not found, so the plugin cannot be checked. Put `hermes` on the PATH, or name it in REFLEX_DESK_HERMES.';

type Standing = Pick<PluginHealth, 'state' | 'detail'>;

function unchecked(desk: Desk, check: LastCheck | undefined, changed: 'hermes' | 'plugin' | null): Standing {
  if (!findInstallation(desk.home.path)) return { state: 'unchecked', detail: NO_HERMES };
  const why = {
    hermes: `Hermes has changed since the plugin was checked${check?.version ? ` on ${check.version}` : ''}.`,
    plugin: 'The plugin or its settings have changed since it was checked.',
    never: 'The plugin has not been checked on this Hermes yet.',
  }[changed ?? 'never'];
  const next = isBeingChecked(desk)
    ? 'The check is running.'
    : 'The app checks it, as does the doctor command.';
  return { state: 'unchecked', detail: `${why} ${next}` };
}

function standingOf(desk: Desk, check: LastCheck | undefined): Standing {
  const { installed, enabled, up_to_date, last_request_at } = pluginStatus(desk);
  if (!installed)
    return { state: 'missing', detail: 'Hermes does not have the plugin, so no reflex can shadow or run.' };
  if (!enabled)
    return { state: 'missing', detail: "The plugin's files are there, but config.yaml does not enable it." };
  const mode = unsupportedMode(readConfig(desk.home.path));
  if (mode)
    return {
      state: 'failed',
      detail: `With ${mode}, a plugin cannot stand in for the model, so no reflex will run.`,
    };
  const changed = check ? changedSince(desk, check) : null;
  const again = 'Install it again, and restart Hermes.';
  if (check?.fault && !changed) {
    const advice = up_to_date ? '' : ` This is not the desk's own copy of the plugin. ${again}`;
    return {
      state: 'failed',
      detail: `The plugin failed its check. ${check.fault.replace(/\.?$/, '.')}${advice}`,
    };
  }
  const silence = last_request_at === null ? null : silenceOf(desk);
  if (silence) return { state: 'silent', detail: silence.detail };
  if (!up_to_date)
    return {
      state: 'outdated',
      detail: `The plugin was edited, or comes from another copy of the desk. ${again}`,
    };
  if (!check || changed) return unchecked(desk, check, changed);
  const passed = `The plugin passed its check${check.version ? ` on Hermes ${check.version}` : ''}`;
  return last_request_at === null
    ? {
        state: 'unheard',
        detail: `${passed}. Restart Hermes and its gateway: no request has come through it yet.`,
      }
    : { state: 'working', detail: `${passed}, and requests come through it.` };
}

/** The one answer to whether routing can work. Nothing shows routing as green unless this says `working`. */
export function pluginHealth(desk: Desk): PluginHealth {
  const check = lastCheck(desk);
  return {
    ...standingOf(desk, check),
    checked_at: check?.at ?? null,
    hermes_version: check?.version ?? null,
  };
}

/** One alert stands for as long as the plugin fails its check or is not heard from. */
export function raisePluginAlert(desk: Desk): void {
  // Most homes have no plugin, and this follows every turn.
  if (!installedSettings(desk)) return replaceAlerts(desk, 'plugin_not_working', []);
  const { state, detail, checked_at, hermes_version } = pluginHealth(desk);
  const cause = { failed: () => `${hermes_version} ${detail}`, silent: () => silenceOf(desk)?.since };
  const alerts = (state === 'failed' || state === 'silent' ? [state] : []).map((kind) => ({
    id: `plugin_not_working:${shortHash(`${kind} ${cause[kind]()}`)}`,
    alert_type: 'plugin_not_working',
    subject: 'Plugin',
    message: detail,
    at: (kind === 'failed' && checked_at) || desk.now().toISOString(),
    link: links.settings('plugin'),
  }));
  replaceAlerts(desk, 'plugin_not_working', alerts);
}
