import type { Episode, Step } from '../../../../shared/episode.ts';
import { isKind } from '../../../../shared/hermes/tools.ts';
import { Memo } from '../../../../shared/memo.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { exitCodeOf, outputOf, wasCut, wasDenied } from '../../../hermes/tool-output.ts';
import { stepFailure } from '../../../outcomes/step-failure.ts';
import { plainlyChanges } from '../../../steps/effects.ts';
import { isHousekeeping, onlyLooks } from '../../../steps/role.ts';
import { invocationsOf } from '../../../steps/invocations.ts';
import { type CallParts, splitCall } from './call-parts.ts';

/** An `act` may change something. A `read` does not, and `explore` is the kind of read that explores. */
export type TraceRole = 'act' | 'read' | 'explore';

/** A step of an episode's real work. */
export interface TraceStep extends CallParts {
  step: Step;
  role: TraceRole;
  /** Null when it was masked or cut, so that nothing may be learned from it. */
  output: string | null;
}

export interface Trace {
  episode: Episode;
  /** The steps that worked, without the agent's own housekeeping. */
  moves: TraceStep[];
  /** The steps that failed. */
  errors: TraceStep[];
}

/** What these do depends on the conversation, a person or another agent, so the model must issue them. */
const needsModel = (step: Step): boolean => isKind(step, 'ask', 'delegate', 'remember', 'manage_skill');
const GLANCES = /^(ls|ll|pwd|cd|which|type|whoami|tree|file|stat|cat|head|tail|wc|man|echo)$/;

function roleOf(call: ToolCall, head: string): TraceRole {
  if (!onlyLooks(call)) return 'act';
  return isKind(call, 'read', 'find') ||
    GLANCES.test(head) ||
    invocationsOf(call).some(({ args }) => args.includes('--help'))
    ? 'explore'
    : 'read';
}

const examined = new Memo<CallParts & { role: TraceRole }>(2000);
const LONGEST_KEPT = 2000;

/** A call's parts and role. A cron job repeats its commands word for word, so they are parsed once. */
export function classifyCall(call: ToolCall): CallParts & { role: TraceRole } {
  const key = JSON.stringify(call);
  const afresh = (): CallParts & { role: TraceRole } => {
    const { frame, head, parts } = splitCall(call);
    return { call, frame, head, parts, role: roleOf(call, head) };
  };
  if (key.length >= LONGEST_KEPT) return afresh();
  const { call: same, frame, head, parts, role } = examined.get(key, afresh);
  return { call: same, frame, head, role, parts: parts.map((part) => ({ ...part })) };
}

export function traceStepOf(step: Step): TraceStep {
  const { result } = step;
  const output = result?.exact && !wasCut(result) ? outputOf(step.tool, result) : null;
  const { call, frame, head, parts, role } = classifyCall({ tool: step.tool, args: step.args });
  return { call, frame, head, parts, role, step, output };
}

/** Whether a reflex may hold this step at all. */
export function isCompilable({ step }: TraceStep): boolean {
  return step.exact && !needsModel(step);
}

const ORIENTS = /^(pwd|cd|which|type|whoami|man)$/;
const MANUAL = /(^|[/\\])(README|SKILL|AGENTS|CLAUDE)(\.\w+)?$/i;
const CANNOT_RUN = new Set<unknown>([126, 127]);

/** Whether the step only showed the model how to do the work. Any other look may have told it whether to. */
export function isOrientation({ call, head, parts, role, step }: TraceStep): boolean {
  if (CANNOT_RUN.has(exitCodeOf(step.result))) return true;
  if (role !== 'explore') return false;
  const invocations = invocationsOf(call);
  if (invocations.length > 1)
    return invocations.every(({ program }) => ORIENTS.test(program) || program === 'ls');
  const listsFolder =
    /^(ls|ll|tree)$/.test(head) && parts.every(({ text }) => /^(\.|(\.\/)?(bin|scripts)\/?)$/.test(text));
  return (
    ORIENTS.test(head) ||
    listsFolder ||
    invocations.some(({ args }) => args.includes('--help')) ||
    parts.some(({ text }) => MANUAL.test(text) || (head !== 'ls' && /\.(sh|py)$/.test(text)))
  );
}

/** Whether a failed step's exit code was its answer: it changes nothing that shows, and the model did not try it again. */
export function answersByExit({ call, head, role, step }: TraceStep, worked: TraceStep[]): boolean {
  const exit = exitCodeOf(step.result);
  if (exit === null || exit < 1 || exit >= 124 || plainlyChanges(call)) return false;
  const later = worked.filter((move) => move.step.round > step.round);
  return role === 'act'
    ? later.length > 0 && later.every((move) => move.head !== head)
    : later.every((move) => move.head !== head || move.role === 'act');
}

const isWork = (step: Step) => !isHousekeeping(step) || needsModel(step);
const worked = (step: Step) => step.result !== null && !stepFailure(step) && !wasDenied(step.result);

/** The first act among a trace's moves, found without reading the steps after it. */
export function firstActOf({ steps }: Episode): CallParts | undefined {
  for (const step of steps.filter(isWork)) {
    const call = classifyCall({ tool: step.tool, args: step.args });
    if (call.role === 'act' && worked(step)) return call;
  }
  return undefined;
}

/** From 0.21.5 Hermes overwrites only a file that it has read, so such a read is part of the work. */
function keepReadsBeforeWrites(moves: TraceStep[]): void {
  const written = new Set<unknown>();
  for (const move of moves.toReversed()) {
    if (isKind(move.step, 'write')) written.add(move.step.args.path);
    else if (isKind(move.step, 'read') && written.has(move.step.args.path)) move.role = 'read';
  }
}

export function traceOf(episode: Episode): Trace {
  const trace: Trace = { episode, moves: [], errors: [] };
  for (const step of episode.steps.filter(isWork))
    (worked(step) ? trace.moves : trace.errors).push(traceStepOf(step));
  keepReadsBeforeWrites(trace.moves);
  return trace;
}

/** The folder of the skill whose own files the episode's steps name, if they name any. */
export function skillFolderIn({ moves }: Trace): string | undefined {
  const inSkill =
    /((?:\/|[A-Za-z]:\\)[^\s"']*[/\\]skills[/\\][^\s"']+?)[/\\](?:scripts|references|templates|assets)[/\\]/;
  const texts = moves.flatMap(({ call }) =>
    Object.values(call.args).filter((value) => typeof value === 'string'),
  );
  return texts.flatMap((text) => inSkill.exec(text.slice(0, 2000))?.[1] ?? [])[0];
}
