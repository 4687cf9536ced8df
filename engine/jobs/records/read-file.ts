import { messageOf, type Problem } from '../../../shared/reason.ts';
import { sqliteCode } from '../../sqlite.ts';
import type { Desk } from '../../store/desk.ts';
import type { PassResult } from '../../store/pass.ts';

/** One of Hermes's files or folders, of which the desk keeps a copy. */
export interface Source {
  name: string;
  file: string;
  /** Differs from an earlier stamp when there may be something new. */
  stamp(): string;
  /** Takes in what is new. With `more`, it is called again in the next pass. */
  read(lastStamp: string | undefined): PassResult;
}

/** Reads a source if it has changed. What is wrong with it is named for as long as it lasts, and stops no other. */
export function readIfChanged({ store }: Desk, source: Source): PassResult {
  const last = store
    .sql<{ stamp: string; problems: string }>('SELECT stamp, problems FROM read_files WHERE name = ?')
    .get(source.name);
  try {
    const stamp = source.stamp();
    if (stamp === (last?.stamp ?? '')) return { problems: JSON.parse(last?.problems ?? '[]') as Problem[] };
    return store.transaction('history', () => {
      const result = source.read(last?.stamp);
      if (!result.more)
        store
          .sql('INSERT OR REPLACE INTO read_files VALUES (?, ?, ?)')
          .run(source.name, stamp, JSON.stringify(result.problems ?? []));
      return result;
    });
  } catch (error) {
    // A fault in the desk's own database is for indexing to repair.
    if (sqliteCode(error).startsWith('SQLITE_')) throw error;
    return { problems: [{ file: source.file, message: messageOf(error) }] };
  }
}
