import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Actor, requireOperator } from '../../shared/actor.ts';
import { Refusal } from '../../shared/reason.ts';
import { Database, sqliteCode } from '../sqlite.ts';
import { audit } from './audit.ts';
import { type Backup, fileTime, KEPT_PARTS, type KeptPart, listBackups } from './backups.ts';
import { faultIn, databaseFiles, isDamage, lossOf, removeDatabase } from './damage.ts';
import type { Desk } from './desk.ts';
import { PARTS } from './migrate.ts';
import { Store } from './store.ts';

/** A desk that is not open, and perhaps cannot be. */
export type ClosedDesk = Omit<Desk, 'store'>;

export interface RestoreRequest {
  /** A backup's name. By default, each damaged file goes back to its newest sound backup. */
  backup?: string;
  /** A damaged file with no intact backup starts again empty. */
  fresh?: boolean;
  /** Runs on a restored desk.db before it takes the old one's place. */
  switchOff: (desk: Desk) => void;
}

export interface Restored {
  file: string;
  /** Null if it starts again empty. */
  backup: string | null;
  /** Where the file that it replaced is kept. */
  set_aside: string;
}

/** Every connection to a database in WAL mode holds a shared lock on it, so this fails while there is any. */
export function requireUnused(path: string, users = 'the app and any Hermes that has the plugin'): void {
  if (!existsSync(path)) return;
  const db = new Database(path, { timeout: 0 });
  try {
    db.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
  } catch (error) {
    if (sqliteCode(error).startsWith('SQLITE_BUSY'))
      throw new Refusal('in_use', `${path} is in use. Quit ${users}, then try again.`);
    if (!isDamage(error)) throw error;
  } finally {
    db.close();
  }
}

function choose(dir: string, { backup, fresh }: RestoreRequest): Map<KeptPart, Backup | null> {
  const backups = listBackups(dir);
  const chosen = new Map<KeptPart, Backup | null>();
  if (backup !== undefined) {
    const named = backups.find(({ name }) => name === basename(backup));
    if (!named)
      throw new Refusal(
        'no_backup',
        `There is no backup called ${backup}. There ${backups.length === 0 ? 'is none yet' : `are: ${backups.map(({ name }) => name).join(', ')}`}.`,
      );
    const fault = faultIn(named.path);
    if (fault)
      throw new Refusal('damaged', `${named.path} is damaged too (${fault}). Choose an earlier one.`);
    chosen.set(named.part, named);
  }
  for (const part of KEPT_PARTS.filter((one) => !chosen.has(one))) {
    const { file } = PARTS[part];
    if (!(lossOf(dir, file) ?? faultIn(join(dir, file)))) continue;
    const sound = backups.find((one) => one.part === part && !faultIn(one.path));
    if (!sound && !fresh)
      throw new Refusal(
        'no_backup',
        `${join(dir, file)} is damaged and has no intact backup. It can be set aside, to start again from what is in the home.`,
        '`reflex-desk restore --fresh` does that.',
      );
    chosen.set(part, sound ?? null);
  }
  return chosen;
}

function withDesk(closed: ClosedDesk, work: (desk: Desk) => void): void {
  const store = new Store(closed.dir);
  try {
    work({ ...closed, store });
  } finally {
    store.close();
  }
}

function record(desk: Desk, actor: Actor, part: KeptPart, backup: Backup | null): void {
  const reason = backup ? `Restored from the backup of ${backup.at}` : 'Started again empty';
  audit(desk, actor, { action: 'restore', subject: PARTS[part].file, reason });
}

function swapIn(closed: ClosedDesk, staging: string, part: KeptPart, backup: Backup | null): Restored {
  const { file } = PARTS[part];
  let aside = join(closed.dir, 'replaced', fileTime(closed.now()));
  while (existsSync(join(aside, file))) aside += '+';
  mkdirSync(aside, { recursive: true, mode: 0o700 });
  for (const path of databaseFiles(join(closed.dir, file)))
    if (existsSync(path)) renameSync(path, join(aside, basename(path)));
  renameSync(join(staging, file), join(closed.dir, file));
  return { file, backup: backup?.name ?? null, set_aside: aside };
}

/** Puts backups in place of the desk's databases. It deletes nothing but the index, and never touches the home. */
export function restore(closed: ClosedDesk, actor: Actor, request: RestoreRequest): Restored[] {
  requireOperator(actor, 'restore a backup');
  const chosen = choose(closed.dir, request);
  if (chosen.size === 0) return [];
  for (const { file } of Object.values(PARTS)) requireUnused(join(closed.dir, file));
  // Made ready apart, so that there is no moment at which an old desk.db is in place with its switches on.
  const staging = join(closed.dir, 'restoring');
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { mode: 0o700 });
  for (const [part, backup] of chosen) if (backup) copyFileSync(backup.path, join(staging, PARTS[part].file));
  withDesk({ ...closed, dir: staging }, (desk) => {
    if (!chosen.has('desk')) return;
    // A write that was under way at the backup ended long ago; undoing it now would be a new change.
    desk.store.sql('DELETE FROM intents').run();
    for (const [part, backup] of chosen) record(desk, actor, part, backup);
    request.switchOff(desk);
  });
  removeDatabase(join(closed.dir, PARTS.derived.file));
  const restored = [...chosen].map(([part, backup]) => swapIn(closed, staging, part, backup));
  rmSync(staging, { recursive: true });
  if (!chosen.has('desk'))
    withDesk(closed, (desk) => record(desk, actor, 'history', chosen.get('history') ?? null));
  return restored;
}
