import { type Problem, Refusal } from '../../shared/reason.ts';
import { readStateDb, stateDbPath } from '../hermes/state-db.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { beginSweepIfDue, continueSweep, noticeChanges } from './changes.ts';
import { ABANDONED_SECONDS } from './drafts.ts';
import { getEpisodes, latestRevision } from './episodes.ts';
import { isPutOff, nextUnread, oldestPutOff, queueProgress, unreadable } from './queue.ts';
import { saveEpisodes, savePacked } from './save.ts';
import { absorbReading, type Handling, type Reading, readSession } from './sessions.ts';

/** Each commit writes the pages of several indexes anew, so a thread that nobody waits for makes fewer. */
const BATCH_SESSIONS = { alone: 120, beside: 600 };
/** So many of a batch are read newest first. On a slow disk they would otherwise wait for the whole queue. */
const NEWEST_FIRST = 10;
/** Two threads that read the queue never meet, and one can take in what was read while the other finishes. */
const LEFT_AT_THE_HEAD = 2000;
/** How long one view of `state.db` is held. */
const VIEW_MS = 200;

/** Sees the episodes of new sessions as they are read, which spares a later stage from unpacking them. */
export interface Onlooker extends Handling {
  /** Has the notes, by revision, once their episodes are stored. */
  onSaved(notes: Map<number, string>): void;
}

function readInOneView(desk: Desk, ids: string[], handling?: Handling): Reading[] {
  return readStateDb(desk.home.path, (state) => {
    const deadline = performance.now() + VIEW_MS;
    const done: Reading[] = [];
    desk.store.reading(() => {
      for (const id of ids) {
        done.push(readSession(desk, state, id, handling));
        if (performance.now() > deadline) break;
      }
    });
    return done;
  });
}

function readBatch(desk: Desk, ids: string[], pass: Pass, onlooker?: Onlooker): Reading[] {
  // Disks read ahead and not behind. But a batch may be cut short, and must still have the newest sessions.
  const ahead = latestRevision(desk) === 0 ? ids.length : NEWEST_FIRST;
  const inOrder = [...ids.slice(0, ahead), ...ids.slice(ahead).reverse()];
  const readings: Reading[] = [];
  onlooker?.room.clear();
  do readings.push(...readInOneView(desk, inOrder.slice(readings.length), onlooker));
  while (readings.length < ids.length && !pass.shouldYield());
  return readings;
}

/** `stands` is asked of each session under the lock. */
function saveBatch(
  desk: Desk,
  readings: Reading[],
  onlooker?: Onlooker,
  stands = (_id: string) => true,
): void {
  const notes = desk.store.transaction('history', () => {
    const episodes = readings.flatMap((reading) => (stands(reading.id) ? absorbReading(desk, reading) : []));
    const first = savePacked(
      desk,
      episodes.map(({ packed }) => packed),
    );
    return new Map(episodes.flatMap(({ note }, n) => (note === undefined ? [] : [[first + n, note]])));
  });
  onlooker?.onSaved(notes);
}

/** Reads queued sessions, in the queue's order and at least one batch, and says whether any are left. */
function readQueued(desk: Desk, pass: Pass, onlooker?: Onlooker): boolean {
  const next = () => nextUnread(desk, BATCH_SESSIONS[onlooker ? 'beside' : 'alone']);
  let ids = next();
  while (ids.length > 0) {
    saveBatch(desk, readBatch(desk, ids, pass, onlooker), onlooker);
    ids = next();
    if (ids.length > 0 && pass.shouldYield()) {
      const { done, total } = queueProgress(desk);
      pass.progress(done, total);
      return true;
    }
  }
  return false;
}

/** Reads a batch of old cron runs from the far end of the queue, while another thread reads from its head. Says whether there was one. */
export function readFromTheEnd(desk: Desk, pass: Pass, onlooker: Onlooker): boolean {
  const ids = oldestPutOff(desk, BATCH_SESSIONS.beside, LEFT_AT_THE_HEAD);
  if (ids.length === 0) return false;
  try {
    // One that changed meanwhile has moved to the head of the queue, and this reading of it may be stale.
    saveBatch(desk, readBatch(desk, ids, pass, onlooker), onlooker, (id) => isPutOff(desk, id));
    return true;
  } catch (error) {
    // `readHistory` reports what is wrong with the file.
    if (error instanceof Refusal) return false;
    throw error;
  }
}

function settleAbandoned(desk: Desk): void {
  const ids = desk.store
    .sql<string>(
      `SELECT e.id FROM episode_rows e CROSS JOIN read_sessions s ON s.id = e.session_id
       WHERE e.ending = 'running' AND s.last_at <= ?`,
    )
    .pluck()
    .all(desk.now().getTime() / 1000 - ABANDONED_SECONDS);
  saveEpisodes(
    desk,
    getEpisodes(desk, ids).map((episode) => ({ ...episode, ending: 'no_reply' })),
  );
}

function unreadableProblems(desk: Desk): Problem[] {
  const file = stateDbPath(desk.home.path);
  return unreadable(desk).map(({ failure, count, example }) => ({
    file,
    message: `${count === 1 ? `Session ${example}` : `${count} sessions (${example} among them)`} of ${file} cannot be read: ${failure}. The others are unaffected.`,
  }));
}

/** Brings the desk's episodes up to date with Hermes's database. */
export function readHistory(desk: Desk, pass: Pass, onlooker?: Onlooker): PassResult {
  const problems: Problem[] = [];
  let damaged = false;
  const attempt = (work: () => boolean | void): boolean => {
    // Only after damage is there anything to gain by trying the next step.
    if (problems.length > 0 && !damaged) return false;
    try {
      return work() ?? false;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      damaged = error.code === 'state_db_damaged';
      problems[0] = { file: stateDbPath(desk.home.path), message: error.message };
      return false;
    }
  };
  attempt(() => noticeChanges(desk));
  const sweeping = attempt(() => continueSweep(desk, pass, 'urgent'));
  const reading = attempt(() => readQueued(desk, pass, onlooker));
  settleAbandoned(desk);
  return { more: sweeping || reading, problems: [...problems, ...unreadableProblems(desk)] };
}

/** The slow comparison of every session. What is wrong with the file, `readHistory` reports. */
export function sweepHistory(desk: Desk, pass: Pass): PassResult {
  try {
    beginSweepIfDue(desk);
    return { more: continueSweep(desk, pass) || readQueued(desk, pass) };
  } catch (error) {
    if (error instanceof Refusal || (error as NodeJS.ErrnoException).code === 'ENOENT') return {};
    throw error;
  }
}
