import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tryLock } from '../../engine/store/lock.ts';

const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt');
const CACHE = join(import.meta.dirname, '..', '..', '.cache');
const SUPPORTED = 'import sys, venv, ensurepip; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))';

export interface Venv {
  python: string;
  hermes: string;
}

/** Python or PyPI is not there, which is the only excuse for skipping. */
class Missing extends Error {}

function venvAt(dir: string): Venv {
  return process.platform === 'win32'
    ? { python: join(dir, 'Scripts', 'python.exe'), hermes: join(dir, 'Scripts', 'hermes.exe') }
    : { python: join(dir, 'bin', 'python'), hermes: join(dir, 'bin', 'hermes') };
}

function run(command: string, args: string[]): void {
  const { status, stderr, error } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 26 });
  if (status === 0) return;
  const cause = error?.message ?? stderr.trim().split('\n').slice(-5).join('\n');
  if (/from versions: none|NewConnectionError|ProxyError|timed out/.test(cause)) {
    throw new Missing(`PyPI cannot be reached: ${cause}`);
  }
  throw new Error(`${command} ${args.join(' ')} failed: ${cause}`);
}

function install(dir: string): void {
  const python = ['python3', 'python3.13', 'python3.12', 'python3.11', 'python'].find(
    (name) => spawnSync(name, ['-c', SUPPORTED]).status === 0,
  );
  if (!python) throw new Missing('there is no Python 3.11 to 3.13 with the venv module');
  rmSync(dir, { recursive: true, force: true });
  run(python, ['-m', 'venv', dir]);
  run(venvAt(dir).python, ['-m', 'pip', 'install', '--quiet', '--retries', '2', '-r', REQUIREMENTS]);
}

function ownVenv(): Venv {
  const dir = join(CACHE, 'hermes-0.19.0');
  const installed = join(dir, 'installed');
  mkdirSync(CACHE, { recursive: true });
  // Test files run side by side: the first installs, and the others wait for it.
  const release = tryLock(`${dir}.lock`, 900_000);
  try {
    if (!existsSync(installed)) {
      install(dir);
      writeFileSync(installed, '');
    }
    return venvAt(dir);
  } finally {
    release?.();
  }
}

function findVenv(): Venv | null {
  if (process.env.HERMES_TEST_VENV) return venvAt(resolve(process.env.HERMES_TEST_VENV));
  try {
    return ownVenv();
  } catch (error) {
    if (!(error instanceof Missing) || process.env.CI) throw error;
    console.warn(`Skipping the tests against real Hermes: ${error.message}`);
    return null;
  }
}

/** Real Hermes, installed on first use or named by `HERMES_TEST_VENV`. Use as `describe.skipIf(!venv)`. */
export const venv = findVenv();

/** For the few assertions in which releases differ. */
export function hermesIsFrom(version: string): boolean {
  const script = join(import.meta.dirname, '..', '..', 'plugin', 'internals.py');
  const own = execFileSync(venv?.python ?? '', ['-I', '-B', script], { encoding: 'utf8' });
  return own.localeCompare(version, 'en', { numeric: true }) >= 0;
}
