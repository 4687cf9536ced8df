import { forgottenEpisodes } from '../episodes/episodes.ts';
import { unlearnFrom } from '../reflexes/registry/learned-values.ts';
import { listReflexes } from '../reflexes/registry/reflexes.ts';
import { replaceOffers } from '../review/offers.ts';
import { type Follower, follow } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { followUp, forgetHintsFrom, forgetWords, keepBacktest } from './follow-up.ts';
import { removeSolution } from './hints/solutions.ts';
import { learnValues } from './learning.ts';
import { dismissPastSuspensions, takesRequests, suspendIfChanged, monitorReflex } from './monitor.ts';
import { offersFor } from './offers.ts';
import { followersOfJudged } from './revisions.ts';
import { closeAbandonedRuns } from './runs.ts';

const FOLLOWED = `EXISTS (SELECT 1 FROM decisions d WHERE d.session_id = e.session_id)
  OR EXISTS (SELECT 1 FROM approved_backtest_cases c WHERE c.episode_id = e.id)`;

/** The runs, shadow runs and back-test cases that rest on an episode's outcome. */
const runs = followersOfJudged<{ id: string; session_id: string }>({
  name: 'routing',
  columns: 'e.id, e.session_id',
  where: { outcomes: FOLLOWED, episodes: FOLLOWED },
  writesDesk: true,
  take(desk, rows) {
    for (const { id, session_id } of rows) followUp(desk, id, session_id);
  },
});

const BY_THE_MODEL = "e.kind = 'turn' AND NOT e.by_reflex AND EXISTS (SELECT 1 FROM reflexes)";

/** The requests that may teach an approved reflex a value, whether or not the plugin saw them. */
const values = followersOfJudged<{ id: string; request: string; at: string }>({
  name: 'values',
  columns: 'e.id, e.request, e.at',
  where: { outcomes: BY_THE_MODEL, episodes: BY_THE_MODEL },
  writesDesk: true,
  take(desk, rows) {
    learnValues(desk, rows);
  },
});

const forgotten: Follower = {
  cursor: 'routing:forgotten',
  table: 'forgotten_episodes',
  batch: 500,
  writesDesk: true,
  take(desk, revisions) {
    const page = forgottenEpisodes(desk, revisions);
    for (const episode of page) {
      forgetWords(desk, episode);
      unlearnFrom(desk, episode.id, 'the episode that taught it was forgotten');
    }
    forgetHintsFrom(
      desk,
      page.map(({ id }) => id),
    );
    desk.store.transaction('derived', () => {
      for (const { id } of page) removeSolution(desk, id);
    });
  },
};

/** Passes new, revised and forgotten outcomes to runs, shadow runs and learned values. */
export function followOutcomes(desk: Desk, pass: Pass): PassResult {
  return follow(desk, pass, [...runs, ...values, forgotten]);
}

/** Suspends what has changed or is failing, and puts to the operator what is ready. */
export function superviseReflexes(desk: Desk): void {
  closeAbandonedRuns(desk);
  for (const reflex of listReflexes(desk)) {
    keepBacktest(desk, reflex);
    if (takesRequests(reflex)) suspendIfChanged(desk, reflex);
  }
  for (const reflex of listReflexes(desk)) monitorReflex(desk, reflex);
  const reflexes = listReflexes(desk);
  dismissPastSuspensions(desk, reflexes);
  replaceOffers(
    desk,
    reflexes.flatMap((reflex) => offersFor(desk, reflex)),
  );
}
