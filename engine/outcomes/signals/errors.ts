import { stepLabel } from '../command.ts';
import type { FailedStep } from '../step-errors.ts';
import { isHarmlessExit } from '../step-failure.ts';
import { roleOf } from '../../steps/role.ts';
import type { SignalContext, Signal } from './signal.ts';

function told({ step, failure }: FailedStep): string {
  if (failure.kind === 'timeout') return `${stepLabel(step)} timed out`;
  const how = failure.kind === 'hidden' ? 'exited with 0 but printed' : 'failed with';
  return `${stepLabel(step)} ${how} “${failure.message}”`;
}

/** The error that matters most: one in the job itself before one in looking around afterwards. */
function worstStanding({ errors, work }: SignalContext): (FailedStep & { strength: number }) | undefined {
  const inTheJob = errors.standing.find(({ step }) => roleOf(step) === 'acts');
  if (inTheJob) return { ...inTheJob, strength: 1 };
  const last = errors.standing.at(-1);
  if (!last) return undefined;
  const jobWasDone = errors.bypassed.length === 0 && work.some((step) => roleOf(step) === 'acts');
  return { ...last, strength: jobWasDone ? 0.45 : 1 };
}

function standing(context: SignalContext, hidden: boolean): ReturnType<Signal['find']> {
  const error = worstStanding(context);
  if (!error || (error.failure.kind === 'hidden') !== hidden) return null;
  return { detail: `${told(error)}, and nothing put it right.`, step: error.step, strength: error.strength };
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
    find: ({
      errors: {
        bypassed: [error],
      },
    }) =>
      error
        ? { detail: `${told(error)}; the agent went on with ${stepLabel(error.by)}.`, step: error.step }
        : null,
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
    code: 'harmless_exit',
    label: 'A non-zero exit was only an answer',
    weight: 0,
    find: ({ work }) => {
      const step = work.find(isHarmlessExit);
      if (!step) return null;
      const exit = String(step.result?.fields?.exit_code);
      return { detail: `${stepLabel(step)} exited with ${exit}, which is its way of answering.`, step };
    },
  },
];
