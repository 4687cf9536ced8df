import type { OfferedTools, Speaker, TurnBegan } from '../../shared/bridge.ts';
import type { ToolResult } from '../../shared/episode.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';

/** Where a person sits at the machine, and so has a folder. */
const AT_THE_MACHINE = new Set(['cli', 'tui', 'desktop']);

export function isAtTheMachine(platform: string): boolean {
  return AT_THE_MACHINE.has(platform);
}

/** A gateway's session key is `agent:<profile>:<platform>:<chat type>:…`. A chat that is not known to be private is shared. */
export function speakerOf({ platform, sender, session_key }: TurnBegan): Speaker {
  const isChat = !isAtTheMachine(platform) && platform !== 'cron';
  return { platform, sender, shared_chat: isChat && session_key?.split(':')[3] !== 'dm' };
}

export function turnJobId({ platform, session_id }: TurnBegan): string | null {
  return platform === 'cron' ? (/^cron_(.+)_\d{8}_\d{6}$/.exec(session_id)?.[1] ?? null) : null;
}

/** The call as Hermes would take it, or null when its tool is not on offer: Hermes guesses at a name it does not know. */
export function asOffered({ tool, args }: ToolCall, { tools, hidden_tools }: OfferedTools): ToolCall | null {
  // Anthropic's OAuth route puts `mcp__` before every name, and Hermes takes it off again.
  const onTheWire = (name: string): string | undefined =>
    [name, `mcp__${name.replace(/^mcp_/, '')}`].find((spelling) => tools.includes(spelling));
  const direct = onTheWire(tool);
  if (direct) return { tool: direct, args };
  const wrapper = hidden_tools.includes(tool) && onTheWire('tool_call');
  return wrapper ? { tool: wrapper, args: { name: tool, arguments: args } } : null;
}

/** Hermes answers a repeated read with a pointer to the first, and then with a refusal that is no human's. */
export function pointsToEarlierResult({ fields }: ToolResult): boolean {
  return fields?.dedup === true || (fields?.already_read ?? fields?.already_searched) !== undefined;
}

const SILENCE_MARK = /^(?:\[(?:SILENT|静默|沉默)\]|SILENT|静默|沉默|NO(?:_|\s+)REPLY)$/i;
const OPENS_WITH_MARK = /^\[(?:SILENT|静默|沉默)\]/i;
const EDGE_PUNCTUATION = /^(?:(?![[\]])\p{P})+|(?:(?![[\]])\p{P})+$/gu;
const LONGEST_MARK = 64;

function isSilenceMark(line = ''): boolean {
  const text = line.trim();
  return text.length <= LONGEST_MARK && SILENCE_MARK.test(text.replace(EDGE_PUNCTUATION, '').trim());
}

/**
 * Whether Hermes delivers the reply to nobody, provided that nothing is added to it. Cron lets a note stand beside
 * the mark; a gateway takes only the mark itself (`gateway/response_filters.py`). These are the rules from 0.21.5 on:
 * 0.19 lacks the Chinese marks, and its cron allows no punctuation around a mark.
 */
export function meansSilence(reply: string, platform = 'cron'): boolean {
  const text = reply.trim();
  if (isSilenceMark(text)) return true;
  if (platform !== 'cron') return false;
  const lines = text.split(/[\n\r]/);
  return OPENS_WITH_MARK.test(text) || isSilenceMark(lines[0]) || isSilenceMark(lines.at(-1));
}
