import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import { readConfig } from './config.ts';
import { CONFIG_FILE, SKILLS_FOLDER, STATE_FILE } from './layout.ts';

/** Names that many a project has too count only together. */
const SIGNS = [
  [STATE_FILE],
  ['SOUL.md'],
  ['cron/jobs.json'],
  [SKILLS_FOLDER, 'memories'],
  [SKILLS_FOLDER, CONFIG_FILE],
];

function isHome(path: string): boolean {
  if (basename(path) === '.hermes' || basename(dirname(path)) === 'profiles') return true;
  if (SIGNS.some((names) => names.every((name) => existsSync(join(path, name))))) return true;
  return readConfig(path).values.model !== undefined;
}

function homeAbove(path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  return existsSync(join(parent, STATE_FILE)) ? parent : homeAbove(parent);
}

const notAHome = (path: string, why: string): Refusal =>
  new Refusal('no_home', `${path} is not a Hermes home${why}`);

/** Refuses the folder that holds a home, which is easily taken for it. */
export function refuseOuterFolder(path: string): void {
  const inside = join(path, '.hermes');
  if (existsSync(inside) && !isHome(path))
    throw notAHome(path, `, but there is one inside it. Open ${inside} instead.`);
}

/** Refuses a folder that Hermes has not set up, and points to a home near it. */
export function requireHome(path: string): void {
  refuseOuterFolder(path);
  if (isHome(path) || existsSync(join(path, SKILLS_FOLDER))) return;
  const above = homeAbove(path);
  throw notAHome(
    path,
    above
      ? `, but it is inside one. Open ${above} instead.`
      : `: it has no ${STATE_FILE} and no settings of Hermes. The usual place is ~/.hermes; if Hermes is new, run it once first.`,
  );
}
