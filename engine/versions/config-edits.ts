import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CONFIG_FILE } from '../hermes/layout.ts';
import type { Desk } from '../store/desk.ts';
import { inverse, type Splice, spliced, splicesBetween } from '../text/splices.ts';
import { isMissing } from './listing.ts';
import { sha256 } from './snapshots.ts';
import type { WriteStep } from './steps.ts';
import { isLink, realPath } from './target.ts';

/**
 * config.yaml holds the model's key, so it is never snapshotted. The desk keeps the characters that it changed,
 * and the hashes of the file on either side. Null is no file.
 */
export interface ConfigEdit {
  before: Buffer | null;
  after: Buffer | null;
}

const NOTHING = Buffer.alloc(0);

export function configBytes(desk: Desk): Buffer | null {
  try {
    return readFileSync(join(desk.home.path, CONFIG_FILE));
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** None if the edit changes nothing. */
export function configSteps(desk: Desk, { before, after }: ConfigEdit): Omit<WriteStep, 'temp'>[] {
  if (before && after ? before.equals(after) : before === after) return [];
  const file = realPath(join(desk.home.path, CONFIG_FILE));
  const mode = before && process.platform !== 'win32' ? statSync(file).mode & 0o777 : 0o600;
  const entry = (bytes: Buffer | null) => (bytes ? { blob: sha256(bytes), mode } : undefined);
  const splices = splicesBetween(before ?? NOTHING, after ?? NOTHING);
  return [{ root: dirname(file), path: basename(file), before: entry(before), after: entry(after), splices }];
}

export function recordConfigEdit(
  desk: Desk,
  action: string,
  { before, after }: ConfigEdit,
  splices: Splice[],
): void {
  desk.store
    .sql('INSERT INTO config_edits (action, before, after, splices) VALUES (?, ?, ?, ?)')
    .run(action, before && sha256(before), after && sha256(after), JSON.stringify(splices));
}

interface StoredEdit {
  before: string | null;
  splices: string;
}

function undone(desk: Desk, edit: StoredEdit, now: Buffer | null): Buffer | null {
  // Deleting a link would not delete the file that it leads to, nor the other way round.
  if (edit.before === null) return isLink(join(desk.home.path, CONFIG_FILE)) ? NOTHING : null;
  return spliced(now ?? NOTHING, inverse(JSON.parse(edit.splices) as Splice[]));
}

/** The bytes that config.yaml had before the desk's latest `action` made it `now`; undefined if no such edit did. */
export function configBefore(desk: Desk, action: string, now: Buffer | null): Buffer | null | undefined {
  const edit = desk.store
    .sql<StoredEdit>(
      'SELECT before, splices FROM config_edits WHERE action = ? AND after IS ? ORDER BY seq DESC LIMIT 1',
    )
    .get(action, now && sha256(now));
  if (!edit) return undefined;
  return undone(desk, edit, now);
}

/** The bytes that config.yaml had before each `action`, latest first, as far back as nobody else has edited it. */
export function* configsBefore(desk: Desk, action: string, now: Buffer | null): Generator<Buffer | null> {
  const edits = desk.store
    .sql<StoredEdit & { after: string | null }>(
      'SELECT * FROM config_edits WHERE action = ? ORDER BY seq DESC',
    )
    .all(action);
  let bytes = now;
  for (const edit of edits) {
    if (edit.after !== (bytes && sha256(bytes))) return;
    bytes = undone(desk, edit, bytes);
    yield bytes;
  }
}
