import type { FileDiff } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { textOrNull } from '../text/decode.ts';
import { changedPaths, type ManifestEntry, modeOf, readBlob, readManifest } from './snapshots.ts';

const MAX_SHOWN_BYTES = 2 * 1024 * 1024;

function shown(desk: Desk, entry: ManifestEntry | undefined): { text: string | null; note?: string } {
  if (!entry) return { text: null };
  if ('link' in entry)
    return entry.behind
      ? { text: shown(desk, { blob: entry.behind, mode: 0 }).text, note: `link to ${entry.link}` }
      : { text: `Link to ${entry.link}\n`, note: 'link' };
  const bytes = readBlob(desk, entry.blob);
  const text = textOrNull(bytes);
  if (text !== null && bytes.length <= MAX_SHOWN_BYTES) return { text };
  const note = text === null ? 'binary' : 'too large to show';
  return { text: `${plural(bytes.length, 'byte')}, SHA-256 ${entry.blob}\n`, note };
}

/** The files that differ between two snapshots, SKILL.md first. */
export function diffSnapshots(desk: Desk, a: string | null, b: string | null): FileDiff[] {
  const [before, after] = [readManifest(desk, a), readManifest(desk, b)];
  return changedPaths(before, after)
    .sort((x, y) => Number(y === SKILL_FILE) - Number(x === SKILL_FILE))
    .map((path) => {
      const [old, next] = [shown(desk, before.get(path)), shown(desk, after.get(path))];
      const [from, to] = [modeOf(before.get(path))?.toString(8), modeOf(after.get(path))?.toString(8)];
      const notes = new Set([
        old.note,
        next.note,
        from && to && from !== to ? `mode ${from} → ${to}` : undefined,
      ]);
      const note = [...notes].filter(Boolean).join(', ');
      return { path, before: old.text, after: next.text, ...(note && { note }) };
    });
}
