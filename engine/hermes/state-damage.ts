import { sqliteCode } from '../sqlite.ts';

export function isCorruptPage(error: unknown): boolean {
  return sqliteCode(error).startsWith('SQLITE_CORRUPT');
}

/** The result of the first of `ways` that meets no damaged page. A table and each of its indexes have pages of their own. */
export function aroundDamage<T>(way: () => T, ...others: (() => T)[]): T {
  try {
    return way();
  } catch (error) {
    const [next, ...rest] = others;
    if (!next || !isCorruptPage(error)) throw error;
    return aroundDamage(next, ...rest);
  }
}

/** The next step for an operator whose state.db is damaged. */
export const REPAIR_ADVICE =
  'If this lasts, stop Hermes, keep a copy of the file, and run `hermes sessions repair` or put back a backup.';
