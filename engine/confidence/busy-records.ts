import type { RecordKey } from '../../shared/record.ts';
import type { Desk } from '../store/desk.ts';
import { collectedThrough } from './collect.ts';
import type { RecordedUse } from './use.ts';
import { usesSince } from './uses.ts';

/** Fewer uses than this are read again sooner than it is found out which of them have changed. */
const BUSY_FROM = 200;
/** About 9 MB. */
const MOST_HELD = 25_000;
/** A run reads its job's record and its skills'. However long these are, they must not push each other out. */
const ALWAYS_HELD = 3;

interface Held extends ReturnType<typeof collectedThrough> {
  uses: readonly RecordedUse[];
}

const held = new WeakMap<Desk, Map<string, Held>>();

/** The held uses as far as nothing has changed, and from there on those in the index. Null if that is no saving. */
function broughtUpToDate(
  desk: Desk,
  key: RecordKey,
  { uses, judged, forgotten, build }: Held,
): readonly RecordedUse[] | null {
  const now = collectedThrough(desk);
  if (now.build !== build || now.forgotten !== forgotten || now.judged - judged > uses.length) return null;
  // An episode never changes its time.
  const earliest = desk.store
    .sql<string | null>('SELECT min(+at) FROM outcomes WHERE revision > ?')
    .pluck()
    .get(judged);
  if (!earliest) return uses;
  const from = Date.parse(earliest);
  return uses.slice(0, uses.findLastIndex(({ at }) => at < from) + 1).concat(usesSince(desk, key, from));
}

/** All of a record's uses, oldest first. A busy one's are held in memory, so that a new run does not have thousands read again. */
export function usesOf(desk: Desk, key: RecordKey): readonly RecordedUse[] {
  const records = held.get(desk) ?? new Map<string, Held>();
  held.set(desk, records);
  const id = `${key.kind}:${key.name}`;
  const before = records.get(id);
  records.delete(id);
  return desk.store.reading(() => {
    const uses =
      (before && broughtUpToDate(desk, key, before)) ?? usesSince(desk, key, Number.MIN_SAFE_INTEGER);
    if (uses.length < BUSY_FROM) return uses;
    records.set(id, { uses, ...collectedThrough(desk) });
    let count = [...records.values()].reduce((sum, each) => sum + each.uses.length, 0);
    for (const [oldest, each] of records) {
      if (count <= MOST_HELD || records.size <= ALWAYS_HELD) break;
      records.delete(oldest);
      count -= each.uses.length;
    }
    return uses;
  });
}
