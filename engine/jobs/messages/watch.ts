import { statSync } from 'node:fs';
import { join } from 'node:path';
import { JOBS_FILE } from '../../hermes/cron-jobs-file.ts';
import type { Desk } from '../../store/desk.ts';
import { lastWaking, noteAwake } from '../waking.ts';
import { messageSettings } from './settings.ts';

/** A look reads history in a process of its own, so it follows a run no more often than this. */
const AFTER_A_RUN_MS = 60_000;
/** A job becomes overdue, and a retry comes due, with no file changing. */
const ANYWAY_MS = 5 * 60_000;

/** For where no window watches the home: gives a cheap test of whether it is time to look for incidents. */
export function lookTimer(desk: Desk): () => boolean {
  let last: { at: number; stamp: number | undefined } | undefined;
  return () => {
    // The process that looks has not seen the machine sleep, so the waking is stored for it.
    noteAwake(desk);
    lastWaking(desk);
    if (!messageSettings.read(desk).on) return false;
    // Hermes writes this file as each run ends, whether or not the run reached a model.
    const stamp = statSync(join(desk.home.path, JOBS_FILE), { throwIfNoEntry: false })?.mtimeMs;
    const at = desk.now().getTime();
    if (last && Math.abs(at - last.at) < (stamp === last.stamp ? ANYWAY_MS : AFTER_A_RUN_MS)) return false;
    last = { at, stamp };
    return true;
  };
}
