import type { Step } from '../../shared/episode.ts';
import { isShellCall, writesFile } from '../../shared/hermes/tools.ts';
import { wasDenied } from '../hermes/tool-output.ts';
import { invocationsOf } from '../steps/invocations.ts';
import { type StepFailure, stepFailure, stepWasInterrupted } from './step-failure.ts';
import { isHousekeeping, roleOf } from '../steps/role.ts';

export interface FailedStep {
  step: Step;
  failure: StepFailure;
}

export interface Errors {
  /** Nothing but looking around came after. */
  standing: FailedStep[];
  /** The same job was done by a later step. */
  recovered: (FailedStep & { by: Step })[];
  /** Other work came after, which may or may not have made up for it. */
  bypassed: (FailedStep & { by: Step })[];
}

/** How far ahead a recovery is sought, which bounds the cost of a very long episode. */
const REACH = 40;
const VERB = /^[a-z][a-z-]*$/;

function wordsOf(step: Step): string[] {
  return invocationsOf(step).flatMap(({ program, args }) => [
    program,
    ...args.filter((arg) => arg[0] !== '-'),
  ]);
}

/** Whether `later` is another try at what `failed` set out to do. */
function triesAgain(failed: Step, later: Step): boolean {
  if (writesFile(failed) && writesFile(later)) return true;
  if (failed.tool !== later.tool) return false;
  if (!isShellCall(failed)) return true;
  if (roleOf(later) === 'looks') return false;
  const tried = invocationsOf(later);
  const sameJob = invocationsOf(failed).some(({ program, args: [verb = ''] }) =>
    tried.some((each) => each.program === program && (!VERB.test(verb) || each.args.includes(verb))),
  );
  const [before, after] = [wordsOf(failed), new Set(wordsOf(later))];
  return sameJob || before.filter((word) => after.has(word)).length * 2 > before.length;
}

/** Sorts an episode's errors by what became of them. A slip in the agent's own notes is no error of the work. */
export function classifyErrors(steps: Step[]): Errors {
  const work = steps.filter((step) => !isHousekeeping(step));
  const failures = work.map(stepFailure);
  const errors: Errors = { standing: [], recovered: [], bypassed: [] };
  work.forEach((step, index) => {
    const failure = failures[index];
    if (!failure) return;
    const later = work
      .slice(index + 1, index + 1 + REACH)
      .filter(
        (each, n) =>
          each.result && !failures[index + 1 + n] && !wasDenied(each.result) && !stepWasInterrupted(each),
      );
    const retry =
      later.find((each) => triesAgain(step, each)) ?? (roleOf(step) === 'looks' ? later[0] : undefined);
    const other = later.find((each) => roleOf(each) === 'acts');
    if (retry) errors.recovered.push({ step, failure, by: retry });
    else if (other) errors.bypassed.push({ step, failure, by: other });
    else errors.standing.push({ step, failure });
  });
  return errors;
}
