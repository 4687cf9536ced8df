import type { Speaker } from '../../../shared/bridge.ts';
import { peopleOf } from '../../episodes/people.ts';
import type { Desk } from '../../store/desk.ts';
import type { Pass, PassResult } from '../../store/pass.ts';
import { backlogOf, type Follower, follow } from '../revisions.ts';
import { addSolution, removeSolution, type Solution } from './solutions.ts';

/** With more changes than this waiting, no report waits for them. */
const SHORT_BACKLOG = 3000;

type Changed = Omit<Solution, 'person'> &
  Omit<Speaker, 'shared_chat'> & { shared_chat: number; solved: number };

const solutions: Follower<Changed> = {
  name: 'hints',
  columns: `e.id AS episode_id, e.session_id, e.at, substr(e.request, 1, 4000) AS request, e.platform, e.sender, e.shared_chat,
    o.outcome = 'success' AND e.tool_calls > 0 AND NOT e.by_reflex AND NOT e.undone AS solved`,
  where: { outcomes: '1', episodes: 'e.sender IS NOT NULL' },
  take(desk, rows, done) {
    const personOf = peopleOf(desk);
    desk.store.transaction('derived', () => {
      for (const row of rows) {
        const person = personOf({ ...row, shared_chat: row.shared_chat === 1 });
        removeSolution(desk, row.episode_id);
        if (row.solved && person !== null) addSolution(desk, { ...row, person });
      }
      done();
    });
  },
};

/** Brings the index that hints are drawn from up to date. */
export function indexForHints(desk: Desk, pass: Pass): PassResult {
  return follow(desk, pass, solutions);
}

/** The same, unless so much waits that it is left to the background. */
export function indexLatestForHints(desk: Desk, pass: Pass): PassResult {
  return backlogOf(desk, solutions) <= SHORT_BACKLOG ? indexForHints(desk, pass) : {};
}
