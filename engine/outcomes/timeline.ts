import type { Timeline } from '../../shared/contract/outcomes.ts';
import type { Step } from '../../shared/episode.ts';
import { delegatedEpisodes, getEpisode } from '../episodes/episodes.ts';
import { exitCodeOf, outputOf, wasDenied } from '../hermes/tool-output.ts';
import type { Desk } from '../store/desk.ts';
import { excerpt } from './command.ts';
import { weigh } from './judge.ts';
import { examineStored } from './writer.ts';
import { nextTurnId, previousTurnId } from './neighbours.ts';
import { outcomeOf } from './outcomes.ts';
import { stepFailure, stepWasInterrupted } from './step-failure.ts';
import { requireEpisode } from './verdicts.ts';
import { currentWeights } from './weights.ts';

function stateOf(step: Step): Timeline['steps'][number]['state'] {
  if (!step.result) return 'no_result';
  if (wasDenied(step.result)) return 'denied';
  if (stepWasInterrupted(step)) return 'interrupted';
  return stepFailure(step) ? 'failed' : 'ok';
}

function printedBy({ tool, result }: Step): string {
  const error = result?.fields?.error;
  if (!result) return '';
  const output = outputOf(tool, result);
  if (typeof error !== 'string' || error === '') return output;
  return typeof result.fields?.output === 'string' ? `${output}\n${error}`.trim() : error;
}

/** One episode with all that its page shows. */
export function timelineOf(desk: Desk, id: string): Timeline {
  const episode = requireEpisode(desk, id);
  const examination = examineStored(desk, episode);
  const weighed = weigh(examination, currentWeights(desk));
  const turn = (other: string | undefined): Timeline['next'] => {
    const found = other === undefined ? undefined : getEpisode(desk, other);
    return found ? { id: found.id, request: excerpt(found.request, 400) } : null;
  };
  const { steps, ...rest } = episode;
  return {
    episode: rest,
    steps: steps.map((step) => {
      const { call_id, tool, args, said, duration_ms, result } = step;
      const exit_code = exitCodeOf(result);
      return {
        call_id,
        tool,
        args,
        said,
        duration_ms,
        exit_code,
        state: stateOf(step),
        output: printedBy(step),
      };
    }),
    outcome: outcomeOf(desk, id) ?? { ...weighed, evidence: examination.evidence, judged_by: 'signals' },
    signals_say: weighed.outcome,
    previous: turn(previousTurnId(desk, episode)),
    next: turn(nextTurnId(desk, episode)),
    delegated: delegatedEpisodes(desk, episode).map((each) => ({
      id: each.id,
      request: excerpt(each.request),
    })),
  };
}
