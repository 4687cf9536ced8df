import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../../shared/reason.ts';

const WAIT_MS = 5000;

/** Node has no flock. A lock belongs to the open file, so one that a child takes on our descriptor outlives the child. */
const LOCKERS = [
  ['flock', '3'],
  ['perl', '-e', 'open(F, ">>&=3") && flock(F, 2) or exit 1'],
] as const;

function takeLock(descriptor: number, path: string): void {
  for (const [program, ...args] of LOCKERS) {
    const { status, error } = spawnSync(program, args, {
      stdio: ['ignore', 'ignore', 'ignore', descriptor],
      timeout: WAIT_MS,
    });
    if (status === 0) return;
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ETIMEDOUT')
      throw new Refusal('hermes_locked', `Hermes is holding ${path}, so nothing was written. Try again.`);
  }
}

/** Runs `write` under a lock that Hermes takes too. Where none can be had, the base hash is the only guard. */
export function withFileLock<T>(path: string, write: () => T): T {
  if (process.platform === 'win32') return write();
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const descriptor = openSync(path, 'a');
  try {
    takeLock(descriptor, path);
    return write();
  } finally {
    closeSync(descriptor);
  }
}

export function withJobsLock<T>(homePath: string, write: () => T): T {
  return withFileLock(join(homePath, 'cron', '.jobs.lock'), write);
}
