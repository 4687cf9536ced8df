import { type Problem, Refusal } from '../../shared/reason.ts';
import { REPAIR_ADVICE } from '../hermes/state-damage.ts';
import { readStateDb, stateDbPath } from '../hermes/state-db.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { beginSweepIfDue, continueSweep, noticeChanges } from './changes.ts';
import { ABANDONED_SECONDS } from './drafts.ts';
import { getEpisodes } from './episodes.ts';
import { nextUnread, queueProgress, unreadable } from './queue.ts';
import { saveEpisodes } from './save.ts';
import { storeSessionRead, type SessionRead, readSession } from './sessions.ts';

const BATCH_SESSIONS = 300;
/** How long one view of `state.db` is held. */
const VIEW_MS = 200;

/** Reads as many of these sessions as one view has time for, and saves them in one transaction. */
function readBatch(desk: Desk, ids: string[]): void {
  const readings = readStateDb(desk.home.path, (state) => {
    const deadline = performance.now() + VIEW_MS;
    const done: SessionRead[] = [];
    desk.store.reading(() => {
      for (const id of ids) {
        done.push(readSession(desk, state, id));
        if (performance.now() > deadline) break;
      }
    });
    return done;
  });
  desk.store.transaction('history', () =>
    saveEpisodes(
      desk,
      readings.flatMap((reading) => storeSessionRead(desk, reading)),
    ),
  );
}

/** Reads queued sessions, at least one batch, and says whether any are left. */
function readQueued(desk: Desk, pass: Pass): boolean {
  let ids = nextUnread(desk, BATCH_SESSIONS);
  while (ids.length > 0) {
    readBatch(desk, ids);
    ids = nextUnread(desk, BATCH_SESSIONS);
    if (ids.length > 0 && pass.shouldYield()) {
      const { done, total } = queueProgress(desk);
      pass.progress(done, total);
      return true;
    }
  }
  return false;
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
    message: `${count === 1 ? `Session ${example}` : `${count} sessions (${example} among them)`} of ${file} cannot be read: ${failure}. The others are unaffected. ${REPAIR_ADVICE}`,
  }));
}

/** Brings the desk's episodes up to date with Hermes's database. */
export function readHistory(desk: Desk, pass: Pass): PassResult {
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
      const advice = damaged || error.code === 'state_db_foreign' ? ` ${REPAIR_ADVICE}` : '';
      problems[0] = { file: stateDbPath(desk.home.path), message: error.message + advice };
      return false;
    }
  };
  attempt(() => noticeChanges(desk));
  const sweeping = attempt(() => continueSweep(desk, pass, 'urgent'));
  const reading = attempt(() => readQueued(desk, pass));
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
