import { type Dirent, lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../shared/reason.ts';
import { GENERATED_FOLDERS, SKILL_FILE, SUPPORT_FOLDERS } from '../hermes/skills.ts';
import { sha256 } from './snapshots.ts';

export const SNAPSHOT_LIMITS = { fileBytes: 32 * 2 ** 20, skillBytes: 256 * 2 ** 20, files: 5000, depth: 32 };

/** The files of one subject as `stat` sees them: enough to tell that nothing changed, without reading any. */
export interface Listing {
  root: string;
  files: Map<string, Stats>;
  /** For a skill that is one file, the name in `root` of what is listed as its SKILL.md. */
  file?: string;
  /** Files and folders that cannot be snapshotted, with the cause. Nothing is assumed about them. */
  gaps: Map<string, string>;
  /** Those that are left out on purpose, with the reason; an empty folder has none. */
  skipped: Map<string, string | null>;
}

/** Half-written files (ours, Hermes's, Vim's) and the Finder's notes. */
const TRANSIENT = /^\.(reflex-desk-.*\.tmp|.+\.tmp\.\w+|.+\.sw[a-p]|DS_Store)$/;

export function isKept(name: string): boolean {
  return !GENERATED_FOLDERS.has(name) && !TRANSIENT.test(name);
}

/** The files in a skill's folder that have a history of their own. */
export function ownKind(path: string): 'reflex' | 'suite' | null {
  if (/^reflexes\/[^/]+\.(ya?ml|YA?ML)$/.test(path)) return 'reflex';
  return path.startsWith('evals/') ? 'suite' : null;
}

/** Whether Hermes would take this path, inside a skill, for the SKILL.md of another. */
export function isNestedSkillFile(path: string): boolean {
  const [top = '', ...rest] = path.split('/');
  return (
    rest.at(-1) === SKILL_FILE && !SUPPORT_FOLDERS.has(top) && !/(^|\/)\.(github|hub|archive)\//.test(path)
  );
}

export function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
}

function add(listing: Listing, path: string, stats: Stats): void {
  if (stats.size > SNAPSHOT_LIMITS.fileBytes)
    listing.gaps.set(path, `it is larger than ${SNAPSHOT_LIMITS.fileBytes / 2 ** 20} MiB`);
  else if (stats.isFile() || stats.isSymbolicLink()) listing.files.set(path, stats);
}

function tooBig(listing: Listing, folder: string, entries: Dirent[]): string | null {
  if (folder.split('/').length > SNAPSHOT_LIMITS.depth)
    return `it is more than ${SNAPSHOT_LIMITS.depth} folders deep`;
  const tooMany = folder !== '' && listing.files.size + entries.length > SNAPSHOT_LIMITS.files;
  return tooMany ? `the skill has more than ${SNAPSHOT_LIMITS.files} files` : null;
}

/** A skill's whole folder, apart from skills nested in it. Links are listed, never followed. `top` is its entries, if they have just been read. */
export function listFolder(root: string, top?: Dirent[]): Listing {
  const listing: Listing = { root, files: new Map(), gaps: new Map(), skipped: new Map() };
  const attempt = (path: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (!isMissing(error)) listing.gaps.set(path, messageOf(error));
    }
  };
  const folders = [''];
  let bytes = 0;
  for (const folder of folders) {
    attempt(folder, () => {
      const entries = (folder === '' && top) || readdirSync(join(root, folder), { withFileTypes: true });
      const pathOf = (entry: Dirent): string => (folder ? `${folder}/${entry.name}` : entry.name);
      if (entries.some((entry) => entry.name === SKILL_FILE && isNestedSkillFile(pathOf(entry)))) return;
      const excess = tooBig(listing, folder, entries);
      if (excess) throw new Error(excess);
      for (const entry of entries.filter(
        ({ name }) => GENERATED_FOLDERS.has(name) && !name.includes('cache'),
      ))
        listing.skipped.set(pathOf(entry), 'the desk keeps no repositories or installed packages');
      const kept = entries.filter(({ name }) => isKept(name));
      if (folder !== '' && kept.length === 0) listing.skipped.set(folder, null);
      for (const entry of kept) {
        const path = pathOf(entry);
        if (entry.isDirectory()) folders.push(path);
        else
          attempt(path, () => {
            const stats = lstatSync(`${root}/${path}`);
            if (stats.size <= SNAPSHOT_LIMITS.fileBytes) bytes += stats.size;
            if (bytes > SNAPSHOT_LIMITS.skillBytes && path !== SKILL_FILE)
              throw new Error(`the skill is larger than ${SNAPSHOT_LIMITS.skillBytes / 2 ** 20} MiB`);
            add(listing, path, stats);
          });
      }
    });
  }
  return listing;
}

/** One file. A memory file or config.yaml is followed if it is a link, as Hermes follows it. */
export function listFile(path: string, follow: boolean): Listing {
  const listing: Listing = { root: dirname(path), files: new Map(), gaps: new Map(), skipped: new Map() };
  let exists = false;
  try {
    const own = lstatSync(path);
    exists = true;
    add(listing, basename(path), follow ? statSync(path) : own);
  } catch (error) {
    if (exists || !isMissing(error)) listing.gaps.set(basename(path), messageOf(error));
  }
  return listing;
}

/** Its snapshots call the file SKILL.md, so they read as any other skill's do. */
export function listSingleFileSkill(path: string): Listing {
  const listing = listFile(path, true);
  const renamed = <Value>(found: Map<string, Value>) =>
    new Map([...found.values()].map((one) => [SKILL_FILE, one]));
  return { ...listing, file: basename(path), files: renamed(listing.files), gaps: renamed(listing.gaps) };
}

export function gapOver(listing: Listing, path: string): string | undefined {
  for (const [gap, cause] of listing.gaps)
    if (gap === '' || gap === path || path.startsWith(`${gap}/`)) return cause;
  return undefined;
}

export function stampOf(listing: Listing): string {
  const files = [...listing.files].map(
    ([path, { size, mode, ino, mtimeMs, ctimeMs }]) => `${path}:${size}:${mode}:${ino}:${mtimeMs}:${ctimeMs}`,
  );
  return sha256([listing.root, ...files, ...listing.gaps, ...listing.skipped.keys()].join('\n'));
}
