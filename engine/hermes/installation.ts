import { execFile } from 'node:child_process';
import { closeSync, existsSync, openSync, readSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';

export interface Installation {
  executable: string;
  /** The Python that can import Hermes; null when the executable does not show which it is. */
  python: string | null;
}

const WINDOWS = process.platform === 'win32';

/** An app started from the desktop has a bare PATH, so look where Hermes's installer and pipx put it too. */
function usualPlaces(homePath: string): string[] {
  const root = basename(dirname(homePath)) === 'profiles' ? dirname(dirname(homePath)) : homePath;
  const name = WINDOWS ? 'hermes.exe' : 'hermes';
  const inVenv = (venv: string): string =>
    join(root, 'hermes-agent', venv, WINDOWS ? 'Scripts' : 'bin', name);
  return [
    inVenv('venv'),
    inVenv('.venv'),
    join(homedir(), '.local', 'bin', name),
    '/opt/homebrew/bin/hermes',
    '/usr/local/bin/hermes',
  ];
}

function opening(file: string): string {
  const [descriptor, bytes] = [openSync(file, 'r'), Buffer.alloc(2048)];
  try {
    return bytes.toString('utf8', 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

function pythonOf(executable: string): string | null {
  const real = realpathSync(executable);
  const beside = (file: string): string => join(dirname(file), WINDOWS ? 'python.exe' : 'python');
  // A script names its Python after `#!`; a shell wrapper names the real executable after `exec`.
  const start = opening(real);
  const interpreter = /^#!(\S*python[\d.]*)\s/.exec(start)?.[1];
  const wrapped = /^exec "?([^"\n]+[\\/]hermes)"? /m.exec(start)?.[1];
  const candidates = [interpreter, wrapped && beside(wrapped), beside(real)];
  return candidates.find((file) => file && isAbsolute(file) && existsSync(file)) ?? null;
}

/** Hermes's executable: the one named by `REFLEX_DESK_HERMES`, else on the PATH, else in a usual place. */
export function findInstallation(
  homePath: string,
  env: NodeJS.ProcessEnv = process.env,
): Installation | null {
  const places = env.REFLEX_DESK_HERMES
    ? [env.REFLEX_DESK_HERMES]
    : [which.sync('hermes', { nothrow: true, path: env.PATH }), ...usualPlaces(homePath)];
  const executable = places.find((file) => file && existsSync(file));
  return executable ? { executable, python: pythonOf(executable) } : null;
}

const ASK_VERSION = "from importlib.metadata import version; print(version('hermes-agent'))";

/** Asks Python, not `hermes --version`, which looks for updates and writes in the home. */
export async function installedVersion({ python }: Installation): Promise<string | null> {
  if (!python) return null;
  try {
    const { stdout } = await promisify(execFile)(python, ['-I', '-c', ASK_VERSION], {
      timeout: 20_000,
      windowsHide: true,
    });
    return stdout.trim();
  } catch {
    return null;
  }
}
