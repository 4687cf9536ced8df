import type { Episode } from '../../../../shared/episode.ts';
import { type Branch, MODEL } from '../../../../shared/reflex/branches.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { onlyLooks } from '../../../steps/role.ts';
import { learnBranches, learnChecks } from '../branches/learn.ts';
import type { Observed } from '../branches/observed.ts';
import { share } from '../branches/statistics.ts';
import { commonest, isMost } from '../compiling/counting.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { observe } from './observing.ts';
import { type JobSteps, stepsOf } from './steps.ts';

export type Program = Pick<ReflexFile, 'steps' | 'clock' | 'branches' | 'answer'>;

export interface Lessons {
  prompt: string;
  /** The runs that the model handled under that prompt, oldest first. */
  runs: Episode[];
  /** Those under the prompt before. They show the steps, and nothing of the checks. */
  earlier: Episode[];
  /** How many more a reflex answered. */
  served: number;
  failed: (episode: Episode) => boolean;
  timeZone?: string;
}

/** The steps come from the latest runs, so that a changed routine soon wins. */
const RECENT_RUNS = 40;
/** With fewer runs under a new prompt, those before it help to tell the steps. */
const FEW_RUNS = 10;
/** With no step to hold it, this share of the runs must have needed no tool. */
const NO_TOOL = 0.6;
/** A job that does these as a rule needs the model, whatever its outputs. */
const MODELS_OWN = /^(memory|skill_manage|clarify)$/;

const hasAll = (run: Observed, steps: ReflexStep[]): boolean => steps.every(({ id }) => id in run.sources);

function usualSteps({ prompt, runs, earlier, failed, timeZone }: Lessons): JobSteps {
  const recent = (each: Episode[]): Episode[] => {
    const good = each.filter((run) => !failed(run));
    return (good.length >= FEWEST_EPISODES ? good : each).slice(-RECENT_RUNS);
  };
  if (runs.length < FEW_RUNS && earlier.length > 0) {
    const carried = stepsOf(recent([...earlier, ...runs]), prompt, timeZone);
    const kept = runs
      .map((run) => observe(run, carried, timeZone))
      .filter((run) => hasAll(run, carried.steps) && !run.acted);
    if (isMost(kept.length, runs.length)) return carried;
  }
  return stepsOf(recent(runs), prompt, timeZone);
}

/** Runs with other inputs than the usual ones are left out: no branch would take them. */
function observed(lessons: Lessons, steps: JobSteps): { runs: Observed[]; inputs: string[] } {
  const namesOf = (run: Episode): string => run.inputs.map(({ name }) => name).join(' ');
  const usual = commonest(lessons.runs.slice(-RECENT_RUNS).map(namesOf))?.item ?? '';
  const runs = lessons.runs
    .filter((run) => namesOf(run) === usual)
    .map((run) => ({ ...observe(run, steps, lessons.timeZone), failed: lessons.failed(run) }))
    .filter((run) => !run.variant);
  return { runs, inputs: usual.split(' ').filter(Boolean) };
}

const lastWrite = (steps: ReflexStep[]): number => steps.findLastIndex((step) => !onlyLooks(step));

const capturedTexts = (runs: Observed[]): string[] => [
  ...new Set(
    runs.flatMap(({ known }) =>
      Object.entries(known).flatMap(([name, text]) => (name.includes('.') ? text : [])),
    ),
  ),
];

/** The branches that end after these steps. Where the usual steps go further, a run that did speaks against them. */
function branchesAfter(lessons: Lessons, found: JobSteps, endsEarly = false): Branch[] {
  const { steps } = found;
  const { runs: seen, inputs } = observed(lessons, found);
  const runs = endsEarly ? seen.map((run) => ({ ...run, acted: run.acted || !run.lean })) : seen;
  if (runs.filter((run) => !run.acted && hasAll(run, steps)).length < FEWEST_EPISODES) return [];
  if (steps.length === 0 && share(runs, (run) => run.lean) < NO_TOOL) return [];
  const ids = steps.map(({ id }) => id);
  const writes = lastWrite(steps);
  const learned = learnBranches(runs, {
    sources: [...inputs, ...ids],
    held: writes < 0 ? [] : [...inputs, ...ids.slice(0, writes)],
    free: capturedTexts(runs),
    prompt: lessons.prompt,
    periodic: true,
    served: lessons.served,
    timeZone: lessons.timeZone,
  });
  return learned.map(({ branch }) => ({ run: ids, ...branch }));
}

/** The steps alone, for the model to go on from. They end before a write that follows an output too irregular to check. */
function* stepsAlone(lessons: Lessons, found: JobSteps): Generator<Program> {
  const { runs, inputs } = observed(lessons, found);
  const options = { free: capturedTexts(runs), timeZone: lessons.timeZone };
  for (let count = found.steps.length; count > 0; count--) {
    const steps = found.steps.slice(0, count);
    const writes = lastWrite(steps);
    const went = runs.filter((run) => hasAll(run, steps));
    const guarded = writes < 0 ? [] : [...inputs, ...steps.slice(0, writes).map(({ id }) => id)];
    const checks = guarded.map(
      (source) =>
        [source, went.length >= FEWEST_EPISODES ? learnChecks(went, source, options) : null] as const,
    );
    if (checks.some(([, each]) => each === null)) continue;
    const when = Object.fromEntries([...inputs.map((name) => [name, {}]), ...checks]) as Branch['when'];
    yield { steps, clock: found.clock, branches: [{ when, answer: MODEL }], answer: MODEL };
  }
}

const beginsWith = (longer: ReflexStep[], shorter: ReflexStep[]): boolean =>
  shorter.every(
    ({ id, args }, index) =>
      JSON.stringify([id, args.command ?? args]) ===
      JSON.stringify([longer[index]?.id, longer[index]?.args.command ?? longer[index]?.args]),
  );

/** The usual steps and those that the model went on to where it did more, if it did the same each time. */
function withFurtherSteps(lessons: Lessons, usual: JobSteps): JobSteps {
  const further = lessons.runs.filter((run) => {
    const seen = observe(run, usual, lessons.timeZone);
    return seen.acted && hasAll(seen, usual.steps) && !lessons.failed(run);
  });
  if (further.length < FEWEST_EPISODES) return usual;
  const longer = stepsOf(further.slice(-RECENT_RUNS), '', lessons.timeZone);
  return longer.whole && longer.steps.length > usual.steps.length && beginsWith(longer.steps, usual.steps)
    ? longer
    : usual;
}

/** The branches that end within the usual steps, shortest first: where two fit, the one that does less is taken. */
function usualBranches(lessons: Lessons, usual: JobSteps): Branch[] {
  const counts = usual.steps.length === 0 ? [0] : usual.steps.map((_, index) => index + 1);
  return counts.flatMap((count) => {
    const steps = usual.steps.slice(0, count);
    return branchesAfter(lessons, { ...usual, steps }, count < usual.steps.length);
  });
}

/** Leaves out the steps that no branch runs, and `run` where a branch runs all the rest. */
function assembled({ steps, clock }: JobSteps, branches: Branch[]): Program {
  const longest = Math.max(...branches.map(({ run = [] }) => run.length));
  return {
    steps: steps.slice(0, longest),
    clock,
    branches: branches.map(({ run, ...branch }) => (run?.length === longest ? branch : { run, ...branch })),
    answer: MODEL,
  };
}

/** What a job's runs teach, from the program that spares the model most to the one that only runs its first steps. */
export function* programsOf(lessons: Lessons): Generator<Program> {
  const usual = usualSteps(lessons);
  const recent = lessons.runs.slice(-RECENT_RUNS);
  const needsModel = share(recent, (run) => run.steps.some(({ tool }) => MODELS_OWN.test(tool))) >= 0.5;
  if (usual.whole && !needsModel) {
    const branches = usualBranches(lessons, usual);
    const longer = withFurtherSteps(lessons, usual);
    const further = longer === usual ? [] : branchesAfter(lessons, longer);
    if (further.length > 0) yield assembled(longer, [...branches, ...further]);
    if (branches.length > 0) yield assembled(usual, branches);
  }
  yield* stepsAlone(lessons, usual);
}
