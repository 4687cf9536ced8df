import type { Evidence } from '../../shared/outcome.ts';
import { isProviderError } from '../hermes/provider-error.ts';
import { stepLabel } from './command.ts';
import type { SignalContext, SignalMatch } from './signals/signal.ts';
import { deniedIn } from './step-errors.ts';
import { stepWasInterrupted } from './step-failure.ts';

/** The work had failed again and again before the answer failed to come. A job's health counts unanswered runs itself. */
function wasStuck({ episode, work, errors: { standing } }: SignalContext): boolean {
  return episode.kind === 'turn' && standing.length > 1 && standing.at(-1)?.step === work.at(-1);
}

/** Why an episode says nothing about its skills, whatever else it shows. The first that applies is given. */
const EXCUSES: Record<string, (context: SignalContext) => SignalMatch | false | undefined> = {
  unknown_shape: ({ episode: { unknown_shape } }) =>
    unknown_shape !== null && {
      detail: `Hermes recorded something here that the desk does not know (${unknown_shape}), so it is not judged or mined.`,
    },
  running: ({ episode }) => episode.ending === 'running' && { detail: 'The turn has not ended yet.' },
  interrupted: ({ episode }) => {
    const step = episode.steps.find(stepWasInterrupted);
    const stopped = episode.ending === 'interrupted' || (step && episode.ending === 'no_reply');
    return stopped && { detail: 'The turn was interrupted, which is no fault of a skill.', step };
  },
  denied: ({ work }) => {
    const step = deniedIn(work);
    return step && { detail: `${stepLabel(step)} was not permitted, which is no fault of a skill.`, step };
  },
  provider_error: (context) =>
    (context.episode.ending === 'no_reply' || isProviderError(context.episode.reply ?? '')) &&
    !wasStuck(context) && {
      detail: 'The model never answered, as in a provider outage, which is no fault of a skill.',
    },
};

export function excuseFor(context: SignalContext): Evidence | null {
  for (const [code, find] of Object.entries(EXCUSES)) {
    const found = find(context);
    if (found)
      return { code, detail: found.detail, points_to: 'unknown', call_id: found.step?.call_id ?? null };
  }
  return null;
}
