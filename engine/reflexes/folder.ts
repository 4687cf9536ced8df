import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { readCronJobs } from '../hermes/cron.ts';
import { gatewayFolder } from '../hermes/gateway-folder.ts';
import type { Desk } from '../store/desk.ts';

/** A path from a reflex file as this machine spells it. */
export function localPath(path: string, from = homedir()): string {
  return resolve(from, path.replace(/^(~|\$HOME|\$\{HOME\})(?=$|[\\/])/, homedir));
}

/**
 * Where Hermes runs a cron job's commands: its `workdir`, else the latest folder that its runs recorded (oldest
 * first; most releases record none), else the gateway's. Undefined where that cannot be told from the home's files.
 */
export function jobFolder(desk: Desk, job: string, runs: { cwd: string | null }[] = []): string | undefined {
  const workdir = readCronJobs(desk.home.path).jobs.find(({ id }) => id === job)?.workdir;
  return workdir?.trim() || runs.findLast(({ cwd }) => cwd)?.cwd || gatewayFolder(desk.home.path);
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
