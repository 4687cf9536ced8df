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
  } catch (error) {
    if (!isDamage(error)) throw error;
    // Without its first page it can only be replaced, which open connections would not follow.
    throw new Refusal(
      'index_damaged',
      `${join(desk.dir, PARTS.derived.file)} is damaged. Nothing is lost: start the app again, which rebuilds it.`,
    );
  } finally {
    source.close();
    removeDatabase(blank);
  }
}

/**
 * SQLite does not say which of its files is damaged, so this finds out. True if it was the index, which is now
 * empty and can be built again; false for any other kind of error. It throws if only a backup can help.
 */
export async function repairedAfter(desk: Desk, error: unknown): Promise<boolean> {
  if (!isDamage(error)) return false;
  for (const { file } of [PARTS.desk, PARTS.history]) {
    const fault = faultIn(join(desk.dir, file));
    if (fault) throw damaged(join(desk.dir, file), fault);
  }
  if (!faultIn(join(desk.dir, PARTS.derived.file))) return false;
  await emptyIndex(desk);
  return true;
}

/** The error to show for a failed request: for damage, one that names the file and what happens next. */
export async function explainDamage(desk: () => Desk, error: unknown): Promise<unknown> {
  try {
    if (!isDamage(error) || !(await repairedAfter(desk(), error))) return error;
    return new Refusal(
      'index_rebuilt',
      `${PARTS.derived.file} was damaged and is being rebuilt. Nothing is lost: try again.`,
    );
  } catch (cause) {
    return cause;
  }
}
