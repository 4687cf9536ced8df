import { posix } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { type Manifest, modeOf, readManifest, saveBlob, saveManifest } from '../versions/snapshots.ts';

/** Texts by path; null removes a file. */
export type Files = Record<string, string | null>;

/** Tidies a path from a staged record or an editor, and refuses one that any system would take outside its folder. */
export function innerPath(path: string): string {
  const parts = path.split('/');
  if (
    path.startsWith('/') ||
    path.endsWith('/') ||
    /[\\:\p{Cc}]/u.test(path) ||
    parts.includes('..') ||
    posix.normalize(path) === '.'
  )
    throw new Refusal(
      'outside_folder',
      `${JSON.stringify(path)} is not the path of a file inside the skill's folder.`,
    );
  return posix.normalize(path);
}

function refuseLinks(manifest: Manifest, path: string): void {
  // On macOS and Windows, a link is also reached by its name in another case.
  const wanted = `${path.toLowerCase()}/`;
  for (const [other, entry] of manifest) {
    if ('link' in entry && wanted.startsWith(`${other.toLowerCase()}/`))
      throw new Refusal('outside_folder', `${other} is a link, and the desk does not write through links.`);
  }
}

/** The snapshot that `files` make of `base`. A file keeps its mode; a new one gets `mode`. */
export function overlay(desk: Desk, base: string | null, files: Files, mode = 0o644): string | null {
  const manifest = readManifest(desk, base);
  for (const [given, text] of Object.entries(files)) {
    const path = innerPath(given);
    if (text === null) {
      manifest.delete(path);
      continue;
    }
    refuseLinks(manifest, path);
    manifest.set(path, { blob: saveBlob(desk, Buffer.from(text)), mode: modeOf(manifest.get(path)) ?? mode });
  }
  return manifest.size > 0 ? saveManifest(desk, manifest) : null;
}
