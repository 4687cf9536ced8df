import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../../shared/reason.ts';
import { bindingPath, Database, sqliteCode } from '../sqlite.ts';

export const BACKUPS = 'backups';

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(sqliteCode(error));
}

export function damaged(path: string, cause: string): Refusal {
  return new Refusal(
    'damaged',
    `${path} is damaged (${cause}). Your Hermes home is not affected. Quit the app, then run "reflex-desk restore" to go back to the latest backup.`,
  );
}

/** A database that is gone though it has backups was lost, not never made: starting afresh would hide that. */
export function lossOf(dir: string, file: string): string | null {
  if (statSync(join(dir, file), { throwIfNoEntry: false })?.size) return null;
  const backups = existsSync(join(dir, BACKUPS)) ? readdirSync(join(dir, BACKUPS)) : [];
  const backedUp = backups.some((name) => name.startsWith(file.replace('.db', '-')) && name.endsWith('.db'));
  return backedUp ? 'the file is missing or empty' : null;
}

/** Reads every page, so it is for when there is reason to doubt. Null if the file is sound or not there. */
export function faultIn(path: string): string | null {
  if (!existsSync(path)) return null;
  const db = new Database(path, { timeout: 10_000 });
  try {
    const result = String(db.pragma('quick_check(1)', { simple: true }));
    return result === 'ok' ? null : (result.split('\n').at(-1) ?? result);
  } catch (error) {
    if (isDamage(error)) return (error as Error).message;
    throw error;
  } finally {
    db.close();
  }
}

/** A smaller file is checked sooner than a thread starts. */
const LARGE_BYTES = 32 * 2 ** 20;
const CHECK = `
  const { parentPort, workerData } = require('node:worker_threads');
  const db = new (require(workerData.bindingPath))(workerData.path);
  db.pragma('cache_size = -2000');
  const result = db.pragma('quick_check(1)', { simple: true });
  db.close();
  parentPort.postMessage(result === 'ok');`;

/** `faultIn`, without holding up this thread while a large, sound file is read. */
export async function faultInLarge(path: string): Promise<string | null> {
  if (statSync(path).size < LARGE_BYTES) return faultIn(path);
  const thread = new Worker(CHECK, { eval: true, execArgv: [], workerData: { bindingPath, path } });
  const [sound] = await once(thread, 'message').catch(() => [false]);
  await thread.terminate();
  return sound === true ? null : faultIn(path);
}

/** A database's files, the log first: a log left beside another database would be played into it. */
export const databaseFiles = (path: string): string[] => [`${path}-wal`, `${path}-shm`, path];

export function removeDatabase(path: string): void {
  for (const file of databaseFiles(path)) rmSync(file, { force: true });
}
