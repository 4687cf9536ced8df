import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../../shared/reason.ts';
import { checkConfig } from '../../hermes/check-home.ts';
import { readConfig } from '../../hermes/config.ts';
import type { Installation } from '../../hermes/installation.ts';
import { CONFIG_FILE } from '../../hermes/layout.ts';
import { PLUGIN_FOLDER } from '../../hermes/plugins.ts';
import { commandInHermes } from '../../hermes/runtime.ts';
import { installed } from '../../install.ts';
import type { Desk } from '../../store/desk.ts';
import { decode } from '../../text/decode.ts';
import { maskSecrets } from '../../text/secrets.ts';
import { bridgeSettings, SETTINGS_FILE } from './bridge-settings.ts';
import { CHECK } from './check-script.ts';

const GIVE_UP_MS = 180_000;
/** The check asks whether it works, on however busy a machine. The doctor times the real engine apart. */
const DEADLINES_MS = { start: 60_000, turn: 60_000, step: 60_000 };
const OF_THE_OPERATOR =
  /^(?:TERMINAL_|HERMES_(?!HOME$|DISABLE_LAZY))|_(?:KEY|TOKEN|SECRET|PASSWORD)$|_PROXY$/i;

const Loading = z.object({
  source: z.string(),
  isolated: z.boolean(),
  refusal: z.string().nullable(),
  missing: z.array(z.string()),
});

export interface PluginCheckResult {
  /** What failed; null if the request was served. */
  fault: string | null;
  /** The folder of Hermes's own code, where it got far enough to say. */
  source: string | null;
}

/** Stands where a model would, and is Hermes's proxy, so that the check reaches nothing outside. */
async function noModel() {
  const calls: string[] = [];
  const server = createServer(({ method, url = '' }, response) => {
    if (method === 'POST' && /\/(?:completions|messages|responses)\b/.test(url)) calls.push(url);
    response.writeHead(400, { connection: 'close' }).end('{"error": {"message": "The check has no model."}}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, calls, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** The plugin is copied as it stands in the operator's home; only its engine is another. */
async function makeHome(desk: Desk, home: string, verdict: string, url: string): Promise<void> {
  const plugin = join(home, PLUGIN_FOLDER);
  await cp(join(desk.home.path, PLUGIN_FOLDER), plugin, { recursive: true, dereference: true });
  const command = [process.execPath, installed.command, 'bridge-check', verdict];
  const settings = { ...bridgeSettings(desk), home, command, deadlines_ms: DEADLINES_MS };
  await writeFile(join(plugin, SETTINGS_FILE), JSON.stringify(settings));
  await writeFile(join(home, CONFIG_FILE), checkConfig(readConfig(desk.home.path), url));
  await writeFile(join(home, '.no-bundled-skills'), '');
}

async function written<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const text = await readFile(file).then(decode, () => null);
  return text ? schema.parse(JSON.parse(text)) : undefined;
}

function loadingFault({ isolated, refusal, missing }: z.infer<typeof Loading>): string | null {
  if (isolated)
    return 'With `plugins.isolation: host`, Hermes runs the plugin in another process, where it cannot see the agent. Set it to `in_process` in config.yaml, and restart Hermes.';
  if (refusal) return `Hermes did not load the plugin: ${refusal}`;
  return missing.length > 0
    ? `This Hermes has moved what the plugin needs (${missing.join(', ')}). It takes a newer Reflex Desk.`
    : null;
}

async function checkIn(
  root: string,
  desk: Desk,
  hermes: Installation,
  signal?: AbortSignal,
): Promise<PluginCheckResult> {
  const [home, cwd] = [join(root, 'home'), join(root, 'work')];
  const [report, verdict] = [join(root, 'loading.json'), join(root, 'verdict.json')];
  const { program, args, env: inherited } = await commandInHermes(hermes, desk.home.path, 'check.serve');
  const { server, calls, url } = await noModel();
  try {
    await makeHome(desk, home, verdict, url);
    await mkdir(cwd);
    await writeFile(join(cwd, CHECK.file), `${CHECK.words}\n`);
    const kept = Object.entries(inherited).filter(([name]) => !OF_THE_OPERATOR.test(name));
    const env = { ...Object.fromEntries(kept), HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' };
    const options = {
      cwd,
      env,
      signal,
      timeout: GIVE_UP_MS,
      killSignal: 'SIGKILL' as const,
      windowsHide: true,
    };
    const { said, ending } = await new Promise<{ said: string; ending: string | null }>((resolve) => {
      execFile(program, [...args, home, report, CHECK.request], options, (error, stdout, stderr) => {
        const last = (stderr.trim() || stdout.trim()).split('\n').at(-1) || `exit ${error?.code}`;
        resolve({ said: stdout, ending: error && (error.killed ? 'it did not finish in time' : last) });
      }).stdin?.end();
    });
    const loading = await written(report, Loading);
    if (!loading)
      return { fault: `Hermes did not start: ${ending ?? 'it ended without a word'}`, source: null };
    const heard = await written(verdict, z.string().nullable());
    const serving = heard === undefined ? 'The plugin loaded, but never reached its engine.' : heard;
    const fault =
      loadingFault(loading) ??
      (serving && ending ? `${serving} Hermes ended with: ${ending}` : serving) ??
      (calls.length > 0 ? 'Hermes called the model, though the plugin had answered.' : null) ??
      (said.includes(CHECK.answer) ? null : "Hermes did not deliver the plugin's answer.");
    return { fault, source: loading.source };
  } finally {
    server.close().closeAllConnections();
  }
}

/** Has the operator's own Hermes load the installed plugin, and serve one harmless request in a scratch home with no model. */
export async function checkPlugin(
  desk: Desk,
  hermes: Installation,
  signal?: AbortSignal,
): Promise<PluginCheckResult> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'reflex-desk-check-')));
  try {
    const { fault, source } = await checkIn(root, desk, hermes, signal);
    return { fault: fault && maskSecrets(fault).slice(0, 600), source };
  } catch (error) {
    return { fault: `The check could not be run: ${messageOf(error)}`, source: null };
  } finally {
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}
