import { relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { historyStamp, isWorthWatching } from '../hermes/homes.ts';
import type { Desk } from '../store/desk.ts';

const POLL_MS = 150;
/** Catches what sends no event: a network mount, a skill folder outside the home, a proposal's expiry. */
const SWEEP_MS = 30_000;
/** An editor's save or a Hermes write is several events in a row. */
const SETTLE_MS = 80;

/** Calls `onChange` when the home, or what the operator decided about it, may have changed. It runs until its thread ends. */
export function watchHome(desk: Desk, onChange: () => void): void {
  const home = desk.home.path;
  let settling: NodeJS.Timeout | undefined;
  watch(home, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    depth: 6,
    ignored: (path) => {
      const inside = relative(home, path);
      return inside !== '' && !inside.startsWith('..') && !isWorthWatching(inside.split(sep));
    },
  })
    .on('all', () => {
      clearTimeout(settling);
      settling = setTimeout(onChange, SETTLE_MS);
    })
    // Something may have changed before the watches were in place.
    .on('ready', onChange)
    // Out of watches, or a link loop: the sweep still covers it.
    .on('error', () => {});

  // SQLite's files are polled: writes to a WAL send no reliable events, and two stats cost next to nothing.
  const stamp = (): string =>
    `${historyStamp(home)}|${desk.store.sql<number>('PRAGMA main.data_version').pluck().get()}`;
  let seen = stamp();
  setInterval(() => {
    const next = stamp();
    if (next !== seen) onChange();
    seen = next;
  }, POLL_MS);
  setInterval(onChange, SWEEP_MS);
}
