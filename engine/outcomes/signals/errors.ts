import { exitCodeOf } from '../../hermes/tool-output.ts';
import { stepLabel } from '../command.ts';
import { isAskedFor } from '../asked.ts';
import { delivers, type FailedStep, gaveSomething } from '../step-errors.ts';
import { isHarmlessExit, stepFailure } from '../step-failure.ts';
import { plainlyChanges } from '../../steps/effects.ts';
import { roleOf } from '../../steps/role.ts';
import type { SignalContext, Signal } from './signal.ts';

function told({ step, failure }: FailedStep): string {
  if (failure.kind === 'timeout') return `${stepLabel(step)} timed out`;
  const how = failure.kind === 'hidden' ? 'exited with 0 but printed' : 'failed with';
  return `${stepLabel(step)} ${how} “${failure.message}”`;
}

/** The error that matters most: one in the job itself before one in looking around afterwards. */
function worstStanding(context: SignalContext): (FailedStep & { strength: number }) | undefined {
  const { episode, errors, work } = context;
  const inTheJob = errors.standing.find(
    ({ step }) => roleOf(step) === 'acts' || isAskedFor(step, episode.request),
  );
  if (inTheJob) return { ...inTheJob, strength: 1 };
  const last = errors.standing.at(-1);
  if (!last) return undefined;
  const good = work.filter((step) => !stepFailure(step));
  const hasResult = good.some((step) => roleOf(step) === 'acts' || gaveSomething(step));
  return { ...last, strength: hasResult && errors.bypassed.length === 0 ? 0.2 : 1 };
}

function standing(context: SignalContext, hidden: boolean): ReturnType<Signal['find']> {
  const error = worstStanding(context);
  if (!error || (error.failure.kind === 'hidden') !== hidden) return null;
  const end = delivers(error.step) ? 'so it was never delivered' : 'and nothing put it right';
  return { detail: `${told(error)}, ${end}.`, step: error.step, strength: error.strength };
}

export const errorSignals: Signal[] = [
  {
    code: 'error_standing',
    label: 'An error was not resolved',
    weight: -4,
    find: (context) => standing(context, false),
  },
  {
    code: 'hidden_error',
    label: 'A command failed behind exit 0',
    weight: -3.4,
    find: (context) => standing(context, true),
  },
  {
    code: 'error_bypassed',
    label: 'The agent went on past an error',
    weight: -1.2,
    find: ({ episode, errors: { bypassed } }) => {
      // Most often the other work was another way there. Less so if the step made a change, or was asked for.
      const needed = bypassed.find(({ step }) => plainlyChanges(step) || isAskedFor(step, episode.request));
      const error = needed ?? bypassed[0];
      if (!error) return null;
      const detail = `${told(error)}; the agent went on with ${stepLabel(error.by)}.`;
      return { detail, step: error.step, strength: needed || bypassed.length > 1 ? 1 : 0.4 };
    },
  },
  {
    code: 'error_recovered',
    label: 'An error was recovered from',
    weight: -0.6,
    find: ({ errors: { recovered } }) => {
      const [error] = recovered;
      if (!error) return null;
      const detail = `${told(error)}; ${stepLabel(error.by)} then worked.`;
      return { detail, step: error.step, strength: Math.min(1, 0.25 + 0.25 * recovered.length) };
    },
  },
  {
    code: 'error_incidental',
    label: 'A step failed that the work did not need',
    weight: -0.2,
    find: ({ errors: { incidental } }) => {
      const [error] = incidental;
      return error
        ? { detail: `${told(error)}, after what was asked for had worked.`, step: error.step }
        : null;
    },
  },
  {
    code: 'harmless_exit',
    label: 'A non-zero exit was only an answer',
    weight: 0,
    find: ({ work }) => {
      const step = work.find(isHarmlessExit);
      if (!step) return null;
      const exit = String(exitCodeOf(step.result));
      return { detail: `${stepLabel(step)} exited with ${exit}, which is its way of answering.`, step };
    },
  },
];
