import type { Step } from '../../shared/episode.ts';
import { isShellCall, writesFile } from '../../shared/hermes/tools.ts';
import { exitCodeOf, isEmptyResult, onlyLists, wasDenied, wasUpToAPerson } from '../hermes/tool-output.ts';
import { effectsOf } from '../steps/effects.ts';
import { invocationsOf } from '../steps/invocations.ts';
import { fileNamesOf, isAskedFor, varies } from './asked.ts';
import { type StepFailure, stepFailure, stepWasInterrupted } from './step-failure.ts';
import { isHousekeeping, roleOf } from '../steps/role.ts';

export interface FailedStep {
  step: Step;
  failure: StepFailure;
}

export interface Errors {
  /** Nothing made up for it. */
  standing: FailedStep[];
  /** The work had its result by then, and the agent only dug further. */
  incidental: FailedStep[];
  /** The same job was done by a later step. */
  recovered: (FailedStep & { by: Step })[];
  /** Other work came after, which may or may not have made up for it. */
  bypassed: (FailedStep & { by: Step })[];
}

/** How far ahead a recovery is sought, which bounds the cost of a very long episode. */
const REACH = 40;
/** The exit code of a program that does not know an option. */
const BAD_USAGE = 2;
const VERB = /^[a-z][a-z-]*$/;

function wordsOf(step: Step): string[] {
  return invocationsOf(step).flatMap(({ program, args }) => [
    program,
    ...args.filter((arg) => arg[0] !== '-'),
  ]);
}

/** Whether a step hands something to a person or another machine. */
export function delivers(step: Step): boolean {
  return !onlyLists(step) && effectsOf(step).some(({ kind }) => kind === 'sends');
}

/** Another message to another person makes up for nothing. */
function deliversAgain(failed: Step, later: Step): boolean {
  if (!delivers(later)) return false;
  if (failed.tool !== later.tool || isShellCall(failed)) return true;
  return Object.entries(failed.args).some(([name, value]) => name !== 'action' && later.args[name] === value);
}

export const gaveSomething = ({ tool, result }: Step): boolean => !!result && !isEmptyResult(tool, result);
const acts = (step: Step): boolean => roleOf(step) === 'acts' && !onlyLists(step);
const worked = (step: Step): boolean =>
  step.result !== null && !stepFailure(step) && !wasDenied(step.result) && !stepWasInterrupted(step);

/** Whether `later` reached a file that `failed` could not, perhaps in another folder or with another ending. */
function reaches(failed: Step, later: Step): boolean {
  const names = fileNamesOf(later).join(' ');
  return fileNamesOf(failed).some((name) => names.includes(name.replace(/(?<=...)\.\w+$/, '')));
}

/** Whether `later` is another try at what `failed` set out to do. */
function triesAgain(failed: Step, later: Step): boolean {
  if (writesFile(failed) && acts(later) && (writesFile(later) || reaches(failed, later))) return true;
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

/** The later step that did the job of a failed one. */
function makesGood(failed: Step, later: Step[], request: string): Step | undefined {
  // Calls made side by side are no answer to each other.
  const after = later.filter(({ round }) => round !== failed.round);
  if (delivers(failed))
    return after.find(
      (each) => deliversAgain(failed, each) || (isShellCall(failed) && triesAgain(failed, each)),
    );
  if (roleOf(failed) !== 'looks') return later.find((each) => triesAgain(failed, each));
  if (fileNamesOf(failed).some((name) => request.includes(name)))
    return later.find(
      (each) =>
        reaches(failed, each) || (after.includes(each) && gaveSomething(each) && !isAskedFor(each, request)),
    );
  return later.find((each) => acts(each) || gaveSomething(each)) ?? after[0];
}

/** A look that nobody asked for, or a variation on a command that had worked, once the work has a result. */
function isDigging(failed: Step, earlier: Step[], request: string): boolean {
  const asked = earlier.filter((each) => isAskedFor(each, request));
  if (!delivers(failed) && asked.some((each) => varies(each, failed, request))) return true;
  if (roleOf(failed) !== 'looks' || isAskedFor(failed, request)) return false;
  return asked.length > 0;
}

/** Another option for a command that had worked and printed nothing, as an agent tries when it expected output. */
function doubtsSilence(failed: Step, earlier: Step[], request: string): boolean {
  const rejected = exitCodeOf(failed.result) === BAD_USAGE && !delivers(failed);
  return rejected && earlier.some((each) => !gaveSomething(each) && varies(each, failed, request));
}

/** Tidying up after the work, and finding the thing gone already. */
function tidiesNothing({ step, failure }: FailedStep, earlier: Step[], request: string): boolean {
  const removes = invocationsOf(step).every(({ program }) => /^(rm|rmdir|unlink|kill)$/.test(program));
  const gone = /no such (file|process)/i.test(failure.message);
  return isShellCall(step) && removes && gone && !isAskedFor(step, request) && earlier.some(acts);
}

/** Sorts an episode's errors by what became of them. A slip in the agent's own notes is no error of the work. */
export function classifyErrors(steps: Step[], request: string): Errors {
  const work = steps.filter((step) => !isHousekeeping(step));
  const errors: Errors = { standing: [], incidental: [], recovered: [], bypassed: [] };
  work.forEach((step, index) => {
    const failure = stepFailure(step);
    if (!failure) return;
    const later = work.slice(index + 1, index + 1 + REACH).filter(worked);
    const earlier = work.slice(0, Math.min(index, REACH)).filter(worked);
    const retry = makesGood(step, later, request);
    const other = delivers(step) ? undefined : later.find(acts);
    const needless =
      isDigging(step, earlier, request) ||
      doubtsSilence(step, earlier, request) ||
      tidiesNothing({ step, failure }, earlier, request);
    if (needless) errors.incidental.push({ step, failure });
    else if (retry) errors.recovered.push({ step, failure, by: retry });
    else if (other) errors.bypassed.push({ step, failure, by: other });
    else errors.standing.push({ step, failure });
  });
  return errors;
}

/** The first call that was not permitted. One that a guard stopped does not count once it was done properly. */
export function deniedIn(work: Step[]): Step | undefined {
  return work.find((step, index) => {
    if (!step.result || !wasDenied(step.result)) return false;
    const later = work.slice(index + 1, index + 1 + REACH).filter(worked);
    const isRedone = (each: Step): boolean =>
      triesAgain(step, each) || wordsOf(each).join() === wordsOf(step).join();
    return wasUpToAPerson(step.result) || !isShellCall(step) || !later.some(isRedone);
  });
}
