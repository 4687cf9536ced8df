import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { messageOf, type Problem, Refusal } from '../../shared/reason.ts';
import { DAY_MS, HOUR_MS, type Time } from '../../shared/time.ts';
import { Database } from '../sqlite.ts';
import { BACKUPS, damaged, faultInLarge, isDamage, removeDatabase } from './damage.ts';
import type { Desk } from './desk.ts';
import { createOnce, type Release, tryLock } from './lock.ts';
import { PARTS } from './migrate.ts';
import type { PassResult } from './pass.ts';

const SLICE_MS = 100;
const QUICK_BYTES = 100_000_000;

/** How often each file is copied, if it has changed; the newest `recent` copies stay, and the last of each of `days` days. */
const SCHEDULE = {
  desk: { everyMs: HOUR_MS, recent: 3, days: 5 },
  history: { everyMs: DAY_MS, recent: 2, days: 0 },
};
export type KeptPart = keyof typeof SCHEDULE;
export const KEPT_PARTS = Object.keys(SCHEDULE) as KeptPart[];

export interface Backup {
  name: string;
  part: KeptPart;
  at: Time;
  path: string;
}

/** A time as part of a file's name: Windows allows no colon. */
export const fileTime = (at: Date): string => at.toISOString().slice(0, 19).replaceAll(':', '-');

/** Newest first. */
export function listBackups(dir: string): Backup[] {
  const names = existsSync(join(dir, BACKUPS)) ? readdirSync(join(dir, BACKUPS)) : [];
  return names
    .flatMap((name) => {
      const [, stem, day, time = ''] = /^(\w+)-([\d-]{10})T([\d-]{8})\.db$/.exec(name) ?? [];
      const part = KEPT_PARTS.find((one) => PARTS[one].file === `${stem}.db`);
      return part
        ? { name, part, at: `${day}T${time.replaceAll('-', ':')}.000Z`, path: join(dir, BACKUPS, name) }
        : [];
    })
    .sort((a, b) => b.at.localeCompare(a.at));
}

/** Without any that is pruned while they are listed. */
export function backupsWithSizes(desk: Desk): (Backup & { bytes: number })[] {
  return listBackups(desk.dir).flatMap((backup) => {
    const stats = statSync(backup.path, { throwIfNoEntry: false });
    return stats ? { ...backup, bytes: stats.size } : [];
  });
}

const backupsOf = (desk: Desk, part: KeptPart): Backup[] =>
  listBackups(desk.dir).filter((backup) => backup.part === part);

function isDue(desk: Desk, part: KeptPart): boolean {
  const now = desk.now().getTime();
  // A backup dated in the future, by a clock that has since been set back, does not put off the next.
  const last = backupsOf(desk, part).find((backup) => Date.parse(backup.at) <= now);
  if (!last) return true;
  if (now - Date.parse(last.at) < SCHEDULE[part].everyMs) return false;
  const written = ['', '-wal'].map((end) =>
    statSync(join(desk.dir, PARTS[part].file + end), { throwIfNoEntry: false }),
  );
  // A backup's own time is when its copy began; the second allows for coarse file times.
  return written.some((stats) => stats?.size && stats.mtimeMs >= statSync(last.path).mtimeMs - 1000);
}

function prune(desk: Desk, part: KeptPart): void {
  const backups = backupsOf(desk, part);
  const daily = backups.filter(
    (backup, index) => backup.at.slice(0, 10) !== backups[index - 1]?.at.slice(0, 10),
  );
  const kept = new Set([...backups.slice(0, SCHEDULE[part].recent), ...daily.slice(0, SCHEDULE[part].days)]);
  for (const backup of backups) if (!kept.has(backup)) rmSync(backup.path);
}

function pathFor(desk: Desk, part: KeptPart, at: number): string {
  return join(desk.dir, BACKUPS, PARTS[part].file.replace('.db', `-${fileTime(new Date(at))}.db`));
}

/** After the clock is set back, older backups would pass for the newest. They are dated back too, in their order, and those of different days stay so. */
function dateBack(desk: Desk, part: KeptPart, now: number): void {
  let latest = now;
  const moves = backupsOf(desk, part).map(({ at, path }, index, all) => {
    const dayBefore =
      index > 0 && Date.parse(at) > now && at.slice(0, 10) !== all[index - 1]?.at.slice(0, 10);
    latest = Math.min(Date.parse(at), latest - (dayBefore ? DAY_MS : 1000));
    return { path, to: pathFor(desk, part, latest) };
  });
  for (const { path, to } of moves.reverse()) if (path !== to) renameSync(path, to);
}

/** SQLite sizes the cache of a copy by the pages that it first finds: for 16 KB pages, an empty file would get 64 MB. */
function createLike(source: Database, path: string): void {
  const pageSize = Number(source.pragma('page_size', { simple: true }));
  createOnce(path);
  const db = new Database(path);
  try {
    db.exec(`PRAGMA page_size = ${pageSize}; VACUUM`);
  } finally {
    db.close();
  }
}

async function copy(from: string, to: string): Promise<void> {
  const source = new Database(from, { timeout: 10_000 });
  try {
    // Each page is read once.
    source.pragma('cache_size = -500');
    createLike(source, to);
    // Within one read, so that others may write meanwhile without the copy starting again.
    source.exec('BEGIN; SELECT count(*) FROM sqlite_schema');
    await source.backup(to);
  } finally {
    source.close();
  }
}

async function backUp(desk: Desk, part: KeptPart): Promise<void> {
  const { file } = PARTS[part];
  const [source, temp] = [join(desk.dir, file), join(desk.dir, BACKUPS, `${file}.tmp`)];
  const now = desk.now().getTime();
  const began = new Date();
  mkdirSync(join(desk.dir, BACKUPS), { recursive: true, mode: 0o700 });
  removeDatabase(temp);
  // Hermes is often on the same disk, and must not be the one to find it full.
  const { bavail, bsize } = statfsSync(desk.dir);
  if (bavail * bsize < 2 * statSync(source).size) throw new Error('the disk is nearly full');
  try {
    await copy(source, temp);
    // A damaged copy must never push a good one out.
    const fault = await faultInLarge(temp);
    if (fault) throw damaged(source, fault);
    utimesSync(temp, began, began);
    dateBack(desk, part, now);
    renameSync(temp, pathFor(desk, part, now));
  } catch (error) {
    throw isDamage(error) ? damaged(source, messageOf(error)) : error;
  } finally {
    removeDatabase(temp);
  }
  prune(desk, part);
}

/** Backs up those of `parts` that are due, unless another process is doing so. */
export async function backUpIfDue(desk: Desk, parts = KEPT_PARTS): Promise<Problem[]> {
  const release = parts.some((part) => isDue(desk, part)) && tryLock(join(desk.dir, 'backup.lock'));
  if (!release) return [];
  const problems: Problem[] = [];
  try {
    for (const part of parts.filter((one) => isDue(desk, one))) {
      await backUp(desk, part).catch((error: unknown) =>
        problems.push({
          file: join(desk.dir, PARTS[part].file),
          message: `No backup was made: ${messageOf(error)}`,
        }),
      );
    }
  } finally {
    release();
  }
  return problems;
}

/** Someone who uses commands alone never runs the background work. A command waits for its backups, so they must be quick. */
export function backUpAfterCommand(desk: Desk): Promise<Problem[]> {
  const onlyCopy = desk.store.sql('SELECT 1 FROM read_sessions WHERE pruned_at IS NOT NULL').get();
  const quick = statSync(join(desk.dir, PARTS.history.file)).size <= QUICK_BYTES;
  return backUpIfDue(desk, onlyCopy && quick ? KEPT_PARTS : ['desk']);
}

async function backupLock(desk: Desk): Promise<Release> {
  let release: Release | null;
  while (!(release = tryLock(join(desk.dir, 'backup.lock')))) await setTimeout(SLICE_MS);
  return release;
}

/** Backs up both files, due or not. */
export async function backUpNow(desk: Desk): Promise<void> {
  const release = await backupLock(desk);
  try {
    for (const part of KEPT_PARTS) await backUp(desk, part);
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('backup_failed', `No backup was made: ${messageOf(error)}`);
  } finally {
    release();
  }
}

/** For when a restore would bring back what was forgotten. No backup goes until a new one is sound. */
export async function renewBackups(desk: Desk): Promise<Problem[]> {
  const release = await backupLock(desk);
  const problems: Problem[] = [];
  for (const part of KEPT_PARTS) {
    try {
      if (backupsOf(desk, part).length > 0) await backUp(desk, part);
      for (const { path } of backupsOf(desk, part).slice(1)) rmSync(path);
    } catch (error) {
      problems.push({ file: join(desk.dir, BACKUPS), message: `${PARTS[part].file}: ${messageOf(error)}` });
    }
  }
  release();
  return problems;
}

const running = new WeakMap<Desk, Promise<Problem[]>>();
const failed = new WeakMap<Desk, { at: number; problems: Problem[] }>();

/** As a stage: a long copy goes on between slices, so that new turns are indexed meanwhile. */
export async function backUpInSlices(desk: Desk): Promise<PassResult> {
  const failure = failed.get(desk);
  if (failure && Math.abs(desk.now().getTime() - failure.at) < HOUR_MS) return { problems: failure.problems };
  const job =
    running.get(desk) ??
    backUpIfDue(desk).catch((error: unknown) => [
      { file: desk.dir, message: `No backup was made: ${messageOf(error)}` },
    ]);
  running.set(desk, job);
  const problems = await Promise.race([job, setTimeout(SLICE_MS, null)]);
  if (problems === null) return { more: true };
  running.delete(desk);
  if (problems.length > 0) failed.set(desk, { at: desk.now().getTime(), problems });
  return { problems };
}
