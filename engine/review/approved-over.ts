import { diff3Merge, diffIndices } from 'node-diff3';
import { plainText, withEndingsOf } from '../../shared/line-endings.ts';
import type { Version } from '../../shared/version.ts';
import { ENTRY_DELIMITER, holdsEntries } from '../hermes/memory-writes.ts';
import type { Desk } from '../store/desk.ts';
import {
  changedPaths,
  type ManifestEntry,
  modeOf,
  readManifest,
  sameContent,
  saveBlob,
  saveManifest,
} from '../versions/snapshots.ts';
import type { Change } from './items.ts';
import { mergedByField } from './jobs/changes.ts';
import { entryText } from './merge-text.ts';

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
  { kind, path }: Change,
  [reviewed, live, approved]: (ManifestEntry | undefined)[],
): ManifestEntry | undefined {
  if (!approved || (!live && kind !== 'memory') || sameContent(reviewed, live)) return approved;
  // A patch cannot stand without the file that it patches. A memory entry can.
  if (!reviewed && kind !== 'memory') return undefined;
  const texts = [reviewed, live, approved].map((entry) => entryText(desk, entry));
  if (!texts.every((text) => text !== null)) return approved;
  const plain = texts.map(plainText);
  const separator = kind === 'memory' && holdsEntries(path) ? ENTRY_DELIMITER : '\n';
  const [old = [], now = [], next = []] = plain.map((text) => (text === '' ? [] : text.split(separator)));
  const text = withEndingsOf(texts[0] ?? '', withoutEdit(old, now, next).join(separator));
  if (!reviewed && text === '') return undefined;
  const mode = modeOf(modeOf(live) === modeOf(approved) ? (reviewed ?? approved) : approved);
  return { blob: saveBlob(desk, Buffer.from(text)), mode: mode ?? 0o644 };
}

/** Whether `now` has gained and lost every line that `after` did from `before`, whatever else has changed. */
function holdsEdit(before: string, after: string, now: string): boolean {
  const [old, wanted, found] = [before, after, now].map((text) => {
    const counts = new Map<string, number>();
    for (const line of plainText(text)
      .split('\n')
      .filter((one) => one.trim()))
      counts.set(line, (counts.get(line) ?? 0) + 1);
    return counts;
  });
  const edited = [...(old?.keys() ?? []), ...(wanted?.keys() ?? [])].flatMap((line) => {
    const [was = 0, want = 0, is = 0] = [old, wanted, found].map((counts) => counts?.get(line));
    return was === want ? [] : Math.sign(is - was) === Math.sign(want - was);
  });
  return edited.length > 0 && edited.every(Boolean);
}

/** For each file that `change` touches, whether `snapshot` has that change. */
export function filesHolding(desk: Desk, change: Change, snapshot: string | null): Map<string, boolean> {
  const [base, wanted] = [readManifest(desk, change.base), readManifest(desk, change.next)];
  const found = readManifest(desk, snapshot);
  const holds = (path: string): boolean => {
    const entries = [base.get(path), wanted.get(path), found.get(path)];
    if (sameContent(entries[1], entries[2])) return true;
    const [before, after, now] = entries.map((entry) => entryText(desk, entry));
    return !!entries[1] && !!now && before != null && after != null && holdsEdit(before, after, now);
  };
  return new Map(changedPaths(base, wanted).map((path) => [path, holds(path)]));
}

/** An unreviewed change whose base has gained what `version` changed on top of it, so that a revert leaves that in place. */
export function withApproved(
  desk: Desk,
  change: Change,
  { previous, snapshot }: Pick<Version, 'previous' | 'snapshot'>,
): Change {
  // A reflex is approved whole.
  if (change.kind === 'reflex' || snapshot === null || previous === change.base)
    return { ...change, base: snapshot };
  // Memory entries that were each the first of their file all stand.
  if (previous === null && change.kind !== 'memory') return { ...change, base: snapshot };
  if (change.base === null && change.kind === 'skill') return change;
  if (change.kind === 'job')
    return { ...change, base: mergedByField(desk, change.base, previous, snapshot) ?? snapshot };
  const base = readManifest(desk, change.base);
  const [live, approved] = [readManifest(desk, previous), readManifest(desk, snapshot)];
  for (const path of changedPaths(live, approved)) {
    const entry = reviewedEntry(desk, change, [base.get(path), live.get(path), approved.get(path)]);
    if (entry) base.set(path, entry);
    else base.delete(path);
  }
  return { ...change, base: base.size > 0 ? saveManifest(desk, base) : null };
}
