import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Home } from '../../shared/home.ts';
import { Refusal } from '../../shared/reason.ts';
import { fileText } from '../text/decode.ts';
import { executionsStamp } from './cron-executions.ts';
import { STATE_FILE } from './layout.ts';

const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export interface HomeChoice {
  home?: string;
  profile?: string;
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function isProfile(path: string): boolean {
  return basename(dirname(path)) === 'profiles';
}

function rootOf(path: string): string {
  return isProfile(path) ? dirname(dirname(path)) : path;
}

function absolute(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, () => homedir()));
}

function defaultRoot(env: NodeJS.ProcessEnv): string {
  const local = process.platform === 'win32' && env.LOCALAPPDATA ? join(env.LOCALAPPDATA, 'hermes') : null;
  return local && isFolder(local) ? local : join(homedir(), '.hermes');
}

function profilePath(root: string, name: string): string {
  if (name === 'default') return root;
  const path = join(root, 'profiles', name);
  if (PROFILE_NAME.test(name) && isFolder(path)) return path;
  const known = profilesOf(root).map((home) => home.name);
  throw new Refusal(
    'no_profile',
    `${root} has no profile named "${name}". It has: ${known.join(', ') || 'none'}.`,
  );
}

function activeProfile(root: string): string {
  const file = join(root, 'active_profile');
  const name = existsSync(file) ? fileText(file).trim() : '';
  return PROFILE_NAME.test(name) && isFolder(join(root, 'profiles', name)) ? name : 'default';
}

/** The home at exactly this folder. */
export function homeAt(folder: string): Home {
  const path = absolute(folder);
  if (!isFolder(path)) {
    const cause = existsSync(path) ? 'it is a file, not a folder' : 'the folder does not exist';
    throw new Refusal('no_home', `There is no Hermes home at ${path}: ${cause}.`);
  }
  return { name: isProfile(path) ? basename(path) : 'default', path: realpathSync(path), sample: false };
}

/** Chooses a home in Hermes's own order. A folder given outright is taken as it is. */
export function findHome(choice: HomeChoice, env: NodeJS.ProcessEnv = process.env): Home {
  const base = absolute(choice.home ?? (env.HERMES_HOME?.trim() || defaultRoot(env)));
  if (choice.profile !== undefined) return homeAt(profilePath(rootOf(base), choice.profile));
  if (choice.home !== undefined || isProfile(base)) return homeAt(base);
  return homeAt(profilePath(base, activeProfile(base)));
}

/** The root that this home belongs to, and each of its profiles. */
export function profilesOf(homePath: string): Home[] {
  const root = rootOf(homePath);
  const folder = join(root, 'profiles');
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => PROFILE_NAME.test(name)) : [];
  return [root, ...names.sort().map((name) => join(folder, name))].filter(isFolder).map(homeAt);
}

/** Every folder that may hold this or another home's history, memory or keys. */
export function hermesFolders(homePath: string): string[] {
  return [...new Set([homePath, rootOf(homePath), defaultRoot(process.env)])].filter(isFolder);
}

const WATCHED = new Set(['skills', 'pending', 'memories', 'SOUL.md', 'config.yaml', 'cron']);
const NEVER_WATCHED = new Set(['.git', 'node_modules', '.venv', 'venv', '__pycache__']);

/** Whether a change at this path, given as its parts from the home's root, can alter what the desk shows. */
export function isWorthWatching(parts: string[]): boolean {
  const [top = '', second] = parts;
  if (top === 'cron') return second === undefined || second === 'jobs.json';
  // Scripts run in this folder, and may write their logs there.
  if (top === 'scripts') return second === undefined || /\.(sh|bash|py)$/.test(second);
  return WATCHED.has(top) && !parts.some((part) => NEVER_WATCHED.has(part));
}

/** Differs from an earlier stamp once Hermes has written to its history, or begun or ended a job's run. */
export function historyStamp(homePath: string): string {
  const path = join(homePath, STATE_FILE);
  const stamps = ['', '-wal'].map((suffix) => {
    try {
      // SQLite keeps the log beside the file that a link leads to.
      const real = suffix && lstatSync(path).isSymbolicLink() ? realpathSync(path) : path;
      const stat = statSync(real + suffix, { throwIfNoEntry: false });
      return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}` : '';
    } catch {
      // Indexing reports the cause; for a stamp, unreadable is one more state.
      return 'unreadable';
    }
  });
  return [...stamps, executionsStamp(homePath)].join('|');
}
