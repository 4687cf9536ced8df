import { join } from 'node:path';
import { withFileLock } from './file-lock.ts';
import { isMapping } from './yaml.ts';

/** Holds each skill's state, `archived` among them. */
export const USAGE_FILE = 'skills/.usage.json';
/** The bundled skills that the curator archived, which an update must not bring back. */
export const SUPPRESSED_FILE = 'skills/.curator_suppressed';

/** Whether each skill, by name, is now in the archive. */
export type Archived = Map<string, boolean>;

export function withUsageLock<T>(homePath: string, write: () => T): T {
  return withFileLock(join(homePath, `${USAGE_FILE}.lock`), write);
}

/** As `hermes curator archive` and `restore` leave it. Hermes takes a file that is not JSON for empty, so that stays as it is. */
export function usageWith(text: string, archived: Archived, now: Date): string {
  let usage: unknown;
  try {
    usage = JSON.parse(text);
  } catch {
    return text;
  }
  const records = isMapping(usage) ? Object.entries(usage) : [];
  let changed = false;
  for (const [name, record] of records) {
    const is = archived.get(name);
    if (is === undefined || !isMapping(record) || is === (record.state === 'archived')) continue;
    record.state = is ? 'archived' : 'active';
    record.archived_at = is ? now.toISOString().replace('Z', '+00:00') : null;
    changed = true;
  }
  return changed ? JSON.stringify(usage, null, 2) : text;
}

export function suppressedWith(text: string, archived: Archived, bundled: (name: string) => boolean): string {
  const lines = text.split(/\r?\n/).filter(Boolean);
  const staying = lines.filter((line) => archived.get(line.trim()) !== false);
  const added = [...archived].flatMap(([name, is]) =>
    is && bundled(name) && !lines.includes(name) ? name : [],
  );
  if (added.length === 0 && staying.length === lines.length) return text;
  return [...staying, ...added].map((line) => `${line}\n`).join('');
}

/** Hermes's own commands rest on these: it never archives the first, and later releases never disable the second. */
export const ESSENTIAL_SKILLS = ['plan', 'hermes-agent'];
