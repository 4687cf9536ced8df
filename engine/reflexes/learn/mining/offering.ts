import type { NotOffered } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { isKind } from '../../../../shared/hermes/tools.ts';
import type { OutcomeKind } from '../../../../shared/outcome.ts';
import type { Reason } from '../../../../shared/reason.ts';
import { type Fired, isEvidence } from '../../verify/backtest/replay.ts';
import { commonest } from '../compiling/counting.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';

/** A routine is offered while this share of its last runs succeed. */
const SUCCESS_RATE = 0.7;
const LAST_RUNS = 20;

export function failsTooOften(runs: { outcome: OutcomeKind }[]): Reason | null {
  const judged = runs.filter(({ outcome }) => outcome !== 'unknown').slice(-LAST_RUNS);
  const successes = judged.filter(({ outcome }) => outcome === 'success').length;
  return successes < judged.length * SUCCESS_RATE
    ? failsOften(judged.length - successes, judged.length)
    : null;
}

/** Why a draft is not worth the operator's time, given every episode on which it would fire; null if it is. */
export function whyNotOffer(fired: Fired[]): Reason | null {
  const evidence = fired.filter(isEvidence);
  const failing = failsTooOften(fired);
  if (failing) return failing;
  if (evidence.length < FEWEST_EPISODES)
    return {
      code: 'no_request',
      detail:
        'The steps repeat, but fewer than three of the requests are within what a reflex could safely take.',
    };
  if (evidence.every(({ comparison }) => comparison.callsSaved === 0))
    return { code: 'saves_nothing', detail: 'A reflex would save no model call here.' };
  return null;
}

function failsOften(failures: number, of: number): Reason {
  return {
    code: 'fails_often',
    detail: `It failed ${failures} of the last ${of} times. Fix the skill first: a reflex would repeat the fault.`,
  };
}

export function notOffered(episodes: Episode[], reason: Reason): NotOffered {
  const skill = commonest(episodes.flatMap(({ skills }) => skills.map(({ name }) => name)));
  return {
    request: commonest(episodes.map(({ request }) => request).reverse())?.item.slice(0, 200) ?? '',
    skill: skill && skill.count * 2 >= episodes.length ? skill.item : null,
    count: episodes.length,
    episodes: episodes.map(({ id }) => id),
    reason,
  };
}

/** Why episodes with one and the same request formed no pattern. */
export function whyNoPattern(runs: { episode: Episode; outcome: string }[]): Reason {
  const count = (test: (run: (typeof runs)[number]) => boolean) => runs.filter(test).length;
  const failures = count(({ outcome }) => outcome === 'failure');
  if (failures > runs.length * (1 - SUCCESS_RATE)) return failsOften(failures, runs.length);
  if (count(({ episode }) => episode.steps.every((step) => isKind(step, 'view_skill'))) * 2 > runs.length)
    return {
      code: 'no_steps',
      detail: 'The model answers this without any tool, so there are no steps to repeat.',
    };
  if (count(({ episode }) => episode.steps.some(({ exact }) => !exact)) * 2 > runs.length)
    return {
      code: 'masked',
      detail: 'Its steps hold a secret, or were cut short. Move the secret into the environment or a script.',
    };
  if (count(({ outcome }) => outcome === 'success') < FEWEST_EPISODES)
    return { code: 'too_few', detail: `Fewer than ${FEWEST_EPISODES} of these are known to have succeeded.` };
  return {
    code: 'varies',
    detail: 'The model takes different steps each time, or makes up their arguments.',
  };
}
