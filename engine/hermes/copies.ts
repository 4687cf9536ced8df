import type { Message } from './messages.ts';
import { besideSummary, isNotice, withoutTaskList } from './notices.ts';

/** Shorter call ids may be counters (`call_0`) or hashes of the arguments, which real repeats share. */
const UNIQUE_ID = /^(?!functions\.).{20,}$|^rfx/;
/** Copies are written in one go; a model takes longer than this to answer. */
const BURST_SECONDS = 0.75;

interface Row {
  message: Message;
  key: string;
  /** The earlier row that this one is equal to. */
  earlier: Message | undefined;
  /** It is a summary, or held one. */
  summary: boolean;
  /** It belongs to an unbroken run of repeated rows around a summary, or at the start of a child session. */
  replayed: boolean;
  copy: boolean;
}

function keyOf({ role, calls, callId, text }: Message): string {
  if (role === 'tool') return `result ${callId}`;
  if (calls.length > 0) return `calls ${calls.map((call) => `${call.id} ${call.name}`).join()}`;
  return `${role} ${text.length} ${text.slice(0, 120)} ${text.slice(-120)}`;
}

/** Takes the summary out of a row, leaving the real message that it may have been merged with. */
function withoutSummary(message: Message): { message: Message; summary: boolean } {
  if (message.role === 'tool') return { message, summary: false };
  const beside = besideSummary(message.text) ?? (message.flaggedSummary ? '' : null);
  const text = withoutTaskList(beside ?? message.text);
  return { message: text === message.text ? message : { ...message, text }, summary: beside !== null };
}

function isBareSummary({ summary, message }: Row): boolean {
  return summary && message.text === '' && message.calls.length === 0;
}

function markReplayed(rows: Row[], inherits: boolean): void {
  for (const [order, opens] of [
    [rows, inherits],
    [rows.toReversed(), false],
  ] as const) {
    let open = opens;
    for (const row of order) {
      // Compaction stubs out results and adds notices of its own, so neither ends a run.
      const filler = row.message.role === 'tool' || isNotice(row.message.text);
      open = row.summary || (open && (row.earlier !== undefined || filler));
      row.replayed ||= open;
    }
  }
}

function writtenInBurst({ message, earlier }: Row, neighbour: Row | undefined): boolean {
  if (message.at === earlier?.at) return true;
  return neighbour !== undefined && Math.abs(message.at - neighbour.message.at) < BURST_SECONDS;
}

function isCopiedWork(row: Row, previous: Row | undefined): boolean {
  const { message, earlier } = row;
  if (message.role === 'tool') return previous?.copy === true && earlier !== undefined;
  if (!earlier) return false;
  const burst = writtenInBurst(row, previous);
  // Even a long id is sometimes given out twice, so work done at a model's pace, away from any summary, is real.
  if (message.calls.some((call) => UNIQUE_ID.test(call.id))) return burst || row.replayed;
  if (!burst) return row.summary;
  return row.replayed || (previous?.copy === true && message.calls.length === 0);
}

/** A request is a copy if its work is; one without work of its own, only among other copies. */
function isCopiedRequest(
  row: Row,
  previous: Row | undefined,
  next: Row | undefined,
  unanswered: string,
): boolean {
  if (next?.copy && next.message.role === 'assistant' && !isBareSummary(next)) return true;
  if (!row.earlier || !row.replayed) return false;
  // Compaction just before the first model call copies the request, and the work follows the copy.
  if (row.key === unanswered && (row.summary || !previous || writtenInBurst(row, previous))) return true;
  return next?.message.role !== 'assistant' || isBareSummary(next)
    ? next !== undefined && writtenInBurst(row, next)
    : false;
}

function unansweredAfter(key: string, message: Message): string {
  if (message.role === 'user') return isNotice(message.text) && key ? key : keyOf(message);
  return message.role === 'assistant' && message.calls.length === 0 ? '' : key;
}

/**
 * From 0.22, compaction marks the rows that it carries over just as `/undo` does. Their copies keep their times,
 * and the latest copy says whether a row was really undone.
 */
function restoreCarriedOver(rows: Row[]): void {
  const latest = new Map<string, Row>();
  for (const row of rows.toReversed()) {
    const { role, at, callId, undone } = row.message;
    const place = `${role} ${at} ${callId}`;
    const later = latest.get(place);
    if (!later) latest.set(place, row);
    else if (undone && later.copy && (later.summary || later.key === row.key))
      row.message = { ...row.message, undone: later.message.undone };
  }
}

/** Without a summary or a parent, only what the model wrote can begin a run of copies. */
function mayRepeatWork(messages: Message[]): boolean {
  const seen = new Set<string | number>();
  for (const { role, calls, text } of messages) {
    if (role === 'tool' || (role === 'user' && calls.length === 0)) continue;
    const key = calls[0]?.id ?? text.length;
    if (seen.has(key)) return true;
    seen.add(key);
  }
  return false;
}

/**
 * A session's rows, each real one once. Compaction and `/branch` write old rows again under new ids and
 * times, in the same session or at the start of a child; `inherited` is the parent's rows.
 */
export function withoutCopies(messages: Message[], inherited: Message[]): Message[] {
  const cleaned = messages.map(withoutSummary);
  if (inherited.length === 0 && !cleaned.some(({ summary }) => summary)) {
    const plain = cleaned.map(({ message }) => message);
    if (!mayRepeatWork(plain)) return plain;
  }
  const seen = new Map<string, Message>();
  let unanswered = '';
  for (const { message } of inherited.map(withoutSummary)) {
    seen.set(keyOf(message), message);
    unanswered = unansweredAfter(unanswered, message);
  }
  const rows = cleaned.map(({ message, summary }): Row => {
    const key = keyOf(message);
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, message);
    return { message, key, earlier, summary, replayed: false, copy: false };
  });
  markReplayed(rows, inherited.length > 0);
  for (const [i, row] of rows.entries())
    row.copy = isBareSummary(row) || (row.message.role !== 'user' && isCopiedWork(row, rows[i - 1]));
  for (const [i, row] of rows.entries()) {
    if (row.message.role === 'user') row.copy ||= isCopiedRequest(row, rows[i - 1], rows[i + 1], unanswered);
    if (!row.copy) unanswered = unansweredAfter(unanswered, row.message);
  }
  restoreCarriedOver(rows);
  return rows.filter((row) => !row.copy).map((row) => row.message);
}
