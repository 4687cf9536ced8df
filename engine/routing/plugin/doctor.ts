import { execFile } from 'node:child_process';
import { type BridgeSettings, PROTOCOL } from '../../../shared/bridge.ts';
import { type DoctorFinding, HEALTH_LABELS } from '../../../shared/contract/plugin.ts';
import { plural } from '../../../shared/words.ts';
import { readConfig } from '../../hermes/config.ts';
import { findInstallation } from '../../hermes/installation.ts';
import { sideCalls, unsupportedMode } from '../../hermes/plugins.ts';
import { installedVersion } from '../../hermes/runtime.ts';
import { listReflexes } from '../../reflexes/registry/reflexes.ts';
import type { Desk } from '../../store/desk.ts';
import { readSwitches } from '../switches.ts';
import { installedSettings } from './bridge-settings.ts';
import { NO_HERMES, pluginHealth, raisePluginAlert } from './health.ts';
import { pluginStatus } from './install.ts';
import { runCheck } from './last-check.ts';
import { silenceOf } from './silence.ts';

type Verdict = [status: DoctorFinding['status'], detail: string, hint?: string];

const INSTALL = 'Run `reflex-desk plugin install`.';
const REINSTALL = 'Install it again, then restart Hermes.';
const GIVE_UP_MS = 30_000;

async function hermes(desk: Desk): Promise<Verdict> {
  const found = findInstallation(desk.home.path);
  if (!found)
    return [
      'note',
      '`hermes` is not on the PATH, so its version is unknown. REFLEX_DESK_HERMES can name it.',
    ];
  const version = await installedVersion(found, desk.home.path);
  if (!version) return ['note', `Found ${found.executable}, but could not tell its version.`];
  return version.localeCompare('0.19', 'en', { numeric: true }) < 0
    ? ['problem', `${found.executable} is version ${version}. Reflexes need 0.19 or later.`]
    : ['ok', `Version ${version}, at ${found.executable}.`];
}

function configuration(desk: Desk): Verdict {
  const config = readConfig(desk.home.path);
  if (config.problem) return ['problem', `${config.problem.file}: ${config.problem.message}`];
  const mode = unsupportedMode(config);
  if (mode)
    return ['problem', `With ${mode}, a plugin cannot stand in for the model, so no reflex will run.`];
  return ['ok', 'config.yaml can be read, and names no API mode that reflexes cannot use.'];
}

function plugin(desk: Desk): Verdict {
  const { installed, enabled, up_to_date, folder } = pluginStatus(desk);
  if (!installed) return ['problem', 'The plugin is not installed in this home.', INSTALL];
  if (!enabled)
    return ['problem', `The plugin is not enabled in config.yaml (plugins.enabled). ${REINSTALL}`];
  if (!up_to_date)
    return ['note', `The plugin was edited, or installed by another copy of the desk. ${REINSTALL}`];
  return ['ok', `Installed in ${folder}, and enabled.`];
}

/** Starts the bridge just as the plugin does, and gives the folder that it works from. */
function greet({ command: [program = '', ...args], env, protocol }: BridgeSettings): Promise<string | Error> {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, timeout: GIVE_UP_MS, windowsHide: true };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error)
        return resolve(new Error(/^.*Error.*$/m.exec(stderr)?.[0] ?? (stderr.trim() || error.message)));
      try {
        const reply = JSON.parse(stdout) as { result?: { folder: string }; error?: string };
        resolve(reply.result?.folder ?? new Error(reply.error));
      } catch {
        resolve(new Error('its answer could not be read'));
      }
    });
    child.stdin?.on('error', () => {}).end(`${JSON.stringify({ protocol, id: 1, op: 'hello' })}\n`);
  });
}

async function bridge(desk: Desk): Promise<Verdict> {
  const settings = installedSettings(desk);
  if (!settings) return ['problem', `The plugin's bridge.json is missing or damaged. ${REINSTALL}`];
  if (settings.protocol !== PROTOCOL) return ['problem', `The plugin is from another release. ${REINSTALL}`];
  if (settings.home !== desk.home.path)
    return ['problem', `The plugin was copied from ${settings.home}. ${REINSTALL}`];
  const began = performance.now();
  const folder = await greet(settings);
  const ms = Math.round(performance.now() - began);
  if (folder instanceof Error) {
    return [
      'problem',
      `The bridge (${settings.command.slice(0, 2).join(' ')}) did not answer: ${folder.message}. ${REINSTALL}`,
    ];
  }
  if (folder !== desk.dir)
    return ['problem', `The bridge works from ${folder}, not from this desk's folder. ${REINSTALL}`];
  return ms > settings.deadlines_ms.start
    ? [
        'note',
        `The engine took ${ms} ms to start, so Hermes may not wait for it. Raise deadlines_ms in bridge.json.`,
      ]
    : ['ok', `The engine started and answered in ${ms} ms.`];
}

async function testRequest(desk: Desk): Promise<Verdict> {
  const found = findInstallation(desk.home.path);
  if (!found) {
    const { state, detail, checked_at } = pluginHealth(desk);
    return state === 'failed' && checked_at ? ['problem', `${detail} ${NO_HERMES}`] : ['note', NO_HERMES];
  }
  const { fault } = await runCheck(desk, found);
  if (fault === null)
    return [
      'ok',
      'In a scratch home, Hermes loaded the plugin and served a request of three steps with no model.',
    ];
  return ['problem', pluginStatus(desk).up_to_date ? fault : `${fault.replace(/\.?$/, '.')} ${REINSTALL}`];
}

function contact(desk: Desk): Verdict {
  const at = pluginStatus(desk).last_request_at;
  const silence = at === null ? null : silenceOf(desk);
  if (silence) return ['problem', silence.detail];
  return at
    ? ['ok', `Hermes last asked about a request at ${at}.`]
    : [
        'note',
        'Hermes has not contacted the desk yet. It loads plugins as it starts (and none in safe mode): restart a running gateway.',
      ];
}

function routing(desk: Desk): Verdict {
  if (!readSwitches(desk).routing)
    return [
      'note',
      'Routing is off, so the model takes every request.',
      '`reflex-desk routing on` turns it on.',
    ];
  const { state } = pluginHealth(desk);
  if (state !== 'working') return ['note', `Routing is on, but not known to work: ${HEALTH_LABELS[state]}.`];
  const reflexes = listReflexes(desk);
  const suspended = reflexes.filter(({ state }) => state === 'suspended').map(({ name }) => name);
  const live = `Routing is on, with ${plural(reflexes.filter(({ state }) => state === 'live').length, 'live reflex', 'live reflexes')}.`;
  return suspended.length > 0 ? ['note', `${live} Suspended: ${suspended.join(', ')}.`] : ['ok', live];
}

function remainingCalls(desk: Desk): Verdict {
  const calls = sideCalls(readConfig(desk.home.path));
  return calls.length > 0
    ? ['note', `Hermes may still call a model around a reflex. You can stop each: ${calls.join('; ')}.`]
    : ['ok', 'Titles, smart approvals, reviews and verification are off.'];
}

/** Every link from Hermes to a live reflex, in order. */
export async function examineChain(desk: Desk): Promise<DoctorFinding[]> {
  const later = pluginStatus(desk).installed
    ? { Bridge: bridge, 'Test request': testRequest, Contact: contact }
    : {};
  const checks = {
    Hermes: hermes,
    Configuration: configuration,
    Plugin: plugin,
    ...later,
    Routing: routing,
    'Side calls': remainingCalls,
  };
  const findings: DoctorFinding[] = [];
  // One at a time: the bridge is timed, and what is said of routing hangs on the test request.
  for (const [check, examine] of Object.entries(checks)) {
    const [status, detail, hint = detail.endsWith(REINSTALL) ? INSTALL : undefined] = await examine(desk);
    findings.push({ check, status, detail, ...(hint && { hint }) });
  }
  raisePluginAlert(desk);
  return findings;
}
