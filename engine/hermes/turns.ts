import type { Episode, RunNotice, PromptInput, Step } from '../../shared/episode.ts';
import { isKind } from '../../shared/hermes/tools.ts';
import { Memo } from '../../shared/memo.ts';
import { hasNotepad, type JobPrompt } from './cron-prompt.ts';
import type { Message } from './messages.ts';
import { beginsOtherWork, saysIterationsRanOut, saysTurnFailed, steeringIn } from './notices.ts';
import { type HermesRequest, requestOf } from './request.ts';
import { type LoadedSkill, viewedSkill } from './skill-markers.ts';
import { toolResultOf, wasInterrupted } from './tool-results.ts';

/** One request and the work on it, as Hermes recorded it: nothing is masked or cut yet. */
export interface Turn {
  messageId: number;
  /** Seconds since the epoch. */
  at: number;
  lastAt: number;
  /** Seconds spent working, without the waits for a background job's notice. */
  seconds: number;
  request: HermesRequest;
  skills: LoadedSkill[];
  inputs: PromptInput[];
  notices: RunNotice[];
  /** The first thing in its rows that the desk does not know. */
  unknown: string | null;
  steps: Step[];
  reply: string | null;
  ending: Exclude<Episode['ending'], 'running'>;
  undone: boolean;
  /** The rows that a model wrote. */
  modelCalls: number;
}

/** The plugin gives a reflex's calls ids that start with this. */
const REFLEX_CALL = 'rfx';
/** A reflex's answer has no marker, but no model replies this fast. */
const REFLEX_ANSWER_SECONDS = 0.4;
const SAME_FLUSH_SECONDS = 5;

export function isReflexStep(step: Step): boolean {
  return step.call_id.startsWith(REFLEX_CALL);
}

class TurnBuilder {
  readonly turn: Turn;
  #waiting: { step: Step; at: number }[] = [];
  #rounds = 0;
  #cutOff = false;
  #noticeAt: number | null = null;

  constructor(message: Message, request: HermesRequest) {
    const { id, at, undone } = message;
    this.turn = {
      messageId: id,
      at,
      lastAt: at,
      seconds: 0,
      undone,
      request: message.attachments ? { ...request, exact: false } : request,
      skills: [...request.skills],
      inputs: [...request.inputs],
      notices: [...request.notices],
      unknown: message.unknown ?? request.unknown,
      steps: [],
      reply: null,
      ending: 'no_reply',
      modelCalls: 0,
    };
  }

  /** A row that is no request. */
  take(message: Message, stampsLive: boolean): void {
    this.turn.unknown ??= message.unknown;
    if (message.role === 'tool') this.#result(message);
    else if (message.role === 'assistant' && this.#owns(message, stampsLive)) this.#assistant(message);
    else if (message.role === 'user' && !message.observed) this.#notice(message);
  }

  #notice(message: Message): void {
    const steering = steeringOf(message);
    if (steering !== null) this.#steer(steering);
    this.#noticeAt = message.at;
    if (saysIterationsRanOut(message.text)) this.turn.notices.push('iteration_limit');
  }

  /** The work now follows more than the request's words. */
  #steer(words: string): void {
    const { turn } = this;
    turn.request = { ...turn.request, exact: false };
    turn.inputs.push({ name: 'steer', output: words, failed: false, exact: true });
  }

  /** False for rows whose request Hermes lost, and for deliveries that it mirrors into a chat. */
  #owns(message: Message, stampsLive: boolean): boolean {
    if (this.turn.ending !== 'replied' || this.#noticeAt !== null) return true;
    return message.at - this.turn.lastAt < SAME_FLUSH_SECONDS || (stampsLive && message.finish !== null);
  }

  #assistant(message: Message): void {
    const { turn } = this;
    const waited = this.#advance(message);
    if (message.calls.length > 0) return this.#calls(message);
    if (message.label === 'failed_turn' || saysTurnFailed(message.text)) {
      if (turn.ending === 'no_reply') turn.notices.push('turn_failed');
      return;
    }
    // Hermes keeps the roles alternating with an empty row of its own.
    if (message.label === 'notice' && message.text === '') return;
    if (message.finish === null && message.text.startsWith('Operation interrupted')) {
      turn.ending = 'interrupted';
      return;
    }
    const last = turn.steps.at(-1);
    if (!(last && isReflexStep(last) && waited < REFLEX_ANSWER_SECONDS)) turn.modelCalls++;
    if (message.text.trim() === '' || message.text === '(empty)') return;
    turn.reply = this.#cutOff ? `${turn.reply ?? ''} ${message.text}` : message.text;
    turn.ending = 'replied';
    this.#cutOff = message.finish === 'length';
  }

  #result(message: Message): void {
    const index = this.#waiting.findIndex(({ step }) => step.call_id === message.callId || !message.callId);
    const [call] = index < 0 ? [] : this.#waiting.splice(index, 1);
    if (!call) return;
    this.#advance(message);
    const result = toolResultOf(message.text);
    call.step.result = result;
    const steering = steeringIn(result.text);
    if (steering !== null) this.#steer(steering);
    call.step.duration_ms = Math.max(0, Math.round((message.at - call.at) * 1000));
    if (wasInterrupted(result)) this.turn.ending = 'interrupted';
    const skill =
      isKind(call.step, 'view_skill') && !call.step.args.file_path ? viewedSkill(result.fields) : null;
    if (skill) this.turn.skills.push(skill);
  }

  #advance(message: Message): number {
    const waited = Math.max(0, message.at - (this.#noticeAt ?? this.turn.lastAt));
    this.turn.seconds += waited;
    this.turn.lastAt = Math.max(this.turn.lastAt, message.at);
    this.#noticeAt = null;
    return waited;
  }

  #calls({ calls, text, at }: Message): void {
    const round = this.#rounds++;
    const steps = calls.map(
      (call, i): Step => ({
        call_id: call.id,
        tool: call.name,
        args: call.args ?? {},
        exact: call.args !== null,
        round,
        said: i === 0 ? text : '',
        result: null,
        duration_ms: null,
      }),
    );
    if (!steps.every(isReflexStep)) this.turn.modelCalls++;
    this.turn.steps.push(...steps);
    this.turn.ending = 'no_reply';
    this.#cutOff = false;
    this.#waiting = steps.map((step) => ({ step, at }));
  }
}

/** A cron job's message, with its skills' whole text, is the same in run after run. */
const marked = new Memo<HermesRequest>(100);
const LONGEST_KEPT = 100_000;
const NO_REQUEST = requestOf('');

function steeringOf({ role, label, text }: Message): string | null {
  if (label === 'steer') return steeringIn(text) ?? text;
  return role === 'user' && text.startsWith('[OUT-OF-BAND') ? steeringIn(text) : null;
}

function requestIn(message: Message, jobPrompt?: JobPrompt): HermesRequest | null {
  if (message.role !== 'user' || message.observed || message.label || steeringOf(message) !== null)
    return null;
  const { text } = message;
  const recurs = text[0] === '[' && text.length < LONGEST_KEPT && !hasNotepad(text);
  const request = recurs ? marked.get(text, requestOf) : requestOf(text, jobPrompt);
  return request.from === 'hermes' ? null : request;
}

/** The rows before the first request: in a child session, the rest of a turn that its parent began. */
export function rowsBeforeFirstRequest(messages: Message[]): Message[] {
  const first = messages.findIndex((message) => requestIn(message) !== null);
  return first < 0 ? messages : messages.slice(0, first);
}

/** Cuts rows, already free of copies, into turns. Work that follows a notice belongs to the turn before it. */
export function turnsOf(messages: Message[], stampsLive: boolean, jobPrompt?: JobPrompt): Turn[] {
  const builders: TurnBuilder[] = [];
  let current: TurnBuilder | undefined;
  for (const message of messages) {
    const request = requestIn(message, jobPrompt);
    if (request) {
      // A row of an unknown kind may as well belong to the turn that is under way.
      if (current && current.turn.ending !== 'replied') current.turn.unknown ??= message.unknown;
      current = new TurnBuilder(message, request);
      builders.push(current);
    } else if (message.undone && !current?.turn.undone) continue;
    else if (message.role === 'user' && beginsOtherWork(message.text)) current = undefined;
    else if (current) current.take(message, stampsLive);
    else if (message.unknown) builders.push((current = new TurnBuilder(message, NO_REQUEST)));
  }
  return builders.map((builder) => builder.turn);
}
