import {
  closeSync,
  copyFileSync,
  mkdtempSync,
  openSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, Refusal } from '../../shared/reason.ts';
import { Database, sqliteCode } from '../sqlite.ts';
import { isCorruptPage } from './state-damage.ts';

const BUSY_MS = 1000;
const UNLOCKED_TRIES = 4;
const LARGEST_COPY = 256 * 2 ** 20;
const HEADER_BYTES = 100;

function sizeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size;
}

function headerOf(path: string): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  const file = openSync(path, 'r');
  try {
    return header.subarray(0, readSync(file, header));
  } finally {
    closeSync(file);
  }
}

/** Differs from an earlier mark when the file, or the list of a folder, has changed. Empty if it is not there. */
export function markOf(path: string): string {
  const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stat ? `${stat.ino}:${stat.size}:${stat.mtimeNs}` : '';
}

/** Differs from an earlier stamp when the database may have been written since. */
export function databaseStamp(file: string): string {
  const path = realpathSync(file);
  return `${markOf(path)} ${markOf(`${path}-wal`)}`;
}

function withConnection<T>(path: string, options: string, work: (db: Database) => T): T {
  const db = new Database(`${pathToFileURL(path).href.replace(/^file:\/\/(?!\/)/, 'file:////')}?${options}`, {
    readonly: true,
    timeout: BUSY_MS,
  });
  try {
    // Few pages are read twice, and a small cache reuses its memory.
    db.pragma('cache_size = -1000');
    // One snapshot for all of `work`. Closing ends it, so Hermes's checkpoints are never held up for long.
    db.exec('BEGIN');
    return work(db);
  } finally {
    db.close();
  }
}

/** Reads with no lock and no side file. The result counts only if nobody wrote to the file meanwhile. */
function readUnlocked<T>(path: string, work: (db: Database) => T): { value: T } | null {
  const mark = () => `${markOf(path)} ${headerOf(path).toString('hex')}`;
  const before = mark();
  const undisturbed = () => !sizeOf(`${path}-journal`) && !sizeOf(`${path}-wal`) && mark() === before;
  try {
    const value = withConnection(path, 'immutable=1', work);
    return undisturbed() ? { value } : null;
  } catch (error) {
    if (undisturbed()) throw error;
    return null;
  }
}

/** A log without its `-shm` (a restored backup) can only be read by creating one, so that is done elsewhere. */
function readCopy<T>(path: string, work: (db: Database) => T): T {
  if ((sizeOf(path) ?? 0) > LARGEST_COPY) return withConnection(path, '', work);
  const folder = mkdtempSync(join(tmpdir(), 'reflex-desk-state-'));
  try {
    for (const suffix of ['', '-wal']) copyFileSync(path + suffix, join(folder, `copy${suffix}`));
    return withConnection(join(folder, 'copy'), '', work);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function readSchema(db: Database): unknown {
  return db.pragma('schema_version');
}

function readLogged<T>(path: string, work: (db: Database) => T): T {
  try {
    return withConnection(path, 'readonly_shm=1', work);
  } catch (error) {
    if (!/^SQLITE_(CANTOPEN|READONLY)/.test(sqliteCode(error))) throw error;
    return sizeOf(`${path}-shm`) === undefined ? readCopy(path, work) : withConnection(path, '', work);
  }
}

function read<T>(path: string, work: (db: Database) => T): T {
  for (let tries = 0; tries < UNLOCKED_TRIES; tries++) {
    const header = headerOf(path);
    if (header.length === 0)
      throw new Refusal('state_db_empty', 'is empty (0 bytes). Run Hermes once to fill it.');
    if (sizeOf(`${path}-wal`)) return readLogged(path, work);
    const usesLog = header[18] === 2;
    // In DELETE mode a reader's lock would stall Hermes, so it is held only to wait out a write in progress.
    if (!usesLog) withConnection(path, '', readSchema);
    const result = readUnlocked(path, work);
    if (result) return result.value;
  }
  return withConnection(path, '', work);
}

function causeOf(error: unknown): Refusal | null {
  if (error instanceof Refusal) return error;
  const code = sqliteCode(error) || ((error as NodeJS.ErrnoException).code ?? '');
  if (code === 'ENOENT' || code === 'ENOTDIR')
    return new Refusal('state_db_missing', 'is missing. Hermes creates it with its first conversation.');
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code))
    return new Refusal('state_db_locked', 'is locked by another program. It will be read once that lets go.');
  if (code === 'SQLITE_NOTADB') return new Refusal('state_db_foreign', 'is not a SQLite database.');
  if (code === 'SQLITE_READONLY_ROLLBACK')
    return new Refusal(
      'state_db_damaged',
      'was left in the middle of a write. Starting Hermes repairs that.',
    );
  if (isCorruptPage(error))
    return new Refusal(
      'state_db_damaged',
      `is damaged (${messageOf(error)}). What was already read is kept.`,
    );
  return code ? new Refusal('state_db_unreadable', `cannot be read: ${messageOf(error)}`) : null;
}

/**
 * Runs `work` on one consistent view of a database of Hermes's, leaving no trace in the home.
 * `work` may run more than once, so it must have no effects; keep it short.
 */
export function readDatabase<T>(path: string, work: (db: Database) => T): T {
  try {
    return read(realpathSync(path), work);
  } catch (error) {
    const cause = causeOf(error);
    throw cause ? new Refusal(cause.code, `${path} ${cause.message}`) : error;
  }
}
