import type { Episode } from '../../shared/episode.ts';
import { getEpisode } from '../episodes/episodes.ts';
import { personOf } from '../episodes/people.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';
import type { MatchedReflex } from '../reflexes/match/matcher.ts';
import { learnValue, taughtBy, unlearnFrom } from '../reflexes/registry/learned-values.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import { compareWithEpisode } from '../reflexes/verify/backtest/agreement.ts';
import { showsTheModel, timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import type { Desk } from '../store/desk.ts';
import { approvedReflexSet, type RoutableReflex, type ReflexSet } from './select.ts';
import { outOfScope } from './scope.ts';

type Request = Pick<Episode, 'id' | 'request' | 'at'>;

/** The episode, if it shows the model succeeding by itself. */
function lessonIn(desk: Desk, id: string): Episode | undefined {
  const episode = outcomeOf(desk, id)?.outcome === 'success' ? getEpisode(desk, id) : undefined;
  return episode && showsTheModel(episode) ? episode : undefined;
}

/** The operator approved the reflex with this episode in its back-test, so a value that `seen` lacks was left out on purpose. */
function wasReviewed({ store }: Desk, reflex: Reflex, { id, at }: Episode): boolean {
  const isCase = store.sql('SELECT 1 FROM approved_backtest_cases WHERE reflex_id = ? AND episode_id = ?');
  return at < reflex.approved_at && isCase.get(reflex.id, id) !== undefined;
}

function learnIfAlike(
  desk: Desk,
  { reflex: routable, slots, unknown }: MatchedReflex<RoutableReflex>,
  episode: Episode,
): void {
  const { approved: reflex, file } = routable;
  const { platform, cwd } = episode;
  const asked = {
    person: personOf(desk, episode),
    platform,
    cwd: cwd ?? undefined,
    cron_job: null,
    skills: [],
  };
  if (!reflex || outOfScope(routable, asked)) return;
  const isListed = ({ slot }: { slot: string }) => 'seen' in (file.slots[slot] ?? {});
  if (unknown.some(isListed) && wasReviewed(desk, reflex, episode)) return;
  if (!compareWithEpisode(file, slots, episode, timeZoneOf(desk)).agreed) return;
  for (const value of unknown) learnValue(desk, reflex, value, episode);
}

function learnFrom(desk: Desk, { matcher }: ReflexSet, { id, request, at }: Request): void {
  const [taught] = taughtBy(desk, id);
  const teacher = taught && lessonIn(desk, id);
  if (taught && (!teacher || personOf(desk, teacher) !== taught.person))
    unlearnFrom(desk, id, 'the episode that taught it no longer shows that it works');

  const { unproven } = matcher.match(request, {
    now: new Date(at),
    eligible: ({ approved }) => approved?.state !== 'disabled',
  });
  const episode = unproven.length > 0 ? lessonIn(desk, id) : undefined;
  if (episode) for (const fit of unproven) learnIfAlike(desk, fit, episode);
}

/**
 * Where the model did just what an approved reflex would have done, and succeeded, the request's new values become
 * known. If that outcome is revised, they are new again.
 */
export function learnValues(desk: Desk, requests: Request[]): void {
  if (requests.length === 0) return;
  const reflexSet = approvedReflexSet(desk);
  for (const request of requests) learnFrom(desk, reflexSet, request);
}
