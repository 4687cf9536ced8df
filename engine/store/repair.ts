import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Refusal } from '../../shared/reason.ts';
import { Database } from '../sqlite.ts';
import { damaged, faultIn, isDamage, removeDatabase } from './damage.ts';
import type { Desk } from './desk.ts';
import { openIndex, PARTS } from './migrate.ts';

/** Copies an empty index over the damaged one, under SQLite's own locks, so that open connections follow. */
async function emptyIndex(desk: Desk): Promise<void> {
  const blank = join(desk.dir, `blank-${randomUUID()}.tmp`);
  openIndex(blank);
  const source = new Database(blank);
  try {
    await source.backup(join(desk.dir, PARTS.derived.file));
  } finally {
    source.close();
    removeDatabase(blank);
  }
}

/**
 * SQLite does not say which of its files is damaged. This finds out: the index is emptied, to be rebuilt
 * (`index_rebuilt`); for the others it says what to do. Any other error comes back as it is.
 */
export async function diagnose(desk: Desk, error: unknown): Promise<unknown> {
  if (!isDamage(error)) return error;
  for (const { file } of [PARTS.desk, PARTS.history]) {
    const fault = faultIn(join(desk.dir, file));
    if (fault) return damaged(join(desk.dir, file), fault);
  }
  await emptyIndex(desk);
  return new Refusal(
    'index_rebuilt',
    `${PARTS.derived.file} was damaged, and is being rebuilt. Nothing is lost: try again.`,
  );
}
