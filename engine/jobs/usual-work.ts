import type { Episode, Step } from '../../shared/episode.ts';
import { commandOf } from '../../shared/hermes/tools.ts';
import { countsByName } from '../confidence/statistics.ts';
import { wasDenied } from '../hermes/tool-output.ts';
import { workNamesOf } from '../outcomes/earlier-runs.ts';
import { stepFailure } from '../outcomes/step-failure.ts';
import { plainlyChanges } from '../steps/effects.ts';
import { isHousekeeping } from '../steps/role.ts';

/** How many earlier runs show what a job does, at most and at least. */
export const SAMPLED_RUNS = 20;
const FEWEST_RUNS = 5;
const USUAL_SHARE = 0.6;

const workIn = ({ steps }: Episode): Step[] => steps.filter((step) => !isHousekeeping(step));

export const callsOf = (episode: Episode): string[] => [...new Set(workIn(episode).flatMap(workNamesOf))];

/**
 * Whether all that went wrong in a run lay beside the job's work: the model did what it usually does, and slipped only
 * in looking around. `earlier` has `callsOf` the runs before it under the same prompt.
 */
export function onlyStrayed(episode: Episode, earlier: string[][]): boolean {
  if (earlier.length < FEWEST_RUNS) return false;
  const isUsual = (count: number): boolean => count >= USUAL_SHARE * earlier.length;
  const usual = countsByName(earlier.flat()).flatMap(({ name, count }) => (isUsual(count) ? name : []));
  // A job that finds a new way each time has no work to tell from the rest.
  if (usual.length === 0 && !isUsual(earlier.filter((calls) => calls.length === 0).length)) return false;
  const work = workIn(episode);
  const wrong = work.filter((step) => !step.result || stepFailure(step) || wasDenied(step.result));
  const done = new Set(work.filter((step) => !wrong.includes(step)).flatMap(workNamesOf));
  const matters = (step: Step): boolean =>
    // Where the reply is all the work, even a try at sending it is beside the point: Hermes delivers it.
    (usual.length > 0 && plainlyChanges(step)) ||
    episode.request.includes(commandOf(step) ?? step.tool) ||
    workNamesOf(step).some((name) => usual.includes(name));
  return wrong.length > 0 && !wrong.some(matters) && usual.every((name) => done.has(name));
}
