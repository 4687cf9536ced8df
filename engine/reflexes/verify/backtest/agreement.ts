import type { SideBySide } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import type { ReflexFile } from '../../../../shared/reflex/file.ts';
import type { SlotValues } from '../../../../shared/reflex/slots.ts';
import type { ReflexStep, ToolCall } from '../../../../shared/reflex/steps.ts';
import type { Values } from '../../../../shared/reflex/template.ts';
import { type CallParts, callLine, sameCall } from '../../learn/compiling/call-parts.ts';
import { examine, type Move, skillFolderIn, type Trace, traceOf } from '../../learn/compiling/trace.ts';
import { captureFrom } from '../../program/capture.ts';
import { planStep, startingValues } from '../../program/render.ts';
import { readResult } from '../../program/result.ts';

type Pairing = SideBySide['pairings'][number];

export interface Comparison {
  agreed: boolean;
  /** The model issued the reflex's own steps up to one that failed, and did nothing else that matters. */
  failedAlike: boolean;
  /** The same, except that the model then mended it, as it would have when the reflex stopped there and handed over. */
  recovered: boolean;
  /** The first check that a recorded result would have failed. */
  failedCheck: () => string | null;
  differences: string[];
  planned: ToolCall[];
  actual: ToolCall[];
  pairings: () => Pairing[];
  /** Every placeholder's value, as far as the recorded outputs give them. */
  values: Values;
  /** The model calls that the reflex would have replaced. */
  callsSaved: number;
}

interface Planned {
  parts: CallParts;
  acts: boolean;
  move: Move | undefined;
}

function addValues(values: Values, { id, capture = {} }: ReflexStep, { output }: Move): void {
  if (output === null) return;
  values[`${id}.output`] = output;
  for (const [name, each] of Object.entries(capture)) {
    const value = captureFrom(output, each);
    if (value !== null) values[`${id}.${name}`] = value;
  }
}

/** Fills each step in from the recorded outputs, and finds it among the model's. Acts must keep their order. */
function follow(file: ReflexFile, values: Values, moves: Move[]): Planned[] {
  const planned: Planned[] = [];
  let lastAct = -1;
  for (const step of file.steps) {
    const rendered = planStep(step, values);
    const parts = examine(rendered.ok ? rendered.call : { tool: step.tool, args: step.args });
    const acts = parts.role === 'act';
    const free = moves.filter((each) => sameCall(parts, each) && !planned.some(({ move }) => move === each));
    const move = free.find((each) => moves.indexOf(each) > lastAct) ?? (acts ? undefined : free[0]);
    if (move && acts) lastAct = moves.indexOf(move);
    if (move) addValues(values, step, move);
    planned.push({ parts, acts, move });
  }
  return planned;
}

/** The two lists of steps in one, each of the reflex's beside the model's that is, or stands in for, it. */
function pairUp(
  planned: Planned[],
  { moves, errors }: Trace,
  missing: Planned[],
  unplanned: Move[],
): Pairing[] {
  const alone = (move: Move): Pairing => ({
    reflex: null,
    model: move.call,
    status: unplanned.includes(move) ? 'differs' : 'aside',
  });
  const rest = moves.filter((move) => !planned.some((each) => each.move === move));
  const pairings = planned.flatMap((each): Pairing[] => {
    if (!each.move) {
      const instead = rest.findIndex(
        (move) => unplanned.includes(move) || (!each.acts && move.role === 'read'),
      );
      const tried = errors.find((move) => sameCall(each.parts, move));
      const model = (instead < 0 ? tried : rest.splice(instead, 1)[0])?.call ?? null;
      return [{ reflex: each.parts.call, model, status: missing.includes(each) ? 'differs' : 'aside' }];
    }
    const before = rest.splice(
      0,
      rest.filter((move) => moves.indexOf(move) < moves.indexOf(each.move as Move)).length,
    );
    return [...before.map(alone), { reflex: each.parts.call, model: each.move.call, status: 'same' }];
  });
  return [...pairings, ...rest.map(alone)];
}

function failedCheck({ steps }: ReflexFile, planned: Planned[], values: Values): string | null {
  for (const [i, step] of steps.entries()) {
    const move = planned[i]?.move;
    const reading = move && move.output !== null ? readResult(step, move.step.result, values) : undefined;
    if (reading && !reading.ok) return reading.reason.detail;
  }
  return null;
}

/** Whether the model had done just what the reflex does until one of those steps failed, and parted from it only on seeing that. */
function partedAtFailure(planned: Planned[], { errors }: Trace, unplanned: Move[]): boolean {
  for (const [i, { parts }] of planned.entries()) {
    const failure = errors.find((move) => sameCall(parts, move));
    if (!failure) continue;
    const { round } = failure.step;
    const isBefore = (move: Move | undefined) => move !== undefined && move.step.round <= round;
    return (
      planned.every(({ move, acts }, j) => !acts || isBefore(move) === j < i) && !unplanned.some(isBefore)
    );
  }
  return false;
}

const shown = (call: ToolCall) => `\`${callLine(call).slice(0, 120)}\``;

/** Whether the reflex, given these slots, has the same explained steps and arguments as the model, exploration aside. */
export function compareWithEpisode(
  file: ReflexFile,
  slots: SlotValues,
  episode: Episode,
  timeZone?: string,
): Comparison {
  const trace = traceOf(episode);
  const { moves, errors } = trace;
  const values = startingValues(file, slots, new Date(episode.at), {
    skillDir: skillFolderIn(trace),
    timeZone,
  });
  const planned = follow(file, values, moves);
  const matched = planned.flatMap(({ move }) => move ?? []);
  const last = Math.max(-1, ...matched.map((move) => moves.indexOf(move)));
  const lastAct = Math.max(-1, ...planned.map(({ move, acts }) => (move && acts ? moves.indexOf(move) : -1)));
  const others = moves.filter((move) => !matched.includes(move));

  // A check that the model skipped does no harm, unless it read something else in its place.
  const mayBeSkipped = lastAct >= 0 && others.every(({ role }) => role !== 'read');
  const missing = planned.filter(({ move, acts }) => !move && (acts || !mayBeSkipped));
  const handsOver = file.answer === 'model' && missing.length === 0;
  const unplanned = others.filter(
    (move) => move.role === 'act' && !(handsOver && moves.indexOf(move) > lastAct),
  );
  const [firstMissing] = missing;
  const failedAlike =
    unplanned.length === 0 &&
    firstMissing !== undefined &&
    errors.some((move) => sameCall(firstMissing.parts, move));

  const recovered = unplanned.length > 0 && partedAtFailure(planned, trace, unplanned);

  const answered = file.answer !== 'model';
  return {
    agreed: missing.length === 0 && unplanned.length === 0,
    failedAlike,
    recovered,
    failedCheck: () => failedCheck(file, planned, values),
    values,
    differences: [
      ...missing.map(
        ({ parts }) =>
          `The reflex runs ${shown(parts.call)}; the model did not${failedAlike || recovered ? ' get it to work' : ''}.`,
      ),
      ...unplanned.map(({ call }) => `The model ran ${shown(call)}; the reflex does not.`),
    ],
    planned: planned.map(({ parts }) => parts.call),
    actual: moves.map(({ call }) => call),
    pairings: () => pairUp(planned, trace, missing, unplanned),
    callsSaved: answered
      ? episode.api_calls
      : Math.min(episode.api_calls - 1, (moves[last]?.step.round ?? -1) + 1),
  };
}
