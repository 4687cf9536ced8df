import type { PromptInput, ToolResult } from '../../../shared/episode.ts';
import type { Reason } from '../../../shared/reason.ts';
import { type Branch, branchesOf, isInputName } from '../../../shared/reflex/branches.ts';
import type { Seen } from '../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { ReflexStep, ToolCall } from '../../../shared/reflex/steps.ts';
import { placeholdersIn, type Values } from '../../../shared/reflex/template.ts';
import type { CheckResult, StepOutput } from './checks/output.ts';
import { planStep, renderAnswer, renderStep } from './render.ts';
import { faultOf, readOutput, type OutputSource, type SourceReading, stepOutput } from './result.ts';

export interface Start {
  /** From `startingValues`. */
  values: Values;
  inputs?: PromptInput[];
  /** Null or absent where the time of the run is not known. */
  now?: Date | null;
  timeZone?: string;
  /** What the job's previous run left. */
  last?: Seen | null;
  /** A value that `values` lacks stays a placeholder, as in a plan. */
  partial?: boolean;
}

export interface PlayedStep {
  step: ReflexStep;
  call: ToolCall;
  result: ToolResult | null;
  output: string;
  assumed: boolean;
  /** Some branch went on from it. */
  accepted: boolean;
  checks: CheckResult[];
}

export interface PendingStep {
  step: ReflexStep;
  call: ToolCall;
  played: PlayedStep[];
}

/** `assume`: the step was not run. Its checks count as met, and what it would give stays a placeholder. */
export type StepReply = ToolResult | null | 'assume';

export interface Ending {
  state: 'answered' | 'handed_over' | 'fell_back';
  /** Null unless answered, and where it needs what an assumed step would give. */
  answer: string | null;
  /** From 0; null if none was taken. */
  branch: number | null;
  /** Why none was taken, or its answer could not be given. */
  reason: Reason | null;
  /** The line that no check accepted. */
  line: string | null;
  played: PlayedStep[];
  values: Values;
  seen: Seen;
}

/** A branch whose checks have held so far. */
interface Way {
  index: number;
  branch: Branch;
  steps: ReflexStep[];
  /** The placeholders that it uses. Null in a file without branches, where a capture is a check even if unused. */
  uses: Set<string> | null;
  values: Values;
}

const knownWays = new WeakMap<ReflexFile, Omit<Way, 'values'>[]>();

function waysOf(file: ReflexFile): Omit<Way, 'values'>[] {
  const ways =
    knownWays.get(file) ??
    branchesOf(file).map((branch, index) => {
      const steps = file.steps.filter((step) => branch.run?.includes(step.id) ?? true);
      return {
        index,
        branch,
        steps,
        uses: file.branches ? new Set(placeholdersIn(JSON.stringify([steps, branch]))) : null,
      };
    });
  knownWays.set(file, ways);
  return ways;
}

/** A branch that ends early need not find what only a longer one goes on to use. */
function withCapturesOf({ uses }: Way, source: OutputSource): OutputSource {
  if (!uses || !source.capture) return source;
  return {
    ...source,
    capture: Object.fromEntries(
      Object.entries(source.capture).filter(([name]) => uses.has(`${source.id}.${name}`)),
    ),
  };
}

class Run {
  readonly played: PlayedStep[] = [];
  readonly #start: Start;
  readonly #found: Seen['values'] = {};
  ways: Way[];

  constructor(file: ReflexFile, start: Start) {
    this.#start = start;
    this.ways = waysOf(file).map((way) => ({ ...way, values: start.values }));
  }

  get assumed(): boolean {
    return this.played.some((each) => each.assumed);
  }

  /** Keeps the ways that accept the output. Gives the first one's reading, or else the nearest miss. */
  narrow(source: OutputSource, output: StepOutput): SourceReading {
    const { last, now, timeZone } = this.#start;
    const before = (name: string): string[] | undefined => last?.values[`${source.id}.${name}`];
    const tried = this.ways.map((way) => {
      const checks = Object.hasOwn(way.branch.when, source.id) ? way.branch.when[source.id] : undefined;
      return {
        way,
        reading: readOutput(withCapturesOf(way, source), checks, output, {
          values: way.values,
          before,
          now,
          timeZone,
        }),
      };
    });
    const nearness = ({ reason, found }: SourceReading): number => (reason ? found.size : Infinity);
    const readings = tried.map(({ reading }) => reading).sort((a, b) => nearness(b) - nearness(a) || 0);
    for (const { found } of readings) {
      for (const [name, texts] of found) this.#found[`${source.id}.${name}`] ??= texts;
    }
    this.ways = tried
      .filter(({ reading }) => !reading.reason)
      .map(({ way, reading }) => ({ ...way, values: { ...way.values, ...reading.values } }));
    return readings[0] as SourceReading;
  }

  end(state: Ending['state'], rest: Partial<Ending>): Ending {
    const { last, values } = this.#start;
    const seen = { values: { ...last?.values, ...this.#found }, branch: rest.branch ?? null };
    const nothing = { answer: null, branch: null, reason: null, line: null };
    return { state, ...nothing, played: this.played, values: this.ways[0]?.values ?? values, seen, ...rest };
  }
}

const unchecked = (detail: string): Reason => ({ code: 'check_failed', detail });

/** A branch must check every input that came, and every input that it checks must have come. */
function takeInputs(run: Run, inputs: PromptInput[], stepIds: string[]): Ending | null {
  const failed = inputs.find((input) => input.failed);
  if (failed) return run.end('handed_over', { reason: unchecked(`The input "${failed.name}" failed.`) });
  const came = inputs
    .map((input) => input.name)
    .sort()
    .join(', ');
  const expected = ({ branch }: Way): string[] =>
    Object.keys(branch.when).filter((name) => isInputName(name) && !stepIds.includes(name));
  run.ways = run.ways.filter((way) => expected(way).sort().join(', ') === came);
  if (run.ways.length === 0) {
    const detail = `No branch checks a prompt that comes with ${came ? `the input ${came}` : 'no input'}.`;
    return run.end('handed_over', { reason: unchecked(detail) });
  }
  for (const { name, output, exact } of inputs) {
    const { reason, line } = run.narrow({ id: name }, { text: output.trim(), exit: null, whole: exact });
    if (reason) return run.end('handed_over', { reason, line });
  }
  return null;
}

function answer(run: Run, { index, branch, values }: Way, last: Start['last']): Ending {
  if (branch.repeats && last?.branch !== index && !run.assumed) {
    const ending = run.end('handed_over', {
      reason: unchecked('The output is of another kind than in the last run.'),
    });
    return { ...ending, seen: { ...ending.seen, branch: index } };
  }
  const rendered = renderAnswer(branch, values);
  if (rendered.ok) {
    // Hermes takes an empty reply for a fault of the model.
    const text = rendered.text?.trim() ? rendered.text : null;
    return run.end(text === null ? 'handed_over' : 'answered', { branch: index, answer: text });
  }
  if (run.assumed) return run.end('answered', { branch: index });
  return run.end('handed_over', { branch: index, reason: rendered.reason });
}

/**
 * The one way through a reflex, for a live run, shadow, dry-run, back-test and plan alike. It runs nothing:
 * it yields each call and is sent the result. The first branch whose checks still hold chooses the next step.
 */
export function* interpret(file: ReflexFile, start: Start): Generator<PendingStep, Ending, StepReply> {
  const run = new Run(file, start);
  const refused = takeInputs(
    run,
    start.inputs ?? [],
    file.steps.map((step) => step.id),
  );
  if (refused) return refused;
  for (let index = 0; ; index++) {
    const way = run.ways[0] as Way;
    const step = way.steps[index];
    if (!step) return answer(run, way, start.last);
    run.ways = run.ways.filter((each) => each.steps[index] === step);
    const rendered = (run.assumed || start.partial ? planStep : renderStep)(step, way.values);
    if (!rendered.ok) return run.end('fell_back', { reason: rendered.reason });

    const { call } = rendered;
    const reply = yield { step, call, played: [...run.played] };
    const assumed = reply === 'assume';
    const result = assumed ? null : reply;
    const output = result && stepOutput(step.tool, result);
    const played: PlayedStep = {
      step,
      call,
      result,
      output: output?.text ?? '',
      assumed,
      accepted: assumed,
      checks: [],
    };
    run.played.push(played);
    if (assumed) continue;

    const fault = faultOf(step, result);
    if (fault || !output) return run.end('fell_back', { reason: fault });
    const { checks, reason, line, erred } = run.narrow(step, output);
    Object.assign(played, { checks, accepted: !reason });
    if (reason) return run.end(erred ? 'fell_back' : 'handed_over', { reason, line });
  }
}

/** Interprets to the end, where every result is already known. */
export function play(file: ReflexFile, start: Start, reply: (move: PendingStep) => StepReply): Ending {
  const run = interpret(file, start);
  let next = run.next(null);
  while (!next.done) next = run.next(reply(next.value));
  return next.value;
}
