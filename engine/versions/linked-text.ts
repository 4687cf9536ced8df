import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { SKILL_FILE } from '../hermes/skills.ts';
import type { Desk } from '../store/desk.ts';
import { SNAPSHOT_LIMITS } from './listing.ts';
import { type Manifest, readManifest, saveBlob, saveManifest, sha256 } from './snapshots.ts';

/** Null if the link leads nowhere, or stays inside the skill, whose snapshot has those bytes already. */
function bytesBehind(realRoot: string, link: string): Buffer | null {
  try {
    const target = realpathSync.native(resolve(realRoot, link));
    const stats = statSync(target);
    const kept =
      stats.isFile() && stats.size <= SNAPSHOT_LIMITS.fileBytes && !target.startsWith(realRoot + sep);
    return kept ? readFileSync(target) : null;
  } catch {
    return null;
  }
}

/** Hermes reads and rewrites a SKILL.md through its link, so that text needs versions like any other. */
export function keepLinkedText(desk: Desk, root: string, manifest: Manifest): void {
  const entry = manifest.get(SKILL_FILE);
  if (!entry || !('link' in entry)) return;
  const bytes = existsSync(root) && bytesBehind(realpathSync.native(root), entry.link);
  if (bytes) manifest.set(SKILL_FILE, { link: entry.link, behind: saveBlob(desk, bytes) });
}

/** Nothing is written through a link. Where one no longer leads to a snapshot's text, that text comes back as a file. */
export function withLinkedText(desk: Desk, realRoot: string, snapshot: string | null): string | null {
  const manifest = readManifest(desk, snapshot);
  const entry = manifest.get(SKILL_FILE);
  if (!entry || !('link' in entry) || !entry.behind) return snapshot;
  const bytes = bytesBehind(realRoot, entry.link);
  if (bytes && sha256(bytes) === entry.behind) return snapshot;
  return saveManifest(desk, manifest.set(SKILL_FILE, { blob: entry.behind, mode: 0o644 }));
}
