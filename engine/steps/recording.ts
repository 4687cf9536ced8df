import type { ToolResult } from '../../shared/episode.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { asResultOf, exitCodeOf, printedBy } from '../hermes/tool-output.ts';
import { countAt, joinResults, splitResult } from './joint-output.ts';
import { isAbsolute } from './paths.ts';
import { isHousekeeping, onlyLooks } from './role.ts';
import { operator } from './terms.ts';
import { sameButForPlace, sameWork, segmentsIn, type StepWork, workOf, workOfRun } from './work.ts';

export interface RecordedStep extends ToolCall {
  result: ToolResult | null;
}

/** One work of a recorded step. */
export interface RecordedWork {
  /** The index of its step. */
  step: number;
  work: StepWork;
  /** Undefined where it shared a call with other work, and the output does not tell which printed what. */
  result: ToolResult | null | undefined;
}

export interface RecordedAnswer {
  result: ToolResult | null;
  /** The indexes of the steps that gave it. */
  used: number[];
}

export interface Recording {
  /** What the first unused calls that do the same work gave. Null when none did, or their output cannot be told apart. */
  answer(call: ToolCall): RecordedAnswer | null;
  /** Uses up the same work without asking what it gave: the indexes of its steps, or null when it was not done. */
  skip(call: ToolCall): number[] | null;
  /** What has not been used, without the attempts that the model redid. */
  rest(): RecordedWork[];
}

function hasFailed({ result }: RecordedWork): boolean {
  return Boolean(result?.fields?.error) || (exitCodeOf(result) ?? 0) !== 0;
}

/** The shell could not run it, or it was run from the wrong folder, and the model put that right at once. */
function wasRedone(attempt: RecordedWork, later: RecordedWork[]): boolean {
  if (!hasFailed(attempt)) return false;
  const redo = later.find(
    ({ work }) => sameButForPlace(attempt.work, work) || !(isHousekeeping(work.call) || onlyLooks(work.call)),
  );
  if (!redo || !sameButForPlace(attempt.work, redo.work)) return false;
  const exit = exitCodeOf(attempt.result);
  if (exit === 126 || exit === 127) return true;
  // With a folder or a whole path of its own, it was meant for that place, and the next call for another.
  const { call, folder, key } = attempt.work;
  const isPlaced = workOf(call).some(({ terms }) =>
    terms.some(({ kind, text }) => kind === 'file' && isAbsolute(text)),
  );
  return !isPlaced && (folder !== redo.work.folder || key !== redo.work.key) && attempt.work.place === null;
}

function recordedIn(steps: RecordedStep[], cwd: string | null): RecordedWork[] {
  const all = workOfRun(steps, cwd).flatMap((works, step) => {
    const { result, ...call } = steps[step] as RecordedStep;
    const segments = segmentsIn(call);
    const parts = segments && result ? splitResult(segments, result) : works.map(() => result);
    return works.map((work, at): RecordedWork => ({ step, work, result: parts?.[at] }));
  });
  return all.filter((each, at) => !wasRedone(each, all.slice(at + 1)));
}

const PIPE = operator('|').text;

/** A `| tail -n 50` that had nothing to cut off changes nothing. */
function doesWork({ work, result }: RecordedWork, wanted: StepWork): boolean {
  if (sameWork(work, wanted)) return true;
  const limit = work.terms.at(-4)?.text === PIPE ? countAt(work.terms, work.terms.length - 3) : null;
  if (!limit || !result?.exact) return false;
  const output = printedBy(result);
  const size = limit.unit === '-n' ? output.split('\n').length : Buffer.byteLength(output) + 1;
  return size < limit.count && sameWork({ ...work, terms: work.terms.slice(0, -4) }, wanted);
}

function printsOf(call: ToolCall): string {
  return JSON.stringify(segmentsIn(call)?.map((segment) => (segment.kind === 'print' ? segment.text : null)));
}

// A back-test plays several files on the same episodes.
const known = new WeakMap<RecordedStep[], { cwd: string | null; recorded: RecordedWork[] }>();

/** A run's calls and results, as answers for a reflex's steps. Each is used once. */
export function recordingOf(steps: RecordedStep[], cwd: string | null = null): Recording {
  const kept = known.get(steps);
  const recorded = kept?.cwd === cwd ? kept.recorded : recordedIn(steps, cwd);
  known.set(steps, { cwd, recorded });
  const unused = new Set(recorded);
  // A look that follows a change is not answered by one from before it.
  let lastChange = -1;

  const find = (call: ToolCall): RecordedWork[] | null => {
    const found: RecordedWork[] = [];
    for (const wanted of workOf(call, cwd)) {
      const matches = recorded.filter(
        (each) => unused.has(each) && !found.includes(each) && doesWork(each, wanted),
      );
      const match = matches.find(({ step }) => step >= lastChange) ?? matches[0];
      if (!match) return found.some(hasFailed) ? found : null;
      found.push(match);
    }
    return found;
  };
  const use = (found: RecordedWork[]): number[] => {
    for (const each of found) {
      unused.delete(each);
      if (!onlyLooks(each.work.call)) lastChange = Math.max(lastChange, each.step);
    }
    return [...new Set(found.map(({ step }) => step))];
  };
  const resultOf = (call: ToolCall, found: RecordedWork[]): ToolResult | null | undefined => {
    const step = steps[found[0]?.step ?? -1];
    const isOneStep = found.every((each) => steps[each.step] === step);
    if (step && isOneStep && step.tool === call.tool && printsOf(step) === printsOf(call)) return step.result;
    const results: ToolResult[] = [];
    for (const { result, work } of found) {
      if (!result) return result;
      results.push(asResultOf(call.tool, work.call.tool, result));
    }
    const segments = segmentsIn(call);
    return segments && segments.length > 1 ? joinResults(segments, results) : results[0];
  };
  /** A call with no work, such as an `echo`, is answered only by the very same one. */
  const repeatOf = (call: ToolCall): RecordedAnswer | null => {
    const at = steps.findIndex(({ tool, args }) => tool === call.tool && args.command === call.args.command);
    return at < 0 ? null : { result: steps[at]?.result ?? null, used: [at] };
  };

  return {
    answer(call) {
      const found = find(call);
      if (found?.length === 0) return repeatOf(call);
      const result = found ? resultOf(call, found) : undefined;
      return found && result !== undefined ? { result, used: use(found) } : null;
    },
    skip(call) {
      const found = find(call);
      return found?.length ? use(found) : null;
    },
    rest: () => [...unused],
  };
}

const MOST_DIVIDED_LINES = 200;

/** The run once for each way in which the output of its `a && b` could be divided between the two. */
export function divisionsOf(steps: RecordedStep[], cwd: string | null = null): RecordedStep[][] {
  const [first, second, ...more] = recordedIn(steps, cwd).filter(({ result }) => result === undefined);
  const step = first && steps[first.step];
  const result = step?.result;
  if (!first || !second || more.length > 0 || !result?.exact || exitCodeOf(result) !== 0) return [];
  const lines = printedBy(result).split('\n');
  if (segmentsIn(step as ToolCall)?.length !== 2 || lines.length > MOST_DIVIDED_LINES) return [];
  const part = ({ work }: RecordedWork, own: string[]): RecordedStep => ({
    ...work.call,
    result: { ...result, fields: { ...result.fields, output: own.join('\n') } },
  });
  return Array.from({ length: lines.length + 1 }, (_, at) =>
    steps.toSpliced(first.step, 1, part(first, lines.slice(0, at)), part(second, lines.slice(at))),
  );
}
