import { diff3Merge, diffIndices } from 'node-diff3';
import { plainText, withEndingsOf } from '../../shared/line-endings.ts';
import type { Version } from '../../shared/version.ts';
import { ENTRY_DELIMITER } from '../hermes/memory-writes.ts';
import type { Desk } from '../store/desk.ts';
import {
  changedPaths,
  type Entry,
  modeOf,
  readManifest,
  sameContent,
  saveBlob,
  saveManifest,
} from '../versions/snapshots.ts';
import type { Change } from './items.ts';
import { textOf } from './merge-text.ts';

/** Lines `start` up to `end` give way to `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

function hunks(from: string[], to: string[]): Hunk[] {
  return diffIndices(from, to).flatMap(({ buffer1: [start, length], buffer2Content: lines }) =>
    length === lines.length
      ? lines.map((line, at) => ({ start: start + at, end: start + at + 1, lines: [line] }))
      : [{ start, end: start + length, lines }],
  );
}

/** One line that both changed: each in its own words, or else as it was approved. */
function mergeWords(reviewed: string, live: string, approved: string): string {
  const words = (line: string): string[] => line.split(/(\s+)/);
  const regions = diff3Merge(words(reviewed), words(live), words(approved));
  return regions.some(({ conflict }) => conflict) ? approved : regions.flatMap(({ ok }) => ok ?? []).join('');
}

const isOneLine = ({ start, end, lines }: Hunk): boolean => end - start === 1 && lines.length === 1;

/**
 * `approved` less the edit that made `live` of `reviewed`. It is no three-way merge, which would have the two
 * conflict where they only touch; and where they overlap, the approved lines stand.
 */
export function withoutEdit(reviewed: string[], live: string[], approved: string[]): string[] {
  const kept = hunks(live, approved);
  const undone = hunks(live, reviewed).map((hunk) => {
    const touching = kept.filter(({ start, end }) => start <= hunk.end && hunk.start <= end);
    const over = touching.find(({ start, end }) => start <= hunk.start && hunk.end <= end);
    if (!over || hunk.start === hunk.end)
      return {
        ...hunk,
        lines: hunk.lines.filter((line) => !touching.some(({ lines }) => lines.includes(line))),
      };
    if (isOneLine(hunk) && isOneLine(over))
      over.lines = [mergeWords(hunk.lines.join(''), live[hunk.start] ?? '', over.lines.join(''))];
    return { ...hunk, lines: [] };
  });
  const all = [...undone, ...kept];
  return [...live, undefined].flatMap((line, at) => [
    ...all
      .filter(({ start }) => start === at)
      .sort((a, b) => a.end - b.end)
      .flatMap(({ lines }) => lines),
    ...(line === undefined || all.some(({ start, end }) => start <= at && at < end) ? [] : [line]),
  ]);
}

function reviewedEntry(
  desk: Desk,
  kind: Change['kind'],
  [reviewed, live, approved]: (Entry | undefined)[],
): Entry | undefined {
  if (!approved || !live || sameContent(reviewed, live)) return approved;
  // A patch cannot stand without the file that it patches. A memory entry can.
  if (!reviewed && kind !== 'memory') return undefined;
  const texts = [reviewed, live, approved].map((entry) => textOf(desk, entry));
  if (!texts.every((text) => text !== null)) return approved;
  const plain = texts.map(plainText);
  const separator =
    kind === 'memory' && plain.some((text) => text.includes(ENTRY_DELIMITER)) ? ENTRY_DELIMITER : '\n';
  const [old = [], now = [], next = []] = plain.map((text) => (text === '' ? [] : text.split(separator)));
  const text = withEndingsOf(texts[0] ?? '', withoutEdit(old, now, next).join(separator));
  if (!reviewed && text === '') return undefined;
  return { blob: saveBlob(desk, Buffer.from(text)), mode: modeOf(reviewed ?? approved) ?? 0o644 };
}

/** An unreviewed change whose base has gained what `version` changed on top of it, so that a revert leaves that in place. */
export function withApproved(desk: Desk, change: Change, { previous, snapshot }: Version): Change {
  // A reflex is approved whole.
  if (change.kind === 'reflex' || snapshot === null || previous === null)
    return { ...change, base: snapshot };
  if (change.base === null && change.kind === 'skill') return change;
  const base = readManifest(desk, change.base);
  const [live, approved] = [readManifest(desk, previous), readManifest(desk, snapshot)];
  for (const path of changedPaths(live, approved)) {
    const entry = reviewedEntry(desk, change.kind, [base.get(path), live.get(path), approved.get(path)]);
    if (entry) base.set(path, entry);
    else base.delete(path);
  }
  return { ...change, base: base.size > 0 ? saveManifest(desk, base) : null };
}
