import type { Episode } from '../../../../shared/episode.ts';
import { isKind, type ToolKind } from '../../../../shared/hermes/tools.ts';
import { type Branch, MODEL } from '../../../../shared/reflex/branches.ts';
import type { Checks } from '../../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { ReflexStep } from '../../../../shared/reflex/steps.ts';
import { placeholdersIn } from '../../../../shared/reflex/template.ts';
import { onlyLooks } from '../../../steps/role.ts';
import { freeTextRuns } from '../branches/free-text.ts';
import { learnBranches, learnChecks } from '../branches/learn.ts';
import type { Observed } from '../branches/observed.ts';
import { share } from '../branches/statistics.ts';
import { nameIn } from '../compiling/bindings.ts';
import { commonest, isMost } from '../compiling/counting.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';
import { observe } from './observing.ts';
import { type JobSteps, stepsOf } from './steps.ts';

export type Program = Pick<ReflexFile, 'steps' | 'clock' | 'branches' | 'answer'>;

type Clock = ReflexFile['clock'];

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
const MODELS_OWN: ToolKind[] = ['remember', 'manage_skill', 'ask'];

const hasAll = (run: Observed, steps: ReflexStep[]): boolean => steps.every(({ id }) => id in run.sources);

const tookAll = (run: Episode, found: JobSteps, timeZone?: string): boolean =>
  hasAll(observe(run, found, timeZone), found.steps);

const beginsWith = (longer: ReflexStep[], shorter: ReflexStep[]): boolean =>
  shorter.every(
    ({ id, args }, index) =>
      JSON.stringify([id, args.command ?? args]) ===
      JSON.stringify([longer[index]?.id, longer[index]?.args.command ?? longer[index]?.args]),
  );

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
  const usual = stepsOf(recent(runs), prompt, timeZone);
  // The model has left those steps for good where its last few runs all took the same others.
  const since = recent(runs).slice(recent(runs).findLastIndex((run) => tookAll(run, usual, timeZone)) + 1);
  if (since.length < FEWEST_EPISODES || since.length === recent(runs).length) return usual;
  const changed = stepsOf(since, prompt, timeZone);
  const isNew = changed.whole && !beginsWith(usual.steps, changed.steps);
  return isNew && since.every((run) => tookAll(run, changed, timeZone)) ? changed : usual;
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
function branchesAfter(lessons: Lessons, found: JobSteps, clock: Clock, endsEarly = false): Branch[] {
  const { steps } = found;
  const { runs: seen, inputs } = observed(lessons, found);
  const runs = endsEarly
    ? seen.map((run) => ({ ...run, acted: run.acted || !run.lean, probed: false }))
    : seen;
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
    nameClock: (format) => nameIn(clock, { days: 0, format }, format.includes('%H') ? 'now' : 'today', []),
    timeZone: lessons.timeZone,
  });
  return learned.map(({ branch }) => ({ run: ids, ...branch }));
}

/** Each source with its checks, or null as soon as one has none. */
function checksOnAll(
  runs: Observed[],
  sources: string[],
  options: Parameters<typeof learnChecks>[2],
): [string, Checks][] | null {
  const all: [string, Checks][] = [];
  for (const source of sources) {
    const checks = runs.length >= FEWEST_EPISODES ? learnChecks(runs, source, options) : null;
    if (!checks) return null;
    all.push([source, checks]);
  }
  return all;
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
    const checks = checksOnAll(went, guarded, options);
    if (!checks) continue;
    const when = Object.fromEntries([...inputs.map((name) => [name, {}]), ...checks]) as Branch['when'];
    yield { steps, clock: found.clock, branches: [{ when, answer: MODEL }], answer: MODEL };
  }
}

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
function usualBranches(lessons: Lessons, usual: JobSteps, clock: Clock): Branch[] {
  const counts = usual.steps.length === 0 ? [0] : usual.steps.map((_, index) => index + 1);
  const runs = lessons.runs.map((run) => observe(run, usual, lessons.timeZone));
  return counts.flatMap((count) => {
    const steps = usual.steps.slice(0, count);
    const next = usual.steps[count];
    // Only where runs stopped can a branch end, and playing them all again for each length is slow.
    if (next && runs.filter((run) => hasAll(run, steps) && !hasAll(run, [next])).length < FEWEST_EPISODES)
      return [];
    return branchesAfter(lessons, { ...usual, steps }, clock, count < usual.steps.length);
  });
}

/** Leaves out the steps and clock values that no branch uses, and `run` where a branch runs every step. */
function assembled(found: JobSteps, clock: Clock, branches: Branch[]): Program {
  const steps = found.steps.slice(0, Math.max(...branches.map(({ run = [] }) => run.length)));
  const used = placeholdersIn(JSON.stringify([steps, branches]));
  return {
    steps,
    clock: Object.fromEntries(Object.entries(clock).filter(([name]) => used.includes(name))),
    branches: branches.map(({ run, ...branch }) =>
      run?.length === steps.length ? branch : { run, ...branch },
    ),
    answer: MODEL,
  };
}

function* answering(lessons: Lessons, usual: JobSteps): Generator<Program> {
  if (!usual.whole) return;
  const longer = withFurtherSteps(lessons, usual);
  const clock = { ...longer.clock };
  const branches = usualBranches(lessons, usual, clock);
  const further = longer === usual ? [] : branchesAfter(lessons, longer, clock);
  if (further.length > 0) yield assembled(longer, clock, [...branches, ...further]);
  if (branches.length > 0) yield assembled(usual, clock, branches);
}

/** How much output a job is learned from, in characters, and how many runs whatever their size. */
const MOST_OUTPUT = 2_000_000;
const FEWEST_KEPT = 50;

/** The latest runs whose outputs can be read in a few seconds. */
function affordable(runs: Episode[], found: JobSteps, timeZone?: string): Episode[] {
  const recent = runs.slice(-RECENT_RUNS).map((run) => observe(run, found, timeZone));
  // Where the first step has long printed only free text, older runs would teach nothing more.
  if (freeTextRuns(recent, found.steps[0]?.id ?? '').size >= RECENT_RUNS * 0.9)
    return runs.slice(-RECENT_RUNS);
  let size = 0;
  const beyond = runs.findLastIndex((run, index) => {
    for (const { output } of Object.values(observe(run, found, timeZone).sources)) size += output.length;
    return size > MOST_OUTPUT && runs.length - index > FEWEST_KEPT;
  });
  return runs.slice(beyond + 1);
}

/** What a job's runs teach, from the program that spares the model most to the one that only runs its first steps. */
export function* programsOf(all: Lessons): Generator<Program> {
  const { prompt, timeZone } = all;
  const usual = usualSteps(all);
  // Runs from before the steps were first taken belong to another routine.
  const first = all.runs.findIndex((run) => tookAll(run, usual, timeZone));
  const runs = affordable(all.runs.slice(Math.max(0, first)), usual, timeZone);
  const lessons = { ...all, runs };
  const needsModel =
    share(runs.slice(-RECENT_RUNS), (run) => run.steps.some((step) => isKind(step, ...MODELS_OWN))) >= 0.5;
  if (!needsModel) yield* answering(lessons, usual);
  if (!needsModel && !usual.whole && runs.length > RECENT_RUNS) {
    // In a long spell of one output the model may dig every time. Runs from all of history tell that from a step.
    const stride = Math.ceil(runs.length / RECENT_RUNS);
    const spread = stepsOf(
      runs.filter((_, index) => index % stride === 0),
      prompt,
      timeZone,
    );
    if (beginsWith(usual.steps, spread.steps)) yield* answering(lessons, spread);
  }
  yield* stepsAlone(lessons, usual);
}
