import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { FileDiff } from '../../shared/version.ts';
import { textOrNull } from '../text/decode.ts';
import { isOrdinary } from './copy.ts';
import type { View } from './layout.ts';

/** `path` is the real file's, in full. Where `note` is set, the texts may be missing. */
export interface FileChange extends FileDiff {
  kind: 'created' | 'modified' | 'deleted';
}

const MAX_SHOWN_BYTES = 512 * 1024;
const MAX_COMPARED_BYTES = 64 * 1024 * 1024;

interface Entry {
  path: string;
  stats: Stats;
}

/** Links are never followed: the sandboxed program may have pointed one anywhere. */
function entriesOf(folder: Entry | undefined): Map<string, Entry> {
  if (!folder?.stats.isDirectory()) return new Map();
  try {
    const entries = readdirSync(folder.path).map((name) => [name, entryAt(join(folder.path, name))] as const);
    return new Map(entries.filter(([, { stats }]) => isOrdinary(stats)));
  } catch {
    return new Map();
  }
}

function entryAt(path: string): Entry {
  return { path, stats: lstatSync(path) };
}

function bytesOf({ path, stats }: Entry, limit: number): Buffer | null {
  try {
    if (stats.isSymbolicLink()) return Buffer.from(`Link to ${readlinkSync(path)}\n`);
    return stats.size > limit ? null : readFileSync(path);
  } catch {
    return null;
  }
}

function textOf(entry: Entry | undefined): string | null {
  return textOrNull(entry && bytesOf(entry, MAX_SHOWN_BYTES));
}

function isSame(old: Entry, next: Entry): boolean {
  if (old.stats.size !== next.stats.size || old.stats.mode !== next.stats.mode) return false;
  const [a, b] = [bytesOf(old, MAX_COMPARED_BYTES), bytesOf(next, MAX_COMPARED_BYTES)];
  return a && b ? a.equals(b) : Math.abs(old.stats.mtimeMs - next.stats.mtimeMs) < 2;
}

function changeOf(path: string, old: Entry | undefined, next: Entry | undefined): FileChange {
  const [before, after] = [textOf(old), textOf(next)];
  const change = { path, kind: !old ? 'created' : !next ? 'deleted' : 'modified', before, after } as const;
  if ((next ?? old)?.stats.isDirectory()) return { ...change, note: 'empty folder' };
  if ((old && before === null) || (next && after === null))
    return { ...change, before: null, after: null, note: 'binary, or too large to show' };
  return old && next && old.stats.mode !== next.stats.mode ? { ...change, note: 'mode changed' } : change;
}

/** The real paths of the folders that an overlay has touched. */
export function touchedFolders({ real, store }: View): string[] {
  const inner = [...entriesOf(entryAt(store))].filter(([, { stats }]) => stats.isDirectory());
  return [
    real,
    ...inner.flatMap(([name, { path }]) => touchedFolders({ real: join(real, name), store: path })),
  ];
}

/** What differs between a view and its folder. `kept` names real paths that live on without being in the store. */
export function* changesIn(
  { real, store }: View,
  kept: Set<string>,
  hidden: string[],
): Generator<FileChange> {
  function* compare(path: string, old: Entry | undefined, next: Entry | undefined): Generator<FileChange> {
    if (hidden.includes(path) || (!next && kept.has(path))) return;
    const [oldFile, nextFile] = [old, next].map((entry) => (entry?.stats.isDirectory() ? undefined : entry));
    if ((oldFile || nextFile) && !(oldFile && nextFile && isSame(oldFile, nextFile)))
      yield changeOf(path, oldFile, nextFile);
    const [olds, nexts] = [entriesOf(old), entriesOf(next)];
    const names = [...new Set([...olds.keys(), ...nexts.keys()])].sort();
    if (names.length === 0 && !oldFile && !nextFile && !(old && next)) yield changeOf(path, old, next);
    for (const name of names) yield* compare(join(path, name), olds.get(name), nexts.get(name));
  }
  yield* compare(real, entryAt(real), entryAt(store));
}

/** Files written to a stand-in that began empty. The real ones are never read. */
export function* writtenIn({ real, store }: View): Generator<FileChange> {
  for (const [name, entry] of entriesOf(entryAt(store))) {
    const path = join(real, name);
    if (entry.stats.isDirectory()) yield* writtenIn({ real: path, store: entry.path });
    else {
      const kind = lstatSync(path, { throwIfNoEntry: false }) ? 'modified' : 'created';
      yield { path, kind, before: null, after: textOf(entry), note: 'outside the folder, so it began empty' };
    }
  }
}
