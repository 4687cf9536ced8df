import type { ToolResult } from '../../shared/episode.ts';
import { jsonOrNull } from './messages.ts';
import { isMapping } from './yaml.ts';

const UNTRUSTED_OPEN = '<untrusted_tool_result ';
const UNTRUSTED_CLOSE = '</untrusted_tool_result>';
const CUT_BY_HERMES = /^(?:<persisted-output>|\[Old tool output cleared|\[Duplicate tool output)/;
const CUT_INSIDE = '[OUTPUT TRUNCATED - ';

function unwrapped(content: string): string {
  if (!content.startsWith(UNTRUSTED_OPEN)) return content;
  const [start, end] = [content.indexOf('\n\n'), content.lastIndexOf(UNTRUSTED_CLOSE)];
  if (start < 0 || end < start) return content;
  return content.slice(start, end).trim() + content.slice(end + UNTRUSTED_CLOSE.length);
}

/** Hermes appends its hints after a blank line, which JSON as Python prints it never holds. */
function leadingObject(content: string): Pick<ToolResult, 'fields' | 'text'> {
  if (content[0] !== '{') return { fields: null, text: content };
  const blank = content.indexOf('\n\n');
  const fields = jsonOrNull(blank < 0 ? content : content.slice(0, blank));
  if (isMapping(fields)) return { fields, text: blank < 0 ? '' : content.slice(blank).trim() };
  const whole = blank < 0 ? null : jsonOrNull(content);
  return isMapping(whole) ? { fields: whole, text: '' } : { fields: null, text: content };
}

/** Reads the content of a `tool` row. Secrets are not masked. */
export function toolResultOf(content: string): ToolResult {
  const { fields, text } = leadingObject(unwrapped(content).trimStart());
  const cut =
    fields?.truncated === true ||
    fields?.dedup === true ||
    CUT_BY_HERMES.test(content) ||
    (content.includes(CUT_INSIDE) && (!fields || JSON.stringify(fields).includes(CUT_INSIDE)));
  return { fields, text, exact: !cut };
}

/** The person stopped the tool, or Hermes skipped it because they had. */
export function wasInterrupted({ fields, text }: ToolResult): boolean {
  if (!fields) return /^\[Tool execution (?:cancelled|skipped)/.test(text);
  const stopped = typeof fields.output === 'string' && fields.output.includes('[Command interrupted');
  return (fields.exit_code === 130 && stopped) || fields.status === 'interrupted';
}
