import { isShellCall } from '../../../shared/hermes/tools.ts';
import { exitCodeOf, outputOf, printedBy } from '../../hermes/tool-output.ts';
import { invocationsOf } from '../../steps/invocations.ts';
import { stepLabel } from '../command.ts';
import { roleOf } from '../../steps/role.ts';
import { stepFailure } from '../step-failure.ts';
import type { Signal, SignalContext } from './signal.ts';

const USUAL_STEPS = 3;
/** About two lines. */
const USUAL_OUTPUT = 120;

const DOUBTS: Signal[] = [
  {
    code: 'empty_result',
    label: 'The last look came back empty',
    weight: -0.5,
    find: ({ work }) => {
      const step = work.at(-1);
      const empty = step?.result && /^(|\[\]|\{\}|null|0)$/.test(outputOf(step.tool, step.result));
      return empty && roleOf(step) === 'looks'
        ? { detail: `${stepLabel(step)} came back empty.`, step }
        : null;
    },
  },
  {
    code: 'long_output',
    label: 'The last command left much to interpret',
    weight: -0.4,
    find: ({ work }) => {
      const step = work.at(-1);
      const size = step?.result && isShellCall(step) ? printedBy(step.result).length : 0;
      if (size <= USUAL_OUTPUT) return null;
      return {
        detail: 'The last command printed a lot, which left the answer to be picked out.',
        strength: 1 - USUAL_OUTPUT / size,
      };
    },
  },
  {
    code: 'chained_commands',
    label: 'One exit code stood for a chain of commands',
    weight: -0.2,
    find: ({ work }) => {
      const step = work.at(-1);
      const length = step && exitCodeOf(step.result) === 0 ? invocationsOf(step).length : 0;
      if (length < 3) return null;
      return {
        detail: `The last exit code speaks for only one of ${length} commands.`,
        strength: 1 - 2 / length,
      };
    },
  },
  {
    code: 'many_steps',
    label: 'It took many steps',
    weight: -0.4,
    find: ({ work }) =>
      work.length > USUAL_STEPS
        ? { detail: `It took ${work.length} steps.`, strength: 1 - USUAL_STEPS / work.length }
        : null,
  },
];

const hadHarmlessError = ({ work, errors }: SignalContext): boolean =>
  work.some(stepFailure) && !errors.standing.some(({ step }) => roleOf(step) === 'acts');

/** They rank one clean run below another. Added to an error that did no harm, they would cost it its success. */
export const doubtSignals = DOUBTS.map(
  (signal): Signal => ({
    ...signal,
    find: (context) => (hadHarmlessError(context) ? null : signal.find(context)),
  }),
);
