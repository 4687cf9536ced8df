import { type Actor, requireOperator } from '../../shared/actor.ts';
import type { Forgetting, Forgot } from '../../shared/contract/episodes.ts';
import { describeProblem, Refusal } from '../../shared/reason.ts';
import { episodesToForget, forgetEpisodes } from '../episodes/forget.ts';
import { isAnyRunning } from '../evaluation/tasks.ts';
import { everHadCaseFrom, forgetCases, suitesFrom, suitesKept } from '../evaluation/suites/forgotten.ts';
import { forgetRuns, runsToForget } from '../jobs/records/forget-runs.ts';
import { eraseProposals, isOperatorsOwn, proposalsFrom } from '../review/forgotten.ts';
import type { Item } from '../review/items.ts';
import { forgetUnsaved } from '../routing/forgotten.ts';
import { renewBackups } from '../store/backups.ts';
import type { Desk } from '../store/desk.ts';
import { PARTS } from '../store/migrate.ts';

function outlook(desk: Desk, which: Forgetting, ids: Set<string>, proposals: Item[]): Forgot {
  const own = proposals.filter((item) => isOperatorsOwn(desk, item));
  return {
    episodes: ids.size,
    runs: runsToForget(desk, which).length,
    proposals: proposals.length - own.length,
    test_cases: suitesFrom(desk, ids).flatMap(({ cases }) => cases).length,
    kept: [
      ...own.map(
        ({ kind, subject, state }) =>
          `the ${kind} ${subject}, which you ${state === 'approved' ? 'approved' : 'edited'}`,
      ),
      ...suitesKept(desk, ids),
    ],
  };
}

export function wouldForget(desk: Desk, which: Forgetting): Forgot {
  const ids = new Set(episodesToForget(desk, which));
  return outlook(desk, which, ids, proposalsFrom(desk, ids));
}

/** Erases episodes and, layer by layer, what quotes them. */
export async function forget(
  desk: Desk,
  actor: Actor,
  which: Forgetting,
  refresh: () => Promise<void>,
): Promise<Forgot> {
  requireOperator(actor, 'forget episodes');
  // What has not been read yet could not be forgotten, and would turn up later.
  await refresh();
  const ids = new Set(episodesToForget(desk, which));
  // Found now, because the next refresh takes the episodes out of their evidence.
  const proposals = proposalsFrom(desk, ids);
  const before = outlook(desk, which, ids, proposals);
  // An evaluation holds the suite as it was when it began.
  if (isAnyRunning(desk) && (before.test_cases > 0 || everHadCaseFrom(desk, ids)))
    throw new Refusal(
      'busy',
      'A test case quotes these episodes, or once did, and the evaluation that is running could store it again. Nothing was forgotten: wait for it, or cancel it.',
    );
  const requests = forgetUnsaved(desk, which);
  const runs = runsToForget(desk, which);
  if (ids.size + requests + runs.length === 0) return before;
  forgetRuns(desk, actor, runs, 'Job runs that had no episode');
  const suites = forgetCases(desk, actor, ids);
  const episodes = forgetEpisodes(desk, actor, which);
  await refresh();
  eraseProposals(
    desk,
    actor,
    proposals.map(({ id }) => id),
  );
  await refresh();
  for (const { schema } of Object.values(PARTS)) desk.store.db.pragma(`${schema}.wal_checkpoint(TRUNCATE)`);
  const backups = (await renewBackups(desk)).map((problem) => `the backups (${describeProblem(problem)})`);
  const test_cases = before.test_cases - suitesFrom(desk, ids).flatMap(({ cases }) => cases).length;
  return { ...before, episodes, test_cases, kept: [...before.kept, ...suites, ...backups] };
}
