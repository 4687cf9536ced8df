import { relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { historyStamp, isWorthWatching } from '../hermes/homes.ts';
import { noteAwake } from '../jobs/waking.ts';
import type { Desk } from '../store/desk.ts';
import { listSubjects } from '../versions/subjects.ts';

const POLL_MS = 280;
/** Catches what sends no event: a network mount, a skill folder outside the home, a proposal's expiry. */
const SWEEP_MS = 30_000;
/** A sweep looks at every skill, so a home with hundreds is swept less often. */
const SWEEP_MS_PER_SUBJECT = 120;
/** An editor's save or a Hermes write is several events in a row. */
const SETTLE_MS = 80;

/** Hermes's history alone, or anything. */
export type HomeChange = 'history' | 'any';

/** A damaged database is for indexing to report; the watch must go on. */
export function subjectCount(desk: Desk): number {
  try {
    return listSubjects(desk).length;
  } catch {
    return 0;
  }
}

/** Calls `onChange` when the home, or what the operator decided about it, may have changed. It runs until its thread ends. */
export function watchHome(desk: Desk, onChange: (what: HomeChange) => void): void {
  const onAny = (): void => onChange('any');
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
      settling = setTimeout(onAny, SETTLE_MS);
    })
    // Something may have changed before the watches were in place.
    .on('ready', onAny)
    // Out of watches, or a link loop: the sweep still covers it.
    .on('error', () => {});

  // SQLite's files are polled: writes to a WAL send no reliable events, and two stats cost next to nothing.
  const decisions = desk.store.sql<number>('PRAGMA main.data_version').pluck();
  const stamps = () => ({ history: historyStamp(home), desk: decisions.get() });
  let seen = stamps();
  setInterval(() => {
    noteAwake(desk);
    const next = stamps();
    if (next.desk !== seen.desk) onAny();
    else if (next.history !== seen.history) onChange('history');
    seen = next;
  }, POLL_MS);
  const sweep = (): void => {
    setTimeout(sweep, Math.max(SWEEP_MS, subjectCount(desk) * SWEEP_MS_PER_SUBJECT));
    onAny();
  };
  setTimeout(sweep, SWEEP_MS);
}
