import type { Speaker } from '../../shared/bridge.ts';
import { episodesForgottenSince } from '../episodes/episodes.ts';
import { peopleOf } from '../episodes/people.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { replaceOffers } from '../review/offers.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { followUp, forgetHintsFrom, forgetWords, isFollowed, keepBacktest } from './follow-up.ts';
import { addSolution, removeSolution, type Solution } from './hints/solutions.ts';
import { dismissPastSuspensions, isActive, suspendIfChanged, watchOver } from './monitor.ts';
import { offersFor } from './offers.ts';
import { closeAbandonedRuns } from './runs.ts';

const PAGE = 500;

type Changed = Omit<Solution, 'person'> &
  Omit<Speaker, 'shared_chat'> & { revision: number; shared_chat: number; solved: number };

const COLUMNS = `e.id AS episode_id, e.session_id, e.at, substr(e.request, 1, 4000) AS request, e.platform, e.sender, e.shared_chat,
  o.outcome = 'success' AND e.tool_calls > 0 AND NOT e.by_reflex AND NOT e.undone AS solved`;

/** An outcome changes without its episode; and a sender's episodes change, when she says who that is, without their outcomes. */
const CHANGES = {
  'routing:outcomes': `SELECT o.revision, ${COLUMNS} FROM outcomes o JOIN episodes e ON e.id = o.episode_id
    WHERE o.revision > ? ORDER BY o.revision LIMIT ${PAGE}`,
  'routing:episodes': `SELECT e.revision, ${COLUMNS} FROM episodes e JOIN outcomes o ON e.id = o.episode_id
    WHERE e.revision > ? AND (e.sender IS NOT NULL OR EXISTS (SELECT 1 FROM decisions d WHERE d.session_id = e.session_id))
    ORDER BY e.revision LIMIT ${PAGE}`,
};

function followPage(desk: Desk, cursor: keyof typeof CHANGES): boolean {
  const page = desk.store.sql<Changed>(CHANGES[cursor]).all(Number(readCursor(desk, cursor) ?? 0));
  const last = page.at(-1);
  if (!last) return false;
  for (const { episode_id, session_id } of page)
    if (isFollowed(desk, episode_id, session_id)) followUp(desk, episode_id, session_id);
  const personOf = peopleOf(desk);
  desk.store.transaction('derived', () => {
    for (const row of page) {
      const person = personOf({ ...row, shared_chat: row.shared_chat === 1 });
      removeSolution(desk, row.episode_id);
      if (row.solved && person !== null) addSolution(desk, { ...row, person });
    }
    writeCursor(desk, cursor, String(last.revision));
  });
  return page.length === PAGE;
}

function forgetPage(desk: Desk): boolean {
  const page = episodesForgottenSince(desk, Number(readCursor(desk, 'routing:forgotten') ?? 0), PAGE);
  const last = page.at(-1);
  if (!last) return false;
  for (const episode of page) forgetWords(desk, episode);
  forgetHintsFrom(
    desk,
    page.map(({ id }) => id),
  );
  desk.store.transaction('derived', () => {
    for (const { id } of page) removeSolution(desk, id);
    writeCursor(desk, 'routing:forgotten', String(last.revision));
  });
  return page.length === PAGE;
}

/** Passes new and revised outcomes to runs, shadow runs and the index of hints. */
export function followOutcomes(desk: Desk, pass: Pass): PassResult {
  while (followPage(desk, 'routing:outcomes') || followPage(desk, 'routing:episodes') || forgetPage(desk)) {
    if (pass.shouldYield()) return { more: true };
  }
  return {};
}

/** Suspends what has changed or is failing, and puts to the operator what is ready. */
export function superviseReflexes(desk: Desk): void {
  closeAbandonedRuns(desk);
  for (const reflex of listReflexes(desk)) {
    keepBacktest(desk, reflex);
    if (isActive(reflex)) suspendIfChanged(desk, reflex);
  }
  for (const reflex of listReflexes(desk)) watchOver(desk, reflex);
  const reflexes = listReflexes(desk);
  dismissPastSuspensions(desk, reflexes);
  replaceOffers(
    desk,
    reflexes.flatMap((reflex) => offersFor(desk, reflex)),
  );
}
