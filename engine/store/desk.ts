import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../shared/home.ts';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { shortHash } from '../text/short-hash.ts';
import { auditMigrations } from './audit.ts';
import { keepHomeRecord } from './home-record.ts';
import { Store } from './store.ts';

const UNWRITABLE = /^(SQLITE_(IOERR|FULL|CANTOPEN|READONLY)|ENOSPC|EDQUOT|EROFS|EACCES|EPERM)/;

/** One home, and everything the desk keeps about it. */
export interface Desk {
  home: Home;
  /** The desk's folder for all homes: what `--data` names. */
  dataDir: string;
  /** This home's subfolder of it. */
  dir: string;
  store: Store;
  now: () => Date;
  /** Seconds since the machine started, where they are not to be the system's own. */
  uptime?: () => number;
}

export function deskFolder(dataDir: string, home: Home): string {
  return join(dataDir, 'homes', shortHash(home.path));
}

export function openDesk(dataDir: string, home: Home, now: () => Date = () => new Date()): Desk {
  const dir = deskFolder(dataDir, home);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    chmodSync(dir, 0o700);
    keepHomeRecord(dir, home.path);
    const desk = { home, dataDir, dir, store: new Store(dir), now };
    auditMigrations(desk);
    return desk;
  } catch (error) {
    // On a full disk SQLite says no more than "disk I/O error".
    if (!UNWRITABLE.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new Refusal(
      'unwritable',
      `The desk cannot write in ${dir} (${messageOf(error)}). Check that the disk is not full and the folder is not read-only.`,
    );
  }
}
