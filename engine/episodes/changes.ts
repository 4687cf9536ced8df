import { z } from 'zod';
import { aroundDamage } from '../hermes/state-damage.ts';
import { readStateDb, stateDbStamp } from '../hermes/state-db.ts';
import type { Activity, SessionRow, StateReader } from '../hermes/state-reader.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass } from '../store/pass.ts';
import { shortHash } from '../text/short-hash.ts';
import { queueSessions } from './queue.ts';

/** Hermes also changes sessions without adding a row (undo, token counts, the end), nearly always recent ones. */
const RECENT_SESSIONS = 24;
/** With more new rows than this, comparing sessions is quicker than reading the rows. */
const MOST_NEW_ROWS = 5000;
const NEWEST_ROWS = 300;
const SWEEP_PAGE = 1000;
/** A home with no more sessions than this is swept after every change. */
const SMALL_HOME = 1000;
const SWEEP_EVERY_MS = 10 * 60_000;
/** A sweep looks at every session, so a larger home waits longer for the next. */
const WAIT_MS_PER_SESSION = 100;

const Place = z.object({
  /** The last row seen, and what it was. */
  message_id: z.number().default(0),
  message_mark: z.string().default(''),
  /** The files as they were when the last sweep began. */
  swept_stamp: z.string().default(''),
  swept_at: z.number().default(0),
  /** A sweep in progress: the last session compared, and whether reports wait for it. */
  sweep: z.object({ after: z.string(), urgent: z.boolean() }).nullable().default(null),
});
type Place = z.infer<typeof Place>;

function readPlace({ store }: Desk): Place {
  return Place.parse(
    JSON.parse(store.sql<string>("SELECT value FROM reading WHERE name = 'place'").pluck().get() ?? '{}'),
  );
}

function writePlace(desk: Desk, change: Partial<Place>): void {
  const before = readPlace(desk);
  const value = JSON.stringify({ ...before, ...change });
  if (value !== JSON.stringify(before))
    desk.store.sql("INSERT OR REPLACE INTO reading VALUES ('place', ?)").run(value);
}

/** Differs from an earlier mark when the session must be read again. */
export function sessionMark(state: StateReader, session: SessionRow): string {
  return shortHash(`${state.rowsMark(session.id)} ${Object.values(session).join()}`);
}

function hasChanged(state: StateReader, id: string, mark: string | undefined): boolean {
  if (mark === undefined) return true;
  const differs = (): boolean => {
    const session = state.session(id);
    return (session ? sessionMark(state, session) : '') !== mark;
  };
  // One that cannot be compared is queued, and reading it reports the damage.
  return aroundDamage(differs, () => true);
}

function beginSweep(desk: Desk, stamp: string, urgent: boolean): void {
  writePlace(desk, { sweep: { after: '', urgent }, swept_stamp: stamp, swept_at: desk.now().getTime() });
}

/** Queues the sessions that have just changed, at a cost that does not depend on the size of the home. */
export function noticeChanges(desk: Desk): void {
  const { store, home } = desk;
  const place = readPlace(desk);
  const recent = store
    .sql<Activity & { mark: string }>(
      'SELECT id AS session_id, last_at, mark FROM read_sessions ORDER BY last_at DESC LIMIT ?',
    )
    .all(RECENT_SESSIONS);
  const found = readStateDb(home.path, (state) => {
    const last = state.lastMessageId();
    const replaced =
      last < place.message_id ||
      (state.messageMark(place.message_id) ?? place.message_mark) !== place.message_mark;
    const lost = replaced || place.swept_stamp === '' || last - place.message_id > MOST_NEW_ROWS;
    const sessions = [
      ...recent.filter(({ session_id, mark }) => hasChanged(state, session_id, mark)),
      ...state.sessionsWithRows(lost ? last - NEWEST_ROWS : place.message_id, last),
    ];
    return { sessions, lost, place: { message_id: last, message_mark: state.messageMark(last) ?? '' } };
  });
  const stamp = stateDbStamp(home.path);
  const otherFile = stamp.split(':', 1)[0] !== place.swept_stamp.split(':', 1)[0];
  const small = !store.sql('SELECT 1 FROM read_sessions LIMIT 1 OFFSET ?').get(SMALL_HOME);
  store.transaction('history', () => {
    queueSessions(desk, found.sessions);
    writePlace(desk, found.place);
    if (found.lost || otherFile || (small && !place.sweep && stamp !== place.swept_stamp))
      beginSweep(desk, stamp, true);
  });
}

/** Compares one page of Hermes's sessions with ours: what differs, or is on one side only, is queued. */
function sweepPage(desk: Desk, { after, urgent }: NonNullable<Place['sweep']>): void {
  const { store } = desk;
  const { differing, through } = readStateDb(desk.home.path, (state) => {
    const page = state.sessionsAfter(after, SWEEP_PAGE);
    const through = page.length < SWEEP_PAGE ? undefined : page.at(-1)?.session_id;
    const ours = store
      .sql<{ id: string; mark: string }>('SELECT id, mark FROM read_sessions WHERE id > ? AND id <= ?')
      .all(after, through ?? '\u{10FFFF}');
    const marks = new Map(ours.map(({ id, mark }) => [id, mark]));
    const theirs = new Set(page.map((session) => session.session_id));
    const gone = ours.filter(({ id, mark }) => mark !== '' && !theirs.has(id));
    const differing = [
      ...page.filter(({ session_id }) => hasChanged(state, session_id, marks.get(session_id))),
      ...gone.map(({ id }) => ({ session_id: id, last_at: 0 })),
    ];
    return { differing, through };
  });
  store.transaction('history', () => {
    queueSessions(desk, differing);
    writePlace(desk, { sweep: through === undefined ? null : { after: through, urgent } });
  });
}

/** Goes on with a sweep that is under way, and says whether any of it is left. */
export function continueSweep(desk: Desk, pass: Pass, only?: 'urgent'): boolean {
  for (;;) {
    const { sweep } = readPlace(desk);
    if (!sweep || (only && !sweep.urgent)) return false;
    sweepPage(desk, sweep);
    if (pass.shouldYield()) return true;
  }
}

/** Now and then a large home is compared whole, for what was pruned or edited in old sessions. */
export function beginSweepIfDue(desk: Desk): void {
  const { sweep, swept_at, swept_stamp } = readPlace(desk);
  const waited = Math.abs(desk.now().getTime() - swept_at);
  if (sweep || swept_stamp === '' || waited < SWEEP_EVERY_MS) return;
  const earned = Math.floor(waited / WAIT_MS_PER_SESSION);
  if (desk.store.sql('SELECT 1 FROM read_sessions LIMIT 1 OFFSET ?').get(earned)) return;
  const stamp = stateDbStamp(desk.home.path);
  if (stamp !== swept_stamp) beginSweep(desk, stamp, false);
}
