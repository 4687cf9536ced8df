import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';

const CURSOR = 'jobs:woke';
const ASLEEP_MS = 150_000;

const watches = new WeakMap<Desk, { looked: number; woke?: number }>();

/** For a process that stays running to call at least once a minute: a longer silence means that the machine slept. */
export function noteAwake(desk: Desk): void {
  const [now, last] = [desk.now().getTime(), watches.get(desk)];
  watches.set(desk, { looked: now, woke: last && now - last.looked > ASLEEP_MS ? now : last?.woke });
}

/** When the machine last woke, as far as this or any other of the desk's processes saw. */
export function lastWaking(desk: Desk): number | null {
  if (watches.has(desk)) noteAwake(desk);
  const seen = watches.get(desk)?.woke;
  const stored = Number(readCursor(desk, CURSOR)) || null;
  if (seen === undefined || seen <= (stored ?? 0)) return stored;
  writeCursor(desk, CURSOR, String(seen));
  return seen;
}
