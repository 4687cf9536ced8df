import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { fileText } from '../text/decode.ts';
import which from 'which';

/** A Python that can import Hermes, or (from 0.22) a launcher that says how to start one. */
type Runtime = { kind: 'python' | 'launcher'; file: string };

export interface Installation {
  executable: string;
  /** Null when the executable does not show how Hermes runs. */
  runtime: Runtime | null;
}

const WINDOWS = process.platform === 'win32';

/** An app started from the desktop has a bare PATH, so look where Hermes's installer and pipx put it too. */
function usualPlaces(homePath: string): string[] {
  const root = basename(dirname(homePath)) === 'profiles' ? dirname(dirname(homePath)) : homePath;
  const name = WINDOWS ? 'hermes.exe' : 'hermes';
  const inVenv = (venv: string): string =>
    join(root, 'hermes-agent', venv, WINDOWS ? 'Scripts' : 'bin', name);
  return [
    // An update to 0.22 may leave the old venv behind.
    join(root, 'hermes-agent', '.hermes', 'bin', name),
    inVenv('venv'),
    inVenv('.venv'),
    join(homedir(), '.local', 'bin', name),
    '/opt/homebrew/bin/hermes',
    '/usr/local/bin/hermes',
  ];
}

export const PRINT_COMMAND = '--print-runtime-command';
const PYTHON = /^python[\d.]*$/;
/** A script names its Python after `#!`; a shell wrapper names what it stands for after `exec`. */
const NAMED = /^(?:#!|exec )(?:"([^"\n]+)"|'((?:[^'\n]|'"'"')+)'|(\S+))(?=\s)/gm;
const LONGEST_SCRIPT = 1 << 20;
const MOST_WRAPPERS = 4;

function runtimeOf(executable: string, wrappers = 0): Runtime | null {
  const file = realpathSync(executable);
  const stats = statSync(file);
  const text = stats.isFile() && stats.size <= LONGEST_SCRIPT ? fileText(file, { exact: true }) : '';
  if (text.includes(PRINT_COMMAND)) return { kind: 'launcher', file };
  const named = [...text.matchAll(NAMED)]
    .map(([, double, single, bare]) => double ?? single?.replaceAll(`'"'"'`, "'") ?? bare ?? '')
    .filter((path) => isAbsolute(path) && existsSync(path));
  const wrapped = named.find((path) => basename(path) === 'hermes');
  if (wrapped && wrappers < MOST_WRAPPERS) return runtimeOf(wrapped, wrappers + 1);
  const python =
    named.find((path) => PYTHON.test(basename(path))) ??
    join(dirname(file), WINDOWS ? 'python.exe' : 'python');
  return existsSync(python) ? { kind: 'python', file: python } : null;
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
  return executable ? { executable, runtime: runtimeOf(executable) } : null;
}
