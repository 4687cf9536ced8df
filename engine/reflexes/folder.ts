import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Desk } from '../store/desk.ts';

/** A path from a reflex file as this machine spells it. */
export function localPath(path: string, from = homedir()): string {
  return resolve(from, path.replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, homedir));
}

/** The folders that recent episodes ran in, commonest first. */
export function recentFolders(desk: Desk): string[] {
  return desk.store
    .sql<{ cwd: string }>(
      `SELECT cwd FROM (SELECT cwd FROM episodes ORDER BY at DESC LIMIT 500)
       WHERE cwd IS NOT NULL GROUP BY cwd ORDER BY count(*) DESC LIMIT 10`,
    )
    .all()
    .map(({ cwd }) => cwd);
}

/** Where a reflex with no folder of its own probably ran: history's commonest, if that is not on this machine. */
export function lostFolder(desk: Desk): string | undefined {
  return recentFolders(desk)
    .slice(0, 1)
    .find((path) => !isFolder(path));
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
