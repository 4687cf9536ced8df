import { isUtf8 } from 'node:buffer';
import { type Dirent, existsSync, readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { messageOf, type Problem } from '../../shared/reason.ts';
import type { Subject } from '../../shared/version.ts';
import { pluginOf } from '../hermes/plugin-skills.ts';
import { isSingleFile, parseSkill, SKILL_FILE } from '../hermes/skills.ts';
import { deadLinks } from '../hermes/support-links.ts';
import type { Mapping } from '../hermes/yaml.ts';
import { sqliteCode } from '../sqlite.ts';
import type { Desk } from '../store/desk.ts';
import { exactText } from '../text/decode.ts';
import { isSecretFile } from '../text/secret-files.ts';
import { type SkillDetails, saveDetails } from './installed.ts';
import { captureJob, jobIdOf, keepEntry, readJobsFile } from './jobs.ts';
import { rememberLeftOut } from './left-out.ts';
import { keepLinkedText } from './linked-text.ts';
import {
  gapOver,
  SNAPSHOT_LIMITS,
  type Listing,
  listFile,
  listFolder,
  listSingleFileSkill,
  ownKind,
  stampOf,
} from './listing.ts';
import { type ManifestEntry, type Manifest, readManifest, saveBlob, saveManifest } from './snapshots.ts';

/** `file` is a plain file in the home, which has no history. */
export type TargetKind = Subject['kind'] | 'file';

/** What was read of one subject. Its bytes are saved; no version points at them yet. */
export interface CapturedSubject {
  snapshot: string | null;
  manifest: Manifest;
  stamp: string;
  problems: Problem[];
  /** What is there and was not read, with the cause; an empty folder has none. */
  leftOut: Map<string, string | null>;
  /** The newest modification time among its files. */
  modified: number;
  /** For a skill. */
  skill?: { name: string; details: SkillDetails; inode: string };
  /** For a job: its entry, without its runs' bookkeeping. */
  job?: { name: string; entry: Mapping };
}

/** A skill's listing without its files of secrets or the files that have their own histories, and the paths of the latter. */
export function listSkill(root: string, top?: Dirent[]): { own: Listing; others: string[] } {
  const own = listFolder(root, top);
  for (const path of [...own.files.keys()].filter(isSecretFile)) {
    own.files.delete(path);
    own.skipped.set(path, 'the desk keeps no files of secrets');
  }
  const others = [...own.files.keys()].filter(ownKind);
  for (const path of others) own.files.delete(path);
  return { own, others };
}

export function listSubject(desk: Desk, kind: TargetKind, path: string): Listing {
  const full = resolve(desk.home.path, path);
  if (kind !== 'skill') return listFile(full, kind !== 'reflex' && kind !== 'suite');
  return isSingleFile(full) ? listSingleFileSkill(full) : listSkill(full).own;
}

export function entryOf(path: string, stats: Stats, hash: (bytes: Buffer) => string): ManifestEntry {
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  // Windows has no modes to keep.
  return { blob: hash(readFileSync(path)), mode: process.platform === 'win32' ? 0o644 : stats.mode & 0o777 };
}

const CLOCK_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

/**
 * Two writes within one tick of the file system's clock leave one stamp. So a short tick is waited out
 * before reading, and within a long one (FAT, some network disks) the stamp is not trusted.
 */
function trustedStamp(listing: Listing): string {
  const newest = Math.max(0, ...[...listing.files.values()].map((stats) => stats.ctimeMs));
  const age = Math.abs(Date.now() - newest);
  if (newest % 1000 === 0 && age < COARSE_TICK_MS) return '';
  if (age < CLOCK_TICK_MS) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CLOCK_TICK_MS - age);
  return stampOf(listing);
}

function readSkill(desk: Desk, { root, file: single }: Listing): NonNullable<CapturedSubject['skill']> {
  const file = join(root, single ?? SKILL_FILE);
  const folder = single ? basename(single, '.md') : basename(root);
  const plugin = pluginOf(desk.home.path, file);
  const single_file = single !== undefined;
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > SNAPSHOT_LIMITS.fileBytes)
      throw new Error('it is too large, or not a file');
    const bytes = readFileSync(file);
    const text = exactText(bytes);
    const { name, description, tags, frontmatter, problem } = parseSkill(text);
    // A skill may also mean one of the home's cron scripts.
    const has = (path: string): boolean =>
      existsSync(join(root, path)) || (path.includes('/') && existsSync(join(desk.home.path, path)));
    const dead_links = single_file ? [] : deadLinks(text, has).map(({ path }) => path);
    // Hermes lists no single file, so one needs no frontmatter.
    const cause = isUtf8(bytes)
      ? single_file
        ? null
        : problem
      : 'It is not UTF-8 text, so Hermes cannot load it. Save it as UTF-8.';
    const { ino, birthtimeMs } = single_file ? stats : statSync(root);
    // Inode numbers are reused, so one identifies a folder only together with its time of birth.
    const inode = birthtimeMs > 0 ? `${ino}:${birthtimeMs}` : '';
    return {
      name: plugin ? `${plugin.name}:${folder}` : (name ?? folder),
      inode,
      details: {
        description,
        tags,
        frontmatter,
        size: bytes.length,
        problem: cause,
        dead_links,
        single_file,
      },
    };
  } catch (error) {
    const problem = `Cannot be read: ${messageOf(error)}`;
    return {
      name: folder,
      inode: '',
      details: { description: '', tags: [], frontmatter: {}, size: 0, problem, dead_links: [], single_file },
    };
  }
}

/** Reads and saves the listed files. Where one cannot be read, it stays as it was in the `last` snapshot. */
export function capture(
  desk: Desk,
  kind: TargetKind,
  listing: Listing,
  last: string | null,
): CapturedSubject {
  let stamp = trustedStamp(listing);
  const manifest: Manifest = new Map();
  for (const [path, stats] of listing.files) {
    try {
      manifest.set(
        path,
        entryOf(join(listing.root, listing.file ?? path), stats, (bytes) => saveBlob(desk, bytes)),
      );
    } catch (error) {
      if (sqliteCode(error)) throw error;
      listing.gaps.set(path, messageOf(error));
      stamp = '';
    }
  }
  if (listing.gaps.size > 0)
    for (const [path, entry] of readManifest(desk, last))
      if (gapOver(listing, path)) manifest.set(path, entry);
  if (kind === 'skill') keepLinkedText(desk, listing.root, manifest);
  const problems = [...listing.gaps].slice(0, 5).map(([path, cause]) => ({
    file: join(listing.root, listing.file ?? path),
    message: `Left out of snapshots: ${cause}.`,
  }));
  const modified = Math.max(0, ...[...listing.files.values()].map((stats) => stats.mtimeMs));
  const exists =
    kind === 'skill' ? manifest.has(SKILL_FILE) || listing.gaps.has(SKILL_FILE) : manifest.size > 0;
  const skill = kind === 'skill' && exists ? readSkill(desk, listing) : undefined;
  if (skill?.details.problem)
    problems.unshift({
      file: join(listing.root, listing.file ?? SKILL_FILE),
      message: skill.details.problem,
    });
  // The stamp does not cover the file that a linked SKILL.md leads to.
  if (listing.files.get(SKILL_FILE)?.isSymbolicLink()) stamp = '';
  return {
    snapshot: exists ? saveManifest(desk, manifest, last) : null,
    manifest,
    stamp,
    problems,
    leftOut: new Map([...listing.gaps, ...listing.skipped]),
    modified,
    skill,
  };
}

export function captureAt(desk: Desk, kind: TargetKind, path: string, last: string | null): CapturedSubject {
  if (kind === 'job') return captureJob(desk, readJobsFile(desk).entries.get(jobIdOf(path)));
  return desk.store.transaction('desk', () => capture(desk, kind, listSubject(desk, kind, path), last));
}

export function nameOf(kind: Subject['kind'], path: string, captured?: CapturedSubject): string {
  if (kind === 'reflex') return posix.parse(path).name;
  // Suites are often named after their skill, and would make its name ambiguous.
  if (kind === 'suite') return path.slice(path.lastIndexOf('/', path.lastIndexOf('/evals/') - 1) + 1);
  return captured?.skill?.name ?? captured?.job?.name ?? posix.basename(path);
}

/** Keeps what a capture learned beside its subject, writing only what differs. */
export function remember(desk: Desk, subject: Subject, path: string, captured: CapturedSubject): void {
  const unread = captured.skill?.details.size === 0 && subject.version > 0;
  const row = {
    id: subject.id,
    name: captured.snapshot === null || unread ? subject.name : nameOf(subject.kind, path, captured),
    stamp: captured.stamp,
    problems: JSON.stringify(captured.problems),
    // A skill that has gone keeps its own, which tells its folder from a namesake's in the archive.
    inode: captured.snapshot === null ? null : (captured.skill?.inode ?? ''),
  };
  desk.store
    .sql(
      `UPDATE subjects SET name = @name, stamp = @stamp, problems = @problems, inode = coalesce(@inode, inode)
       WHERE id = @id AND (name, stamp, problems, inode) <> (@name, @stamp, @problems, coalesce(@inode, inode))`,
    )
    .run(row);
  if (captured.job) keepEntry(desk, subject, captured.job.entry);
  if (!captured.skill) return;
  saveDetails(desk, subject.id, captured.skill.details);
  rememberLeftOut(desk, subject.id, captured);
}
