import { hash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { exactText, textToEdit } from '../text/decode.ts';

export type TreeFile = { bytes: Buffer; mode: number } | { link: string };
/** Files by their path inside a skill's folder, with forward slashes. A subject that is one file has one entry. */
export type Tree = Map<string, TreeFile>;

/** A tree that names its bytes instead of holding them. A SKILL.md that is a link out of its skill also names the bytes `behind` it. */
export type ManifestEntry = { blob: string; mode: number } | { link: string; behind?: string };
export type Manifest = Map<string, ManifestEntry>;

export const sha256 = (data: Buffer | string): string => hash('sha256', data);

export function textFile(text: string, mode = 0o644): TreeFile {
  return { bytes: Buffer.from(text), mode };
}

/** The tree of a reflex, a suite, a memory file or a plain file; `name` is the file's own, without folders. */
export function fileTree(name: string, text: string, mode?: number): Tree {
  return new Map([[name, textFile(text, mode)]]);
}

export function saveBlob(desk: Desk, bytes: Buffer): string {
  const hash = sha256(bytes);
  if (!desk.store.sql('SELECT 1 FROM blobs WHERE hash = ? AND length(deflated) > 0').get(hash))
    desk.store
      .sql('INSERT OR REPLACE INTO blobs VALUES (?, ?)')
      .run(hash, deflateRawSync(bytes, { level: 3 }));
  return hash;
}

function inflated(deflated: Buffer | undefined): Buffer | undefined {
  try {
    return deflated && inflateRawSync(deflated);
  } catch {
    return undefined;
  }
}

export function readBlob(desk: Desk, hash: string): Buffer {
  const row = desk.store.sql<{ deflated: Buffer }>('SELECT deflated FROM blobs WHERE hash = ?').get(hash);
  if (row?.deflated.length === 0)
    throw new Refusal('erased', 'This version quoted an episode that was forgotten, so its text was erased.');
  const bytes = inflated(row?.deflated);
  if (bytes && sha256(bytes) === hash) return bytes;
  throw new Refusal(
    'damaged',
    'A file of this snapshot is damaged in desk.db. Settings → History lists the backups.',
    'So does `reflex-desk restore`.',
  );
}

export const blobText = (desk: Desk, blob: string): string => exactText(readBlob(desk, blob));

function serialised(manifest: Manifest): string {
  return JSON.stringify([...manifest].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A snapshot from which an upgrade purged a file is no longer named by its own hash, so `last` stands if it has these files. */
export function saveManifest(desk: Desk, manifest: Manifest, last: string | null = null): string {
  const text = serialised(manifest);
  if (last && desk.store.sql('SELECT 1 FROM snapshots WHERE hash = ? AND manifest = ?').get(last, text))
    return last;
  const hash = sha256(text);
  if (!desk.store.sql('SELECT 1 FROM snapshots WHERE hash = ?').get(hash))
    desk.store.sql('INSERT OR IGNORE INTO snapshots VALUES (?, ?)').run(hash, text);
  return hash;
}

/** Null, the snapshot of what does not exist, has no files. */
export function readManifest(desk: Desk, hash: string | null): Manifest {
  if (hash === null) return new Map();
  const row = desk.store.sql<{ manifest: string }>('SELECT manifest FROM snapshots WHERE hash = ?').get(hash);
  if (!row) throw new Refusal('no_snapshot', `There is no snapshot ${hash}.`);
  return new Map(JSON.parse(row.manifest) as [string, ManifestEntry][]);
}

export function saveSnapshot(desk: Desk, tree: Tree): string {
  const entry = (file: TreeFile): ManifestEntry =>
    'link' in file ? file : { blob: saveBlob(desk, file.bytes), mode: file.mode & 0o777 };
  return desk.store.transaction('desk', () =>
    saveManifest(desk, new Map([...tree].map(([path, file]) => [path, entry(file)]))),
  );
}

export function readSnapshot(desk: Desk, hash: string | null): Tree {
  const file = (entry: ManifestEntry): TreeFile =>
    'link' in entry ? entry : { bytes: readBlob(desk, entry.blob), mode: entry.mode };
  return new Map([...readManifest(desk, hash)].map(([path, entry]) => [path, file(entry)]));
}

/** The blob that reading an entry gives, where the desk has it. */
export const blobOf = (entry: ManifestEntry | undefined): string | undefined =>
  entry && ('blob' in entry ? entry.blob : entry.behind);

function fileOf(desk: Desk, hash: string | null, path?: string): { name: string; bytes: Buffer } | null {
  const manifest = readManifest(desk, hash);
  const name = path ?? [...manifest.keys()][0] ?? '';
  const blob = blobOf(manifest.get(name));
  return blob ? { name, bytes: readBlob(desk, blob) } : null;
}

/** The text of one file of a snapshot (by default its only one), without loading the others. */
export function snapshotText(desk: Desk, hash: string | null, path?: string): string | null {
  const file = fileOf(desk, hash, path);
  return file && exactText(file.bytes);
}

/** `snapshotText` for a change that builds on it. A file that is not UTF-8 is refused. */
export function snapshotToEdit(desk: Desk, hash: string | null, path?: string): string | null {
  const file = fileOf(desk, hash, path);
  return file && textToEdit(file.bytes, file.name);
}

export function sameContent(a: ManifestEntry | undefined, b: ManifestEntry | undefined): boolean {
  if (!a || !b) return a === b;
  return 'link' in a ? 'link' in b && a.link === b.link : 'blob' in b && a.blob === b.blob;
}

export const modeOf = (entry: ManifestEntry | undefined): number | undefined =>
  entry && 'mode' in entry ? entry.mode : undefined;

export function changedPaths(before: Manifest, after: Manifest): string[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => {
      const [a, b] = [before.get(path), after.get(path)];
      return !sameContent(a, b) || modeOf(a) !== modeOf(b) || blobOf(a) !== blobOf(b);
    })
    .sort();
}
