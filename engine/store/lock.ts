import { closeSync, openSync } from 'node:fs';
import { Database, sqliteCode } from '../sqlite.ts';

export type Release = () => void;

/**
 * Takes a lock that the operating system releases if the process dies, or returns null after `waitMs`.
 * Node has no flock, so this borrows SQLite's, which also holds between threads and on Windows.
 */
export function tryLock(path: string, waitMs = 0): Release | null {
  createOnce(path);
  const db = new Database(path, { timeout: waitMs });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
    return () => void db.close();
  } catch (error) {
    db.close();
    if (sqliteCode(error).startsWith('SQLITE_BUSY')) return null;
    throw error;
  }
}

/** Creates an owner-only file. It never opens one that exists: closing it would drop this process's POSIX locks. */
export function createOnce(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}
