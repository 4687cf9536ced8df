import type { Episode, Step } from '../../../../shared/episode.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import { deservesConfirmation } from '../../../steps/effects.ts';
import { recordingOf } from '../../../steps/recording.ts';
import { onlyLooks } from '../../../steps/role.ts';
import { explainArguments, writeSteps } from '../compiling/arguments.ts';
import type { Bindings } from '../compiling/bindings.ts';
import { MOST } from '../compiling/counting.ts';
import { type Example, FEWEST_EPISODES } from '../compiling/example.ts';
import { firstPassingValue } from '../compiling/passing-values.ts';
import { withPrintedHoles } from '../compiling/printed-values.ts';
import { isCompilable, traceOf } from '../compiling/trace.ts';
import { maskTraces } from '../mining/masks.ts';
import { usualStepsOf, type Usual } from './routine.ts';

export interface JobSteps extends Pick<ReflexFile, 'steps' | 'clock'> {
  /** False where the runs went on with something that the model makes up each time. */
  whole: boolean;
}

/** The run as if it had made just the usual calls, as far as it made them. */
function plainRun(episode: Episode, routine: Usual[]): Episode {
  const recording = recordingOf(episode.steps, episode.cwd);
  const steps: Step[] = [];
  for (const { calls } of routine) {
    const call = calls.get(episode);
    const answer = call && recording.answer(call);
    const step = episode.steps[answer?.used[0] ?? -1];
    if (!call || !answer || !step) break;
    steps.push({ ...step, ...call, result: answer.result });
  }
  return { ...episode, steps };
}

/** The runs whose first `count` steps differ only in values that something explains; none where too few do. */
function examplesOf(runs: Episode[], routine: Usual[], timeZone?: string): Example[] {
  const traces = runs
    .map((run) => traceOf(plainRun(run, routine)))
    .filter(({ moves }) => moves.length === routine.length && moves.every(isCompilable));
  let examples = [...maskTraces(traces, timeZone)].map(
    ([trace, core]): Example => ({ trace, core, extras: [], later: [] }),
  );
  for (const step of routine.keys()) {
    const [alike = []] = [...groupBy(examples, ({ core }) => core[step]?.signature).values()].sort(
      (a, b) => b.length - a.length,
    );
    const looks = alike.every(({ core }) => core[step] && onlyLooks(core[step].call));
    examples = alike.length >= examples.length * (looks ? 0.2 : MOST) ? alike : [];
  }
  return examples;
}

function written(
  runs: Episode[],
  routine: Usual[],
  timeZone?: string,
): Pick<ReflexFile, 'steps' | 'clock'> | null {
  const examples = examplesOf(runs, routine, timeZone);
  if (examples.length < FEWEST_EPISODES) return null;
  const explained = explainArguments(withPrintedHoles(examples), {
    timeZone,
    fewest: FEWEST_EPISODES,
    suggests: () => false,
  });
  if (
    explained.steps < routine.length ||
    firstPassingValue(explained, { slots: {}, slotOf: new Map(), values: [] }, timeZone)
  )
    return null;
  const bindings: Bindings = { clock: {}, steps: [], slots: [] };
  writeSteps(explained, new Map(), bindings);
  const calls = explained.examples.at(-1)?.core.map(({ call }) => call) ?? [];
  const steps = bindings.steps.map((step, index) =>
    deservesConfirmation(calls[index] ?? step) ? { ...step, confirm: true } : step,
  );
  return { steps, clock: bindings.clock };
}

/** The steps that these runs share, up to the first that holds a value which no output or clock supplies. */
export function stepsOf(runs: Episode[], prompt: string, timeZone?: string): JobSteps {
  const routine = usualStepsOf(runs, prompt);
  const improvised = routine.findIndex((each) => each.improvised);
  for (let count = improvised < 0 ? routine.length : improvised; count > 0; count--) {
    const found = written(runs, routine.slice(0, count), timeZone);
    if (found) return { ...found, whole: count === routine.length };
  }
  return { steps: [], clock: {}, whole: routine.length === 0 };
}
