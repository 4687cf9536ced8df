import type { Step } from '../../../shared/episode.ts';
import { isShellCall } from '../../../shared/hermes/tools.ts';
import { plural } from '../../../shared/words.ts';
import { exitCodeOf, outputOf } from '../../hermes/tool-output.ts';
import { invocationsOf } from '../../steps/invocations.ts';
import { excerpt, stepLabel } from '../command.ts';
import { lastLinesOf } from '../error-text.ts';
import { stepFailure } from '../step-failure.ts';
import { roleOf } from '../../steps/role.ts';
import type { SignalContext, Signal } from './signal.ts';

const CHECKING_PROGRAM = /^(pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|tsc|mypy|cmp)$/;
const CHECKING_WORD = /(^|[-_:])(tests?|check|verify|validate|health(check|z)?|smoke)([-_:]|$)/;
const DID_NOTHING =
  /\b(0|zero) (of [1-9]\d* )?(\w+ )?(imported|exported|synced|sent|uploaded|written|copied|processed|saved|delivered)\b|\b(imported|exported|synced|sent|uploaded|wrote|copied|processed|saved|built) (0|zero)\b(?!\.\d)|\bnothing (was )?(imported|sent|uploaded|written|saved)\b/i;

function isCheck(step: Step): boolean {
  if (!isShellCall(step)) return CHECKING_WORD.test(step.tool);
  return invocationsOf(step).some(({ program, args }) => {
    if (CHECKING_PROGRAM.test(program)) return true;
    if (program === 'curl') return args.some((arg) => /\/(health\w*|ready\w*)\b/.test(arg));
    const verb = args[0] === 'run' ? args[1] : args[0];
    return (
      [program, verb ?? ''].some((word) => CHECKING_WORD.test(word)) &&
      !/^(mkdir|touch|rm|cp|mv)$/.test(program) &&
      roleOf(step) === 'acts'
    );
  });
}

const isClean = ({ errors }: SignalContext): boolean =>
  Object.values(errors).every((each: unknown[]) => each.length === 0);

const printed = (step: Step): string | null => step.result && outputOf(step.tool, step.result);

export const workSignals: Signal[] = [
  {
    code: 'clean_run',
    label: 'Every step ran without an error',
    weight: 0.8,
    find: (context) =>
      // A login page or a bot check stops an agent with no error in any step.
      context.work.length > 0 && isClean(context) && context.admission?.kind !== 'failed'
        ? { detail: `No error in ${plural(context.work.length, 'step')}.` }
        : null,
  },
  {
    code: 'no_steps',
    label: 'No tool ran, so none could go wrong',
    weight: 0.8,
    find: ({ work }) =>
      work.length === 0 ? { detail: 'No tool ran, so there is only the conversation to go by.' } : null,
  },
  {
    code: 'check_passed',
    label: 'A check of the work passed',
    weight: 1.2,
    confirms: true,
    find: ({ work, errors }) => {
      const at = work.findLastIndex(isCheck);
      const step = work[at];
      if (!step?.result || exitCodeOf(step.result) || stepFailure(step) || errors.standing.length > 0)
        return null;
      // A check vouches only for work that came before it.
      const acts = (each: Step): boolean => roleOf(each) === 'acts' && !isCheck(each) && !stepFailure(each);
      return work.slice(0, at).some(acts)
        ? { detail: `${stepLabel(step)} checked the work, and passed.`, step }
        : null;
    },
  },
  {
    code: 'did_nothing',
    label: 'The last step says that it did nothing',
    weight: -2,
    find: ({ work }) => {
      const step = work.at(-1);
      const line = step && lastLinesOf(printed(step) ?? '', 3).find((each) => DID_NOTHING.test(each));
      return line && roleOf(step) === 'acts'
        ? { detail: `${stepLabel(step)} printed “${excerpt(line)}”.`, step }
        : null;
    },
  },
];
