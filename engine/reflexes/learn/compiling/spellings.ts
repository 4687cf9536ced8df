import { posix } from 'node:path';
import type { Step } from '../../../../shared/episode.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { isKind, isShellCall } from '../../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { asResultOf } from '../../../hermes/tool-output.ts';
import { splitResult } from '../../../steps/joint-output.ts';
import { isAbsolute, samePath } from '../../../steps/paths.ts';
import { sameWork, segmentsIn, type StepWork, workOf, workOfRun } from '../../../steps/work.ts';
import { quoteWord } from '../../program/shell/quote.ts';
import { isMost } from './counting.ts';
import { FEWEST_EPISODES } from './example.ts';
import { answersByExit, classifyCall, type TraceStep, traceStepOf, type Trace } from './trace.ts';

/** A move, with what it does. */
interface Doing {
  move: TraceStep;
  works: StepWork[];
  cwd: string | null;
  /** Equal for moves that may differ only in their values and their spelling. */
  kind: string;
}

function kindOf(works: StepWork[]): string {
  const outline = ({ terms }: StepWork): string[] =>
    terms.map(({ text }, at) =>
      at === 0 ? posix.basename(text) : /^-\D|^\0\W/.test(text) ? text.replace(/=.*/s, '') : '',
    );
  return JSON.stringify(works.map(outline));
}

/** A step that ran where an earlier `cd` had left the shell says so itself, as that `cd` may be spelled away. */
function placed(move: TraceStep, works: StepWork[], cwd: string | null): TraceStep {
  const place = works[0]?.place;
  if (!place || !isAbsolute(place) || samePath(place, cwd ?? '') || !isShellCall(move.call)) return move;
  return workOf(move.call, cwd)[0]?.place
    ? move
    : traceStepOf({ ...move.step, args: { ...move.call.args, workdir: place } });
}

function doingsOf(trace: Trace): { moves: Doing[]; errors: Doing[] } {
  const { steps, cwd } = trace.episode;
  const all = workOfRun(steps, cwd);
  const doing = (move: TraceStep): Doing => {
    const works = all[steps.indexOf(move.step)] ?? [];
    return { move: placed(move, works, cwd), works, cwd, kind: kindOf(works) };
  };
  return { moves: trace.moves.map(doing), errors: trace.errors.map(doing) };
}

const tracesWith = (runs: Doing[][], has: (doing: Doing) => boolean): number =>
  runs.filter((run) => run.some(has)).length;

/** A probe that fails in nearly every run that takes it is part of the work: its exit code is what the model went by. */
function withProbes(traces: Trace[]): Doing[][] {
  const all = traces.map(doingsOf);
  const count = (side: 'moves' | 'errors', kind: string): number =>
    tracesWith(
      all.map((each) => each[side]),
      (doing) => doing.kind === kind,
    );
  return all.map(({ moves, errors }, i) => {
    const probes = errors.filter(({ move, kind }) => {
      if (!answersByExit(move, traces[i]?.moves ?? [])) return false;
      const failing = count('errors', kind);
      return (
        failing >= FEWEST_EPISODES && (move.role !== 'act' || isMost(failing, failing + count('moves', kind)))
      );
    });
    return probes.length === 0
      ? moves
      : [...moves, ...probes].sort((a, b) => a.move.step.round - b.move.step.round);
  });
}

/** The works of one call as calls of their own. Where its output does not tell which printed what, none has any. */
function apart({ move: { step, call }, works, cwd }: Doing): Doing[] {
  const results = step.result && splitResult(segmentsIn(call) ?? [], step.result);
  return works.map((work, at) => {
    const result = results?.[at] ?? (step.result && { ...step.result, exact: false });
    const { workdir: _workdir, ...here } = work.call.args;
    const args = work.place === null || samePath(work.place, cwd ?? '') ? here : work.call.args;
    return { move: traceStepOf({ ...step, args, result }), works: [work], cwd, kind: kindOf([work]) };
  });
}

/** `a && b` is taken apart where other runs made two calls of it, unless those are the odd ones. */
function withJointsSplit(runs: Doing[][]): Doing[][] {
  const verdicts = new Map<string, boolean>();
  const isSplit = ({ works, kind }: Doing): boolean => {
    if (works.length < 2) return false;
    if (!verdicts.has(kind)) {
      const kinds = works.map((work) => kindOf([work]));
      const separate = runs.filter((run) =>
        kinds.some((each) => run.some((doing) => doing.kind === each)),
      ).length;
      const joined = tracesWith(runs, (doing) => doing.kind === kind);
      verdicts.set(kind, separate >= FEWEST_EPISODES || (separate > 0 && joined < FEWEST_EPISODES));
    }
    return verdicts.get(kind) === true;
  };
  return runs.map((run) => run.flatMap((doing) => (isSplit(doing) ? apart(doing) : [doing])));
}

/** The model's command with the words in which `own` differs from it. Null unless that does the very work of `own`. */
function spelledLike(model: Doing, own: Doing): ToolCall | null {
  const { call, parts } = model.move;
  const [theirs, ours] = [model, own].map(({ works }) => works.flatMap(({ terms }) => terms.slice(1))) as [
    StepWork['terms'],
    StepWork['terms'],
  ];
  const standsFor = (written: string, { text, kind }: StepWork['terms'][number]): boolean =>
    written === text || (kind === 'file' && text.endsWith(written.replace(/^(\.\/)?(?=[^/])/, '/')));
  const swaps = new Map<number, string>();
  for (const [at, term] of theirs.entries()) {
    const other = ours[at];
    const index = parts.findIndex(
      ({ text, span }, i) =>
        span &&
        !swaps.has(i) &&
        standsFor(text, term) &&
        !/(>&|timeout +)$/.test(String(call.args.command).slice(0, span[0])),
    );
    if (other && index >= 0)
      swaps.set(
        index,
        other.text === term.text
          ? ''
          : (own.move.parts.find(({ text }) => standsFor(text, other))?.text ?? other.text),
      );
  }
  const command = [...swaps]
    .filter(([, text]) => text !== '')
    .sort(([a], [b]) => b - a)
    .reduce((source, [index, text]) => {
      const [from, to] = parts[index]?.span ?? [0, 0];
      return source.slice(0, from) + quoteWord(text) + source.slice(to);
    }, String(call.args.command));
  const respelled = { tool: call.tool, args: { ...call.args, command } };
  const works = workOf(respelled, own.cwd);
  return works.length === own.works.length &&
    works.every((work, at) => sameWork(work, own.works[at] as StepWork))
    ? respelled
    : null;
}

/** With no folder on record, a spelling that names one says more. */
function usualSpellings(same: Doing[]): Doing[] {
  const rank = ([first, ...rest]: Doing[]): number =>
    (first?.cwd === null && first.works[0]?.folder ? same.length : 0) + rest.length;
  return [...groupBy(same, ({ move }) => move.frame).values()]
    .reverse()
    .sort((a, b) => rank(b) - rank(a))
    .flatMap((spelling) => spelling.at(-1) ?? []);
}

const MOST_SPELLINGS = 6;
/** The reading of one whole file, which `read_file` does too. */
const CAT = JSON.stringify([['cat', '']]);

function inUsualSpelling(runs: Doing[][]): TraceStep[][] {
  const commands = runs.flat().filter(({ move, works }) => isShellCall(move.call) && works.length > 0);
  const respelled = new Map<Doing, TraceStep>();
  for (const same of groupBy(commands, ({ cwd, kind }) => `${cwd}\0${kind}`).values()) {
    const models = usualSpellings(same).slice(0, MOST_SPELLINGS);
    for (const own of same) {
      for (const model of models) {
        if (model.move.frame === own.move.frame) break;
        const call = spelledLike(model, own);
        if (!call || classifyCall(call).frame !== model.move.frame) continue;
        respelled.set(own, traceStepOf(asSpelled(own, model, call)));
        break;
      }
    }
  }
  const cats = new Map(commands.filter(({ kind }) => kind === CAT).map((each) => [each.works[0]?.key, each]));
  const asCat = ({ move: { step }, works, kind }: Doing): TraceStep | undefined => {
    const model = isKind(step, 'read') && kind === CAT ? cats.get(works[0]?.key) : undefined;
    if (!model || !step.result) return undefined;
    const { call } = respelled.get(model) ?? model.move;
    return traceStepOf({ ...step, ...call, result: asResultOf(call.tool, step.tool, step.result) });
  };
  return runs.map((run) => run.map((doing) => respelled.get(doing) ?? asCat(doing) ?? doing.move));
}

/** What another spelling's `echo` would have printed is not on record. */
function asSpelled({ move: { step, call: own } }: Doing, model: Doing, { args }: ToolCall): Step {
  const prints = (call: ToolCall): string =>
    JSON.stringify(segmentsIn(call)?.filter(({ kind }) => kind === 'print'));
  if (prints(own) === prints(model.move.call) || !step.result) return { ...step, args };
  const [result] =
    prints(model.move.call) === '[]' ? (splitResult(segmentsIn(own) ?? [], step.result) ?? []) : [];
  return {
    ...step,
    args,
    result: result && model.works.length === 1 ? result : { ...step.result, exact: false },
  };
}

function traceWith(trace: Trace, moves: TraceStep[]): Trace {
  if (moves.length === trace.moves.length && moves.every((move, i) => move === trace.moves[i])) return trace;
  const errors = trace.errors.filter(({ step }) => moves.every((move) => move.step.call_id !== step.call_id));
  return { episode: trace.episode, moves, errors };
}

/**
 * The traces with each piece of work written as most of them wrote it, so that a timeout, `2>&1`, a `cd`, or one call
 * in place of two does not set a run apart.
 */
export function alignTraces(traces: Trace[]): Trace[] {
  const moves = inUsualSpelling(withJointsSplit(withProbes(traces)));
  return traces.map((trace, i) => traceWith(trace, moves[i] ?? trace.moves));
}
