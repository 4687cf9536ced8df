import { diff3Merge } from 'node-diff3';
import { CONFLICT } from '../../shared/conflicts.ts';
import { plainText, withEndingsOf } from '../../shared/line-endings.ts';
import type { Desk } from '../store/desk.ts';
import { textOrNull } from '../text/decode.ts';
import { type ManifestEntry, readBlob } from '../versions/snapshots.ts';

/** Empty for a file that is not there; null for one that is not text. */
export function entryText(desk: Desk, entry: ManifestEntry | undefined): string | null {
  if (!entry) return '';
  return 'blob' in entry ? textOrNull(readBlob(desk, entry.blob)) : null;
}

/** Merges two texts that both came from `base`, line by line, marking what both changed. */
export function mergeText(proposed: string, base: string, current: string): string {
  const lines = (text: string): string[] => plainText(text).split('\n');
  const regions = diff3Merge(lines(proposed), lines(base), lines(current), { excludeFalseConflicts: true });
  const merged = regions.flatMap(({ ok, conflict }) =>
    conflict ? [CONFLICT.start, ...conflict.a, CONFLICT.middle, ...conflict.b, CONFLICT.end] : (ok ?? []),
  );
  return withEndingsOf(current, merged.join('\n'));
}
