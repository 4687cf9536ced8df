import type { ToolResult } from '../../shared/episode.ts';

/** What a tool printed, without Hermes's envelope: a command's output, a file's text, or else the whole result. */
export function outputOf(tool: string, { fields, text }: Pick<ToolResult, 'fields' | 'text'>): string {
  if (!fields) return text.trim();
  if (tool === 'read_file' && typeof fields.content === 'string') {
    return fields.content.replace(/^ *\d+\|/gm, '').trimEnd();
  }
  return typeof fields.output === 'string' ? fields.output.trim() : JSON.stringify(fields);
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

/** Whether the call was stopped part-way, so that nobody knows what it did. */
export function wasCutShort({ fields }: ToolResult): boolean {
  const { exit_code, status } = fields ?? {};
  return exit_code === 124 || exit_code === 130 || status === 'timeout' || status === 'interrupted';
}
