import type { Desk } from './desk.ts';
import type { DatabasePart } from './migrate.ts';

/**
 * Wraps a reading of one of the desk's files, so that it is made again only once that may have changed.
 * Callers share what it gives, so none may alter it.
 */
export function remembered<T>(part: DatabasePart, read: (desk: Desk) => T): (desk: Desk) => T {
  const last = new WeakMap<Desk, { stamp: string; value: T }>();
  return (desk) => {
    const stamp = desk.store.stamp([part]);
    const known = last.get(desk);
    if (known?.stamp === stamp) return known.value;
    const value = read(desk);
    // A rollback would leave the stamp as it is, and the reading wrong.
    if (!desk.store.isWriting) last.set(desk, { stamp, value });
    return value;
  };
}
