import type { Episode, Step } from '../../../../shared/episode.ts';
import { isKind, isShellCall, type ToolKind } from '../../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { meansSilence } from '../../../hermes/turn.ts';
import { stepFailure } from '../../../outcomes/step-failure.ts';
import { changesSomething, effectsOf, plainlyChanges } from '../../../steps/effects.ts';
import { type Invocation, invocationsOf } from '../../../steps/invocations.ts';
import { isInterpreter } from '../../../steps/programs.ts';
import type { RecordedWork } from '../../../steps/recording.ts';
import { isHousekeeping, onlyLooks } from '../../../steps/role.ts';
import { sameWork, workOf } from '../../../steps/work.ts';
import { classifyCall } from '../../learn/compiling/trace.ts';
import type { Retraced, Retracing } from './retrace.ts';

/** Where a reflex's steps and the model's part, digging and failed attempts aside. */
export interface Differences {
  /** The reflex's steps that the model did not take. */
  missing: Retraced[];
  /** The model's acts that the reflex lacks, and would not have left to it. */
  unplanned: RecordedWork[];
  /** The reflex's step that failed for the model too. */
  failed: Retraced | undefined;
  /** The model's acts once that step had failed, or once the reflex would have handed over. */
  afterwards: RecordedWork[];
  /** Code that a job's model wrote on the spot, with no known effect, in a run that then had nothing to report. */
  probes: RecordedWork[];
}

/** Of the agent's own housekeeping, these are what a person may have asked for. */
const ASKED_FOR: ToolKind[] = ['ask', 'remember', 'manage_skill'];
const SCRATCH = /^\/(var\/|private\/)?tmp\//;

/** The program and its subcommand. */
const verbOf = ({ program, args: [first = '-'] }: Invocation): string =>
  first.startsWith('-') || /[./]/.test(first) ? program : `${program} ${first}`;

/** Whether every program of the call that may act is one that the others run, at most with other options. */
export function isVariantOf(call: ToolCall, others: ToolCall[]): boolean {
  const known = new Set(others.flatMap(invocationsOf).map(verbOf));
  const own = invocationsOf(call);
  const acting = own.filter(({ effects }) => effects.some(({ kind }) => changesSomething(kind)));
  return (
    own.length > 0 && (acting.length > 0 ? acting : own.slice(0, 1)).every((each) => known.has(verbOf(each)))
  );
}

/** It is known to change something other than a scratch file. */
export function leavesAMark(call: ToolCall): boolean {
  return effectsOf(call).some(
    ({ kind, detail }) =>
      kind !== 'unknown' && changesSomething(kind) && !(kind === 'writes' && SCRATCH.test(detail)),
  );
}

/** A job's model runs the job's own program again, with other options, to be sure of what it saw. */
function isDigging({ work }: RecordedWork, own: ToolCall[], cwd: string | null): boolean {
  if (isShellCall(work.call) && !leavesAMark(work.call) && isVariantOf(work.call, own)) return true;
  return own.some((call) => workOf(call, cwd).some((each) => sameWork(each, work)));
}

/** All that it may do lies in code that the call itself spells out. */
function isOwnCode(call: ToolCall): boolean {
  if (leavesAMark(call)) return false;
  if (isKind(call, 'code')) return true;
  const unknown = invocationsOf(call).filter(({ effects }) => effects.some(({ kind }) => kind === 'unknown'));
  return unknown.length > 0 && unknown.every(({ program }) => isInterpreter(program));
}

export function differencesOf(
  { ending, moves, rest }: Retracing,
  { steps, kind, cwd, reply }: Episode,
): Differences {
  const isJob = kind === 'cron';
  const stepAt = (at: number): Step => steps[at] as Step;
  const hasFailed = (at: number): boolean => stepAt(at).result === null || stepFailure(stepAt(at)) !== null;
  // A job's branch may be for an output that tells of an error.
  const failed = moves.find(({ used, accepted }) => !(isJob && accepted) && used.some(hasFailed));
  const reached = failed ? moves.slice(0, moves.indexOf(failed) + 1) : moves;
  const made = reached.filter(({ used }) => used.length > 0);
  const acted = made.filter((move) => move === failed || !onlyLooks(move.call));
  const others = rest.filter(
    ({ step, work: { call } }) => (!isHousekeeping(call) || isKind(call, ...ASKED_FOR)) && !hasFailed(step),
  );

  // A look that the model skipped does no harm, unless it read something else in its place.
  const mayBeSkipped =
    !isJob && acted.length > 0 && others.every(({ work }) => classifyCall(work.call).role !== 'read');
  const missing = reached.filter(({ used, call }) => used.length === 0 && !(mayBeSkipped && onlyLooks(call)));
  const own = moves.map(({ call }) => call);
  const doings = others.filter((each) => !onlyLooks(each.work.call) && !(isJob && isDigging(each, own, cwd)));
  const probes = isJob && meansSilence(reply ?? '') ? doings.filter(({ work }) => isOwnCode(work.call)) : [];
  const acts = doings.filter((each) => !probes.includes(each));
  const leavesTheRest = (ending.state !== 'answered' || failed !== undefined) && missing.length === 0;
  const end = leavesTheRest ? Math.max(-1, ...acted.flatMap(({ used }) => used)) : Infinity;
  // What a job's model does before the job's own steps is part of the job only if it leaves a mark.
  const matters = ({ work }: RecordedWork): boolean => !isJob || !leavesTheRest || plainlyChanges(work.call);
  return {
    missing,
    failed,
    probes,
    unplanned: acts.filter((each) => each.step < end && matters(each)),
    afterwards: acts.filter(({ step }) => step >= end),
  };
}
