import { randomBytes } from 'node:crypto';
import type { IfLost, OfferedTools, PluginInstruction, StepDone } from '../../shared/bridge.ts';
import type { Fit, RunStep } from '../../shared/decision.ts';
import { callText } from '../../shared/reflex/wording.ts';
import type { PromptInput } from '../../shared/episode.ts';
import type { Reason } from '../../shared/reason.ts';
import type { ReflexStep } from '../../shared/reflex/steps.ts';
import { keptText } from '../episodes/kept-text.ts';
import { outputOf, RESULT_PATTERNS } from '../hermes/tool-output.ts';
import { toolResultOf } from '../hermes/tool-results.ts';
import { asOffered, meansSilence, pointsToEarlierResult } from '../hermes/turn.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { asksFirst, isReadOnly } from '../steps/effects.ts';
import { valuesToConfirm } from '../reflexes/match/new-values.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import { pinCall } from '../reflexes/program/pin.ts';
import {
  type Ending as Interpreted,
  interpret,
  type PendingStep,
  type StepReply,
} from '../reflexes/program/interpreter.ts';
import { startingValues } from '../reflexes/program/render.ts';
import type { Desk } from '../store/desk.ts';
import { lastSeen } from './last-seen.ts';
import { endsTheTurn } from './rules.ts';
import { noteForModel, reportForPerson, signature } from './run-wording.ts';
import { beginRun, type RunEnd, endRun, recordChecks, recordSteps } from './runs.ts';
import { withoutSecrets } from './stored.ts';

const KEPT_OUTPUT = 2000;

/** A run under way. Its values stay in this process, so an engine that restarts can never resume or repeat it. */
export interface LiveRun {
  seq: number;
  reflex: Reflex;
  fit: Fit;
  offer: OfferedTools;
  /** The decision's id, for a reply that is read in a chat where it is not the latest request. */
  cited?: string;
  inputs: PromptInput[];
  interpreter: Generator<PendingStep, Interpreted, StepReply>;
  steps: RunStep[];
  ending?: RunEnd;
}

/** Nine letters and digits suit every provider's rule for ids, and `rfx` marks the step as ours in state.db. */
const newCallId = (): string => `rfx${randomBytes(3).toString('hex')}`;

const isJob = ({ reflex }: LiveRun): boolean => reflex.file.when.scope.cron_job !== undefined;

/** A lookup that does not find a new value has done its work, whatever it exits with. */
const isLookingUp = ({ fit, steps }: LiveRun): boolean =>
  fit.new_values?.some(({ lookup }) => !steps.some(({ id, status }) => id === lookup && status === 'ok')) ??
  false;

function end(
  desk: Desk,
  run: LiveRun,
  ending: RunEnd,
  planned = run.reflex.file.steps.length,
): PluginInstruction {
  const { name } = run.reflex;
  run.ending = ending;
  endRun(desk, run.seq, run.steps, ending);
  return ending.state === 'stopped'
    ? { do: 'answer', text: reportForPerson(name, ending.detail, run.steps, planned), final: true }
    : { do: 'model', note: noteForModel(name, ending.detail, run.steps, planned) };
}

/** How common clients say that a request was sent and never answered. The plugin reads it as a Python pattern too. */
const UNANSWERED =
  '[Tt]imed out|ReadTimeout|TimeoutError|ETIMEDOUT|[Dd]eadline exceeded|[Cc]onnection (reset|aborted)|ECONNRESET|Empty reply';

/**
 * A command that gave up waiting may have taken effect, and the model would try it again. A job's is left to the model,
 * since a timeout is just the news that most jobs are there to report.
 */
function asUnknownIfCutOff(run: LiveRun, reason: Reason, output: string): Reason {
  const issued = run.steps.at(-1);
  if (
    reason.code !== 'check_failed' ||
    isJob(run) ||
    !issued ||
    isReadOnly(issued) ||
    !new RegExp(UNANSWERED).test(output)
  )
    return reason;
  return {
    code: 'result_unknown',
    detail: 'Its last step timed out or lost its connection, and may have taken effect.',
  };
}

function afterFailure(desk: Desk, run: LiveRun, reason: Reason): PluginInstruction {
  const issued = run.steps.at(-1);
  const denied = reason.code === 'denied';
  if (issued && issued.status !== 'ok') {
    issued.status = denied ? 'denied' : reason.code === 'result_unknown' ? 'unknown' : 'failed';
    issued.detail = reason.detail;
  }
  const state = issued && endsTheTurn(issued, reason) ? 'stopped' : 'fell_back';
  // A person's "no" says nothing about whether the reflex works. Nor does a job's own command that exits with an
  // error: the model would have run it too, and the fault is the news that the job is there to report.
  const blameless = denied || (reason.code === 'check_failed' && (isJob(run) || isLookingUp(run)));
  return end(desk, run, { state, detail: reason.detail, outcome: blameless ? 'unknown' : 'failure' });
}

/** No branch fits. That is how a reflex meets news, and counts neither for it nor against it. */
function afterNews(desk: Desk, run: LiveRun, { detail }: Reason): PluginInstruction {
  const issued = run.steps.at(-1);
  if (issued && issued.status !== 'ok') Object.assign(issued, { status: 'ok', detail });
  return end(desk, run, { state: 'handed_over', detail, outcome: 'unknown' });
}

function finish(desk: Desk, run: LiveRun, ending: Interpreted): PluginInstruction {
  const { reflex, steps, cited } = run;
  const { state, reason, branch, answer } = ending;
  const outputs = [...run.inputs, ...ending.played].map(({ output }) => output);
  recordChecks(desk, run.seq, ending, isJob(run) ? withoutSecrets(ending.seen, outputs) : null);
  if (branch === null && reason) {
    if (state !== 'fell_back') return afterNews(desk, run, reason);
    return afterFailure(desk, run, asUnknownIfCutOff(run, reason, outputs.at(-1) ?? ''));
  }
  const passed = steps.length > 0 ? 'Its steps all passed their checks' : 'Its checks held';
  if (answer === null) {
    const order = end(desk, run, { state, detail: `${passed}.`, outcome: 'success' }, steps.length);
    return order.do === 'model' && steps.length > 0
      ? { ...order, signature: signature(reflex.name, false, cited) }
      : order;
  }
  end(desk, run, { state, detail: `${passed}, and it gave the answer.`, outcome: 'success' });
  return {
    do: 'answer',
    text: meansSilence(answer, isJob(run) ? 'cron' : 'chat')
      ? answer
      : `${answer}\n\n${signature(reflex.name, true, cited)}`,
  };
}

function question({ reflex, fit, steps }: LiveRun, step: ReflexStep, issued: RunStep): string | null {
  const unseen = steps.length === 1 ? valuesToConfirm(reflex.file.slots, fit.slots) : [];
  if (unseen.length > 0)
    return `The reflex ${reflex.name} has not seen ${unseen.join(' or ')} before. It would run: ${fit.steps.map(callText).join('; then ')}`;
  if (reflex.state === 'supervised' && steps.length === 1) {
    return `The supervised reflex ${reflex.name} would run: ${fit.steps.map(callText).join('; then ')}`;
  }
  return asksFirst(step) ? `The reflex ${reflex.name} would run: ${callText(issued)}` : null;
}

function ifLost({ reflex: { name, file }, steps }: LiveRun, issued: RunStep): IfLost {
  const why = 'Reflex Desk stopped answering';
  const unanswered =
    file.when.scope.cron_job === undefined ? `|^(?=.*"exit_code": [1-9]).*(${UNANSWERED})` : '';
  return {
    stop_on: isReadOnly(issued)
      ? RESULT_PATTERNS.denied
      : `${RESULT_PATTERNS.denied}|${RESULT_PATTERNS.cutShort}${unanswered}`,
    report: reportForPerson(
      name,
      `Its last step was refused or cut short, and ${why}.`,
      steps,
      file.steps.length,
    ),
    note: noteForModel(name, `${why}, so the last result was not checked.`, steps, file.steps.length),
  };
}

function issue(desk: Desk, run: LiveRun, { step, call: rendered }: PendingStep): PluginInstruction {
  const call = asOffered(pinCall(rendered, run.reflex.file.when.scope.cwd), run.offer);
  if (!call) throw new Error(`Hermes does not offer ${step.tool}, and the gates let the run begin.`);
  const issued: RunStep = {
    ...rendered,
    id: step.id,
    call_id: newCallId(),
    status: 'issued',
    output: '',
    detail: '',
    duration_ms: null,
  };
  run.steps.push(issued);
  recordSteps(desk, run.seq, run.steps);
  return {
    do: 'call',
    ...call,
    call_id: issued.call_id,
    confirm: question(run, step, issued),
    if_lost: ifLost(run, issued),
  };
}

export function startRun(
  desk: Desk,
  about: Pick<LiveRun, 'seq' | 'reflex' | 'fit' | 'offer' | 'cited'>,
  { at: now, inputs }: { at: Date; inputs: PromptInput[] },
): [LiveRun, PluginInstruction] {
  const { seq, reflex, fit } = about;
  const timeZone = timeZoneOf(desk);
  const values = startingValues(reflex.file, fit.slots, now, { skillDir: reflex.skill_dir, timeZone });
  const last = lastSeen(desk, reflex.file, reflex);
  const run = {
    ...about,
    inputs,
    steps: [],
    interpreter: interpret(reflex.file, { values, inputs, now, timeZone, last }),
  };
  beginRun(desk, seq, reflex, reflex.state === 'supervised');
  const first = run.interpreter.next(null);
  return [run, first.done ? finish(desk, run, first.value) : issue(desk, run, first.value)];
}

/** Reads the result of the step that was last issued, and says what comes next. */
export function continueRun(desk: Desk, run: LiveRun, done: StepDone): PluginInstruction {
  const issued = run.steps.at(-1);
  if (run.ending || issued?.call_id !== done.call_id)
    throw new Error(`Step ${done.call_id} is not the one that is awaited.`);
  const result = done.result && toolResultOf(done.result.text);
  issued.output = result ? keptText(outputOf(issued.tool, result), KEPT_OUTPUT) : '';
  issued.duration_ms = done.result?.duration_ms ?? null;
  const leave = (detail: string): PluginInstruction => {
    issued.status = 'ok';
    return end(desk, run, { state: 'fell_back', detail, outcome: 'unknown' });
  };
  if (done.result?.blocked)
    return afterFailure(desk, run, { code: 'denied', detail: `Step "${issued.id}" was not permitted.` });
  if (result && pointsToEarlierResult(result))
    return leave(`Step "${issued.id}" pointed to an earlier result.`);

  const next = run.interpreter.next(result);
  const played = next.value.played.at(-1);
  if (played?.accepted) {
    Object.assign(issued, { status: 'ok', detail: played.checks.map(({ check }) => check).join(', ') });
    if (done.steered) return leave('The person said more while it ran.');
  }
  return next.done ? finish(desk, run, next.value) : issue(desk, run, next.value);
}
