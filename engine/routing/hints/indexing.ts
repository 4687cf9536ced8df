import type { Speaker } from '../../../shared/bridge.ts';
import { peopleOf } from '../../episodes/people.ts';
import { backlogOf, follow } from '../../store/cursors.ts';
import type { Desk } from '../../store/desk.ts';
import type { Pass, PassResult } from '../../store/pass.ts';
import { followersOfJudged } from '../revisions.ts';
import { addSolution, removeSolution, type Solution } from './solutions.ts';

/** With more changes than this waiting, no report waits for them. */
const SHORT_BACKLOG = 3000;

type Changed = Omit<Solution, 'person'> &
  Omit<Speaker, 'shared_chat'> & { shared_chat: number; solved: number };

const solutions = followersOfJudged<Changed>({
  name: 'hints',
  columns: `e.id AS episode_id, e.session_id, e.at, substr(e.request, 1, 4000) AS request, e.platform, e.sender, e.shared_chat,
    o.outcome = 'success' AND e.tool_calls > 0 AND NOT e.by_reflex AND NOT e.undone AS solved`,
  where: { outcomes: '1', episodes: 'e.sender IS NOT NULL' },
  take(desk, rows) {
    const personOf = peopleOf(desk);
    for (const row of rows) {
      const person = personOf({ ...row, shared_chat: row.shared_chat === 1 });
      removeSolution(desk, row.episode_id);
      if (row.solved && person !== null) addSolution(desk, { ...row, person });
    }
  },
});

/** Brings the index that hints are drawn from up to date. */
export function indexForHints(desk: Desk, pass: Pass): PassResult {
  return follow(desk, pass, solutions);
}

/** The same, unless so much waits that it is left to the background. */
export function indexLatestForHints(desk: Desk, pass: Pass): PassResult {
  return solutions.every((each) => backlogOf(desk, each) <= SHORT_BACKLOG) ? indexForHints(desk, pass) : {};
}
