import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { LaunchOptions } from '../engine/app/launch.ts';
import { installed } from '../engine/install.ts';
import type { Actor } from '../shared/actor.ts';
import { decode } from '../engine/text/decode.ts';

/** A window that fails this soon never opened. */
const START_MS = 10_000;

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Electron's own launcher, which downloads the binary on first use. */
function launcher(): string | null {
  try {
    return createRequire(import.meta.url).resolve('electron/cli.js');
  } catch {
    return null;
  }
}

function knownObstacle(actor: Actor): string | null {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (actor.kind !== 'operator') return 'it was asked for by the agent';
  if (!hasDisplay()) return 'there is no display';
  if (major < 22 || (major === 22 && minor < 12))
    return `Electron needs Node 22.12 or newer, and this is ${process.versions.node}`;
  if (process.getuid?.() === 0) return "Electron's sandbox does not run as root";
  return null;
}

function flags({ home, profile, data, demo }: LaunchOptions): string[] {
  const given = Object.entries({ home, profile, data }).filter(([, value]) => value !== undefined);
  return [...given.map(([name, value]) => `--${name}=${value}`), ...(demo ? ['--demo'] : [])];
}

/** Runs the desktop app until it quits. Resolves to null then, or at once to why it cannot run. */
export async function runDesktop(launch: LaunchOptions, actor: Actor): Promise<string | null> {
  const obstacle = knownObstacle(actor);
  const electron = launcher();
  if (obstacle !== null || electron === null) return obstacle ?? 'Electron is not installed';
  const project = join(dirname(installed.command), '..', '..');
  const child = spawn(process.execPath, [electron, project, ...flags(launch)], {
    stdio: ['ignore', 'inherit', 'pipe'],
    // Set in some editors' terminals, where it would start Electron as plain Node.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  let opened = false;
  let said = Buffer.alloc(0);
  const timer = setTimeout(() => (opened = true), START_MS);
  child.stderr.on('data', (bytes: Buffer) => (said = Buffer.concat([said, bytes]).subarray(-4000)));
  const code = await new Promise((resolve) => child.on('close', resolve).on('error', resolve));
  clearTimeout(timer);
  const cause = decode(said)
    .split('\n')
    .find((line) => /error|fatal|failed/i.test(line))
    ?.trim();
  if (code === 0) return null;
  return `Electron ${opened ? 'stopped' : 'did not start'}: ${cause?.slice(0, 160) ?? `exit ${String(code)}`}`;
}
