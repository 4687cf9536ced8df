import { randomBytes } from 'node:crypto';
import type { IfLost, Offer, Order, StepDone } from '../../shared/bridge.ts';
import type { Fit, RunStep } from '../../shared/decision.ts';
import { callText } from '../../shared/reflex/wording.ts';
import type { Reason } from '../../shared/reason.ts';
import type { ReflexStep } from '../../shared/reflex/steps.ts';
import type { Values } from '../../shared/reflex/template.ts';
import { RESULT_PATTERNS } from '../hermes/tool-output.ts';
import { toolResultOf } from '../hermes/tool-results.ts';
import { asOffered, meansSilence, pointsToEarlierResult } from '../hermes/turn.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import { asksFirst, isReadOnly } from '../steps/effects.ts';
import { valuesToConfirm } from '../reflexes/match/text-value.ts';
import type { Reflex } from '../reflexes/registry/reflexes.ts';
import { pinCall } from '../reflexes/program/pin.ts';
import { renderAnswer, renderStep, startingValues } from '../reflexes/program/render.ts';
import { readResult } from '../reflexes/program/result.ts';
import type { Desk } from '../store/desk.ts';
import { endsTheTurn } from './rules.ts';
import { noteForModel, reportForPerson, signature } from './run-wording.ts';
import { beginRun, type Ending, endRun, recordSteps } from './runs.ts';

const KEPT_OUTPUT = 2000;

/** A run under way. Its values stay in this process, so an engine that restarts can never resume or repeat it. */
export interface LiveRun {
  seq: number;
  reflex: Reflex;
  fit: Fit;
  offer: Offer;
  /** The decision's id, for a reply that is read in a chat where it is not the latest request. */
  cited?: string;
  values: Values;
  steps: RunStep[];
  ending?: Ending;
}

/** Nine letters and digits suit every provider's rule for ids, and `rfx` marks the step as ours in state.db. */
const newCallId = (): string => `rfx${randomBytes(3).toString('hex')}`;

function end(desk: Desk, run: LiveRun, ending: Ending): Order {
  const { name, file } = run.reflex;
  run.ending = ending;
  endRun(desk, run.seq, run.steps, ending);
  if (ending.state === 'stopped')
    return {
      do: 'answer',
      text: reportForPerson(name, ending.detail, run.steps, file.steps.length),
      final: true,
    };
  const note = noteForModel(name, ending.detail, run.steps, file.steps.length);
  return ending.state === 'handed_over'
    ? { do: 'model', note, signature: signature(name, false, run.cited) }
    : { do: 'model', note };
}

function finish(desk: Desk, run: LiveRun): Order {
  const answer = renderAnswer(run.reflex.file, run.values);
  if (!answer.ok || !answer.text?.trim()) {
    return end(desk, run, {
      state: 'handed_over',
      detail: 'Its steps all passed their checks.',
      outcome: 'success',
    });
  }
  end(desk, run, {
    state: 'answered',
    detail: 'Its steps all passed their checks, and it gave the answer.',
    outcome: 'success',
  });
  return {
    do: 'answer',
    text: meansSilence(answer.text)
      ? answer.text
      : `${answer.text}\n\n${signature(run.reflex.name, true, run.cited)}`,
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
  return {
    stop_on: isReadOnly(issued)
      ? RESULT_PATTERNS.denied
      : `${RESULT_PATTERNS.denied}|${RESULT_PATTERNS.cutShort}`,
    report: reportForPerson(
      name,
      `Its last step was refused or cut short, and ${why}.`,
      steps,
      file.steps.length,
    ),
    note: noteForModel(name, `${why}, so the last result was not checked.`, steps, file.steps.length),
  };
}

function issueNext(desk: Desk, run: LiveRun): Order {
  const { file } = run.reflex;
  const step = file.steps[run.steps.length];
  if (!step) return finish(desk, run);
  const rendered = renderStep(step, run.values);
  if (!rendered.ok)
    return end(desk, run, { state: 'fell_back', detail: rendered.reason.detail, outcome: 'failure' });
  const call = asOffered(pinCall(rendered.call, file.when.scope.cwd), run.offer);
  if (!call) throw new Error(`Hermes does not offer ${step.tool}, and the gates let the run begin.`);
  const issued: RunStep = {
    ...rendered.call,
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
  askedAt: Date,
): [LiveRun, Order] {
  const { seq, reflex, fit } = about;
  const run = {
    ...about,
    steps: [],
    values: startingValues(reflex.file, fit.slots, askedAt, {
      skillDir: reflex.skill_dir,
      timeZone: timeZoneOf(desk),
    }),
  };
  beginRun(desk, seq, reflex, reflex.state === 'supervised');
  return [run, issueNext(desk, run)];
}

function afterFailure(desk: Desk, run: LiveRun, issued: RunStep, reason: Reason): Order {
  const denied = reason.code === 'denied';
  issued.status = denied ? 'denied' : reason.code === 'result_unknown' ? 'unknown' : 'failed';
  issued.detail = reason.detail;
  // A person's "no" says nothing about whether the reflex works.
  const outcome = denied ? 'unknown' : 'failure';
  return end(desk, run, {
    state: endsTheTurn(issued, reason) ? 'stopped' : 'fell_back',
    detail: reason.detail,
    outcome,
  });
}

/** Reads the result of the step that was last issued, and says what comes next. */
export function continueRun(desk: Desk, run: LiveRun, done: StepDone): Order {
  const issued = run.steps.at(-1);
  const step = run.reflex.file.steps[run.steps.length - 1];
  if (run.ending || !step || issued?.call_id !== done.call_id)
    throw new Error(`Step ${done.call_id} is not the one that is awaited.`);
  const result = done.result && toolResultOf(done.result.text);
  const reading = readResult(step, result, run.values);
  Object.assign(issued, {
    status: 'ok',
    output: reading.output.slice(0, KEPT_OUTPUT),
    duration_ms: done.result?.duration_ms ?? null,
  });
  if (done.result?.blocked)
    return afterFailure(desk, run, issued, {
      code: 'denied',
      detail: `Step "${step.id}" was not permitted.`,
    });
  if (result && pointsToEarlierResult(result)) {
    return end(desk, run, {
      state: 'fell_back',
      detail: `Step "${step.id}" pointed to an earlier result.`,
      outcome: 'unknown',
    });
  }
  if (!reading.ok) return afterFailure(desk, run, issued, reading.reason);
  issued.detail = reading.checks.map(({ check }) => check).join(', ');
  if (done.steered)
    return end(desk, run, {
      state: 'fell_back',
      detail: 'The person said more while it ran.',
      outcome: 'unknown',
    });
  run.values = { ...run.values, ...reading.values };
  return issueNext(desk, run);
}
