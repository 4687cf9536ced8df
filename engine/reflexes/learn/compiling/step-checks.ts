import { writesFile } from '../../../../shared/hermes/tools.ts';
import { type Checks, countedShape, type ValueCheck } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { literalTemplate, placeholdersIn } from '../../../../shared/reflex/template.ts';
import { isReadOnly } from '../../../steps/effects.ts';
import { readOutput } from '../../program/result.ts';
import { learnChecks } from '../branches/learn.ts';
import type { Observed } from '../branches/observed.ts';
import { only, piecesOf } from '../branches/pieces.ts';
import { commonest } from './counting.ts';
import type { Example } from './example.ts';
import type { Counterexample } from './observing.ts';
import { isDistinctive, type PrintedValue } from './printed-values.ts';

/** What a reflex's checks and answers are learned from. */
export interface RunHistory {
  /** The reflex so far: its steps have no checks. */
  file: ReflexFile;
  examples: Example[];
  /** One for each example. */
  runs: Observed[];
  counterexamples: Counterexample[];
  timeZone: string | undefined;
}

/** The share of runs in which the model may have left a write out on an output that the checks accept. */
const WHIM = 0.1;

/** These tools either write or report an error. What else they return says nothing. */
export const hasOutput = (step: ReflexStep): boolean => !writesFile(step);

const usedBy = (steps: ReflexStep[]): string[] =>
  placeholdersIn(JSON.stringify(steps.map(({ args }) => args)));

/** The ids and names that later steps take from the outputs. A fraction or a negative number is neither. */
export function takenTexts({ file, runs }: RunHistory): string[] {
  const names = usedBy(file.steps).filter((name) => name.includes('.'));
  return runs
    .flatMap(({ known, sources }) =>
      names.map((name) => known[name] ?? sources[name.split('.')[0] ?? '']?.output ?? ''),
    )
    .flatMap((text) => piecesOf(text.slice(0, 500)).map((piece) => piece.text))
    .filter((text) => !/^-\d+$|^-?\d+[.,]\d+$/.test(text));
}

/** The steps after this one that may change something. A program that the desk cannot see into is one. */
export function writesAfter({ examples }: RunHistory, index: number): number[] {
  return (examples.at(-1)?.core ?? []).flatMap(({ call }, at) =>
    at > index && !isReadOnly(call) ? [at] : [],
  );
}

function withoutRanges({ values, ...checks }: Checks): Checks {
  const open = (check: ValueCheck): ValueCheck =>
    check.type === 'number'
      ? { ...check, min: undefined, max: undefined, at_most: undefined }
      : check.type === 'time'
        ? { ...check, age: undefined }
        : check;
  const opened =
    values && Object.fromEntries(Object.entries(values).map(([name, check]) => [name, open(check)]));
  return JSON.parse(JSON.stringify({ ...checks, values: opened })) as Checks;
}

/** For a step that nothing rests on but its exit code, and maybe its one line. */
function leastChecks({ file, runs }: RunHistory, { id }: ReflexStep): Checks {
  const outputs = runs.flatMap(({ sources }) => sources[id] ?? []);
  const exit_code = commonest(outputs.map(({ exit }) => exit))?.item;
  const isOneLine =
    usedBy(file.steps).includes(`${id}.output`) && outputs.every(({ output }) => !output.includes('\n'));
  return { ...(exit_code ? { exit_code } : {}), ...(isOneLine ? { lines: 1 } : {}) };
}

/** The checks of one step, and the first later step that they are not enough for. */
function holdOf(
  history: RunHistory,
  index: number,
  printed: PrintedValue[],
): { expect: Checks; endsAt?: number | undefined } {
  const { file, examples, runs, timeZone } = history;
  const step = file.steps[index] as ReflexStep;
  const writes = writesAfter(history, index);
  const least = leastChecks(history, step);
  if (!hasOutput(step) || writes.length + printed.length === 0) return { expect: least };

  const isLater = (name: string): boolean =>
    file.steps.slice(index + 1).some(({ id }) => name.startsWith(`${id}.`));
  const whole = runs
    .filter(({ sources }) => sources[step.id]?.whole)
    .map((run) => ({
      ...run,
      known: only(
        run.known,
        Object.keys(run.known).filter((name) => !isLater(name)),
      ),
    }));
  const learned =
    whole.length > 0 ? learnChecks(whole, step.id, { free: takenTexts(history), timeZone }) : null;
  const isSpelled = ({ value }: PrintedValue): boolean =>
    (learned?.shapes ?? []).map(countedShape).some(({ line, min }) => min > 0 && line.includes(value));
  const unspelled = printed.filter((each) => !isSpelled(each));
  // The model issued such a write before it had seen this output.
  const wasRead = (write: number): boolean =>
    examples.some(({ core }) => core[index]?.step.round !== core[write]?.step.round);
  const unheld = [
    ...(learned ? [] : writes.filter(wasRead)),
    ...unspelled.filter(({ value }) => isDistinctive(value)).map((each) => each.step),
  ];
  const contains = [...new Set(unspelled.map(({ value }) => literalTemplate(value)))];
  const checks = learned ? (writes.length > 0 ? learned : withoutRanges(learned)) : least;
  return {
    expect: contains.length > 0 ? { ...checks, contains } : checks,
    endsAt: unheld.sort((a, b) => a - b)[0],
  };
}

function passes(steps: ReflexStep[], { sources, known, at }: Observed, timeZone?: string): boolean {
  return steps.every((step) => {
    const { output: text = '', exit = null, whole = false } = sources[step.id] ?? {};
    return !readOutput(step, undefined, { text, exit, whole }, { values: known, now: at, timeZone }).reason;
  });
}

/** A write that the model often left out on outputs that the checks accept rests on something else. */
function firstOptionalWrite(history: RunHistory, steps: ReflexStep[]): number | undefined {
  const { runs, counterexamples, timeZone } = history;
  const since = counterexamples.filter(({ run }) => run.at >= (runs[0]?.at ?? run.at));
  return writesAfter(history, 0).find((write) => {
    const left = since.filter(
      (each) => each.steps === write && passes(steps.slice(0, write), each.run, timeZone),
    );
    return left.length > runs.length * WHIM;
  });
}

/**
 * The steps, each with the checks that hold what later steps rest on: a write goes on only from outputs like those
 * that the model went on from. Where no check can hold that, `endsAt` is the step before which the reflex must end.
 */
export function learnStepChecks(
  history: RunHistory,
  printed: PrintedValue[],
): { steps: ReflexStep[] } | { endsAt: number } {
  const holds = history.file.steps.map((_, index) =>
    holdOf(
      history,
      index,
      printed.filter(({ from }) => from === index),
    ),
  );
  const steps = history.file.steps.map((step, index) => withChecks(step, holds[index]?.expect));
  const ends = [
    ...holds.flatMap(({ endsAt }) => endsAt ?? []),
    firstOptionalWrite(history, steps) ?? Infinity,
  ];
  const endsAt = Math.min(...ends);
  return endsAt < steps.length ? { endsAt } : { steps };
}

export function withChecks(step: ReflexStep, expect: Checks = {}): ReflexStep {
  return Object.keys(expect).length > 0 ? { ...step, expect } : step;
}
