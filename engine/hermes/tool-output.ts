import type { Step, ToolResult } from '../../shared/episode.ts';
import { isKind, isShellCall, toolFor } from '../../shared/hermes/tools.ts';

/** What a tool printed, without Hermes's envelope: a command's output, a file's text, or else the whole result. */
export function outputOf(tool: string, { fields, text }: Pick<ToolResult, 'fields' | 'text'>): string {
  if (!fields) return text.trim();
  if (isKind({ tool }, 'read') && typeof fields.content === 'string') {
    return fields.content.replace(/^ *\d+\|/gm, '').trimEnd();
  }
  return typeof fields.output === 'string' ? fields.output.trim() : JSON.stringify(fields);
}

/** What a shell command printed. */
export const printedBy = (result: ToolResult): string => outputOf(toolFor('shell'), result);

export function exitCodeOf(result: ToolResult | null | undefined): number | null {
  const code = result?.fields?.exit_code;
  return typeof code === 'number' ? code : null;
}

/** A result of `cat` as `read_file` would have given it, or the reverse. */
export function asResultOf(tool: string, from: string, result: ToolResult): ToolResult {
  if (tool === from || !result.fields) return result;
  const output = outputOf(from, result);
  const { error, truncated } = result.fields;
  if (isShellCall({ tool }))
    return {
      ...result,
      fields: { output: error ? String(error as string) : output, exit_code: error ? 1 : 0, truncated },
    };
  const content = output.split('\n').map((line, at) => `${at + 1}|${line}`);
  const fields =
    exitCodeOf(result) === 0
      ? { content: content.join('\n') }
      : { content: '', error: error || output || 'failed' };
  return { ...result, fields };
}

/** Whether Hermes gave only part of the output. */
export function wasCut({ fields }: ToolResult): boolean {
  return fields?.truncated === true || fields?.stdout_truncated === true;
}

/** Whether a human, or Hermes on a human's behalf, refused the call. */
export function wasDenied({ fields }: ToolResult): boolean {
  const { status, error } = fields ?? {};
  const waiting = status === 'approval_required' || status === 'pending_approval';
  return waiting || status === 'blocked' || (typeof error === 'string' && error.startsWith('BLOCKED'));
}

/** Whether a human said no or has yet to answer, as against one of Hermes's own guards stopping the call. */
export function wasUpToAPerson({ fields }: ToolResult): boolean {
  const { status, error } = fields ?? {};
  return /approval/.test(String(status)) || /\b(user|denied|approv\w+|consent)\b/i.test(String(error));
}

/** What a result says of itself, apart from what the tool printed. */
export interface Report {
  timedOut: boolean;
  /** The text of its `error`, or empty. */
  error: string;
  /** What a command or a script printed, or empty. */
  printed: string;
  /** Its fields, for reading as any service's answer. */
  answer: Record<string, unknown>;
}

/** `web_extract` reports an error for each page, and none of its own even when it got no page at all. */
function errorOfEvery(results: unknown): string | undefined {
  const pages = Array.isArray(results) ? (results as (Record<string, unknown> | null)[]) : [];
  const errors = pages.map((page) => page?.url && !page.content && page.error);
  return errors.every((each) => each && typeof each === 'string')
    ? (errors[0] as string | undefined)
    : undefined;
}

export function reportOf(fields: Record<string, unknown>): Report {
  const { exit_code, status, output } = fields;
  const error = fields.error ?? errorOfEvery(fields.results);
  return {
    timedOut: exit_code === 124 || status === 'timeout',
    error: typeof error === 'string' ? error : '',
    printed: typeof output === 'string' ? output.trim() : '',
    // A record that a tool fetched may have a `status` of its own, such as a failed payment.
    answer: { ...fields, error, status: status === 'error' ? status : null },
  };
}

/** Whether a result that is not JSON is Hermes's own word that the call failed. */
export const isErrorText = (text: string): boolean =>
  /^\s*(Error\b|Tool '.*' does not exist|\[?Tool loop hard stop)/i.test(text);

/** Whether the call gave nothing back, as a search with no match does. */
export function isEmptyResult(tool: string, result: ToolResult): boolean {
  return result.fields?.total_count === 0 || /^(|\[\]|\{\}|null)$/.test(outputOf(tool, result));
}

/** Whether a call to a tool of several actions, such as messaging or cron, only lists what there is. */
export const onlyLists = ({ args }: Pick<Step, 'args'>): boolean => args.action === 'list';

/** From 0.21.5 Hermes refuses `write_file` over a file that it has not read whole since the file last changed. */
export function wasUnreadOverwrite({ fields }: ToolResult): boolean {
  return fields?.stale_write_blocked === true;
}

const LOST_TOUCH = '[Tt]imed out|Timeout|MCP call failed|Command execution failed';
const BROKEN_OFF = '^\\[Tool execution cancelled|^Error executing tool';

/** Whether the call was stopped part-way, or Hermes lost touch with it, so that nobody knows what it did. */
export function wasCutShort({ fields, text }: ToolResult): boolean {
  if (!fields) return new RegExp(BROKEN_OFF).test(text);
  const { exit_code, status, error, exit_code_meaning } = fields;
  if (exit_code === 124 || exit_code === 130 || status === 'timeout' || status === 'interrupted') return true;
  return [error, exit_code_meaning].some(
    (said) => typeof said === 'string' && new RegExp(LOST_TOUCH).test(said),
  );
}

/** `wasDenied` and `wasCutShort` as Python patterns over a result's text, for the plugin to apply when it is alone. */
export const RESULT_PATTERNS = {
  denied:
    '"error": "BLOCKED|"status": "(blocked|pending_approval|approval_required)"|Asking the user for approval',
  cutShort: [
    '^$|"exit_code": (124|130)\\b|"status": "(timeout|interrupted)"',
    `"(error|exit_code_meaning)": "([^"\\\\]|\\\\.)*(${LOST_TOUCH})`,
    BROKEN_OFF,
  ].join('|'),
};
