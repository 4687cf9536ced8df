import { exactText } from '../text/decode.ts';
import { isMapping } from './yaml.ts';

export interface MessageToolCall {
  id: string;
  name: string;
  /** Null when the model's arguments are not a JSON object. */
  args: Record<string, unknown> | null;
}

/** One row of Hermes's `messages`, the same for every version. */
export interface Message {
  id: number;
  role: string;
  text: string;
  /** The row also held parts that are not text, such as an image. */
  attachments: boolean;
  calls: MessageToolCall[];
  /** The call that a `tool` row answers. */
  callId: string;
  /** Seconds since the epoch. */
  at: number;
  finish: string | null;
  undone: boolean;
  /** Group chatter that nobody addressed to the agent. */
  observed: boolean;
  /** What Hermes marks it as: its own notice, the person's words in mid-turn, or its own end to a failed turn. */
  label: 'notice' | 'steer' | 'failed_turn' | null;
  /** Names its kind or role, if that is one which the desk does not know. */
  unknown: string | null;
  flaggedSummary: boolean;
}

export const MESSAGE_COLUMNS = [
  'id',
  'role',
  'content',
  'tool_calls',
  'tool_call_id',
  'timestamp',
  'finish_reason',
  'active',
  'compacted',
  'observed',
  'display_kind',
  '_compressed_summary',
] as const;

const PARTS_PREFIX = '\0json:';
const ROLES = new Set(['user', 'assistant', 'tool', 'system', 'session_meta']);
/** By `display_kind`. */
const LABELS = new Map<string, Message['label']>([
  ['', null],
  ['skill_invocation', null],
  ['hidden', 'notice'],
  ['model_switch', 'notice'],
  ['personality_switch', 'notice'],
  ['auto_continue', 'notice'],
  ['async_delegation_complete', 'notice'],
  ['process_complete', 'notice'],
  ['internal_notification', 'notice'],
  ['steer', 'steer'],
  ['failed_turn', 'failed_turn'],
]);
const LAST_SECOND = Date.UTC(9999, 0) / 1000;

export function jsonOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Buffer.isBuffer(value)) return exactText(value);
  return typeof value === 'number' ? String(value) : '';
}

function contentOf(raw: string): { text: string; attachments: boolean } {
  if (!raw.startsWith(PARTS_PREFIX)) return { text: raw, attachments: false };
  const json = raw.slice(PARTS_PREFIX.length);
  const parts = jsonOrNull(json);
  if (!Array.isArray(parts)) return { text: json, attachments: false };
  const texts = parts
    .map((part: unknown) => (isMapping(part) ? part.text : part))
    .filter((t) => typeof t === 'string');
  return { text: texts.join('\n'), attachments: texts.length < parts.length };
}

function callsOf(json: string): MessageToolCall[] {
  const calls = json ? jsonOrNull(json) : null;
  if (!Array.isArray(calls)) return [];
  return calls.filter(isMapping).map((call) => {
    const target = isMapping(call.function) ? call.function : call;
    const args =
      typeof target.arguments === 'string' ? jsonOrNull(target.arguments || '{}') : target.arguments;
    return {
      id: textOf(call.id ?? call.call_id),
      name: textOf(target.name),
      args: isMapping(args) ? args : null,
    };
  });
}

function secondsOf(value: unknown): number {
  const seconds = typeof value === 'number' ? value : Date.parse(textOf(value)) / 1000;
  return seconds >= 0 && seconds < LAST_SECOND ? seconds : 0;
}

function unknownIn(role: string, kind: string): string | null {
  const name = !ROLES.has(role) ? role : LABELS.has(kind) ? null : kind;
  return name === null ? null : `row kind "${name.replace(/[^\w-]/g, '?').slice(0, 40)}"`;
}

/** Takes the values of `MESSAGE_COLUMNS`. SQLite does not enforce Hermes's column types, so none is assumed. */
export function messageOfRow(row: unknown[]): Message {
  const [id, role, content, calls, callId, timestamp, finish, active, compacted, observed, kind, summary] =
    row;
  const { text, attachments } = contentOf(textOf(content));
  return {
    id: Number(id),
    role: textOf(role),
    text,
    attachments,
    calls: callsOf(textOf(calls)),
    callId: textOf(callId),
    at: secondsOf(timestamp),
    finish: textOf(finish) || null,
    undone: active === 0 && !compacted,
    observed: Boolean(observed),
    label: LABELS.get(textOf(kind)) ?? null,
    unknown: unknownIn(textOf(role), textOf(kind)),
    flaggedSummary: Boolean(summary),
  };
}
