import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { type Splice, spliced } from '../text/splices.ts';
import { entryOf } from './capture.ts';
import { isMissing, SNAPSHOT_LIMITS } from './listing.ts';
import { type ManifestEntry, readBlob, sameContent, sha256 } from './snapshots.ts';

/** One file to put or remove, inside `root`, which has no link left in its path. */
export interface WriteStep {
  root: string;
  path: string;
  before?: ManifestEntry;
  after?: ManifestEntry;
  /** For a file whose bytes the desk does not keep: what makes `after` of the file that is there. */
  splices?: Splice[];
  /** Where the new file waits. Its name is none that Hermes looks for. */
  temp: string;
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The first folder on the way to a step's file that is a link, and so might lead anywhere. */
function linkOnTheWay({ root, path }: Pick<WriteStep, 'root' | 'path'>): string | undefined {
  const parts = path.split('/');
  return parts
    .slice(1)
    .map((_, index) => parts.slice(0, index + 1).join('/'))
    .find((folder) => statsOf(join(root, folder))?.isSymbolicLink());
}

/** Whether the step's place holds this entry now. Modes are not compared: some disks keep none. */
export function holds(step: WriteStep, entry: ManifestEntry | undefined): boolean {
  const file = join(step.root, step.path);
  const stats = linkOnTheWay(step) ? undefined : statsOf(file);
  if (!stats || stats.isDirectory()) return entry === undefined;
  if (stats.size > SNAPSHOT_LIMITS.fileBytes || !(stats.isFile() || stats.isSymbolicLink())) return false;
  return sameContent(entryOf(file, stats, sha256), entry);
}

function syncFolder(path: string): void {
  // Windows cannot open a folder, and needs no such sync.
  if (process.platform === 'win32' || !existsSync(path)) return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    closeSync(fd);
  }
}

export function discardTemp(step: WriteStep): void {
  if (statsOf(step.temp)) unlinkSync(step.temp);
}

function editedBytes(step: WriteStep, splices: Splice[], hash: string): Buffer {
  const file = join(step.root, step.path);
  if (!holds(step, step.before)) throw changedMeanwhile(file);
  const bytes = spliced(step.before ? readFileSync(file) : Buffer.alloc(0), splices);
  if (sha256(bytes) !== hash) throw changedMeanwhile(file);
  return bytes;
}

/** Everything that needs space happens here, before any real file is touched. */
export function prepare(desk: Desk, step: WriteStep): void {
  if (!step.after) return;
  mkdirSync(step.root, { recursive: true });
  if ('link' in step.after) return symlinkSync(step.after.link, step.temp);
  const { blob } = step.after;
  const bytes = step.splices ? editedBytes(step, step.splices, blob) : readBlob(desk, blob);
  const fd = openSync(step.temp, 'wx', 0o600);
  try {
    writeFileSync(fd, bytes);
    fchmodSync(fd, step.after.mode);
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

export function changedMeanwhile(path: string): Refusal {
  return new Refusal(
    'stale',
    `${path} was changed by something else meanwhile, so nothing was written. Look at it again.`,
  );
}

/**
 * An edit in place can still come between the last comparison and the rename. A handle on the old file
 * outlives the rename, and so shows it; that edit is then put back. Windows renames nothing that is open.
 */
function replace(step: WriteStep, file: string): void {
  const old =
    step.before && 'blob' in step.before && process.platform !== 'win32'
      ? { ...step.before, fd: openSync(file, 'r') }
      : null;
  try {
    if (step.after) renameSync(step.temp, file);
    else unlinkSync(file);
    const bytes = old && readFileSync(old.fd);
    if (!bytes || sha256(bytes) === old.blob) return;
    writeFileSync(step.temp, bytes, { mode: old.mode });
    renameSync(step.temp, file);
    throw changedMeanwhile(file);
  } finally {
    if (old) closeSync(old.fd);
  }
}

/** Hermes takes no lock on these files, so each is compared once more at the last moment. */
export function apply(step: WriteStep): void {
  const file = join(step.root, step.path);
  const link = linkOnTheWay(step);
  if (link)
    throw new Refusal(
      'outside_folder',
      `${join(step.root, link)} is a link, and nothing is written through one.`,
    );
  if (step.after) {
    mkdirSync(dirname(file), { recursive: true });
    if (!step.before) removeIfEmpty(file);
  }
  if (!holds(step, step.before)) throw changedMeanwhile(file);
  replace(step, file);
  syncFolder(dirname(file));
  if (!step.after) pruneFolders(step);
}

export function pruneFolders(step: WriteStep): void {
  if (linkOnTheWay(step)) return;
  for (let folder = dirname(step.path); folder !== '.'; folder = dirname(folder))
    removeIfEmpty(join(step.root, folder));
}
