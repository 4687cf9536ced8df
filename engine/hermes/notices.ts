/** The text that Hermes itself puts in `user` rows. Version 0.10 writes `[SYSTEM:` for `[IMPORTANT:`. */

const SUMMARY = /^\s*\[CONTEXT (?:COMPACTION|SUMMARY\])/;
const SUMMARY_END = /--- END OF CONTEXT SUMMARY[^\n]*---/;
const MERGED = /^\[PRIOR CONTEXT[^\n]*\]\n([\s\S]*?)(?:\[END OF PRIOR CONTEXT|$)/;

const ITERATION_LIMIT = "You've reached the maximum number of tool-calling";

const NOTICES = [
  '[System:',
  '[SYSTEM:',
  '[IMPORTANT:',
  '[ASYNC DELEGATION ',
  '[Background process ',
  '[Continuing toward ',
  '[Your active task list',
  '[Cron delivery: ',
  '[Delivered from ',
  '[Session was just handed off',
  ITERATION_LIMIT,
  'You just executed tool calls but returned an empty response',
  'Continue from the compressed conversation context above',
];

const WRAPPERS = [
  'System note:',
  'Note: model was just switched',
  'Triggering message id:',
  'USER INITIATED SKILLS RELOAD',
  'Voice channel now:',
  'Voice input —',
];

/** Wrappers that bring something the request may depend on. */
const ATTACHMENTS = [
  'Replying to',
  'The user sent ',
  'The user attached ',
  'User attached ',
  'User sent ',
  'If you need a closer look, use vision_analyze',
  'You can examine it with vision_analyze',
];

/** Hermes adds one for each attachment. Finding the end of an unclosed one reads all the rest. */
const MOST_WRAPPERS = 100;

/** What follows one of these is the message; what precedes it is other people's chatter. */
const ADDRESSED = /(?:^|\n)\[(?:New message|Current addressed message[^\]\n]*)\]\n/g;
const TRAILING_IMAGES = /\n\[(?:Image attached(?: at)?: [^\n]*|screenshot|Attached image[^\n]*)\](?=\n|$)/g;
const TRAILING_CONTEXT = /\n\n--- (?:Attached Context|Context Warnings) ---\n/;
const TRAILING_TASKS = '\n\n[Your active task list';

/** The real message in a row that holds a compaction summary ('' if none), or null for any other row. */
export function besideSummary(text: string): string | null {
  if (!SUMMARY.test(text)) return MERGED.exec(text)?.[1]?.trim() ?? null;
  const end = SUMMARY_END.exec(text);
  return end ? text.slice(end.index + end[0].length).trim() : '';
}

export function withoutTaskList(text: string): string {
  const start = text.indexOf(TRAILING_TASKS);
  return start < 0 ? text : text.slice(0, start);
}

export function isNotice(text: string): boolean {
  return NOTICES.some((start) => text.startsWith(start));
}

/** Hermes stopped the model's work, and asks it to sum up. */
export function saysIterationsRanOut(text: string): boolean {
  return text.startsWith(ITERATION_LIMIT);
}

/** A cron job names a skill that is gone, and the model is to say so. */
export function saysSkillWasSkipped(text: string): boolean {
  return /^\[(?:IMPORTANT|SYSTEM): The following skill\(s\) were listed/.test(text);
}

/** Hermes's review of its own skills and memory, which some versions leave in the conversation. */
export function isBackgroundReview(text: string): boolean {
  return text.startsWith('Review the conversation above') && /\b(?:skills?|memory)\b/i.test(text);
}

/** Where the bracket that opens `text` closes. Quotes and descriptions inside may hold brackets of their own. */
function endOfBracket(text: string): number {
  const quoted = text.startsWith('[Replying to') ? text.indexOf('"]\n\n') : -1;
  if (quoted >= 0) return quoted + 2;
  let depth = 0;
  for (let i = 0; i < text.length; i++) {
    if (text[i] === '[') depth++;
    else if (text[i] === ']' && --depth === 0) return i + 1;
  }
  return text.indexOf(']\n') + 1 || text.length;
}

export interface Unwrapped {
  text: string;
  /** Something came with the words: an image, a file, a quote, other people's messages. */
  attached: boolean;
}

export function withoutLeadingWrappers(message: string): Unwrapped {
  let text = message.trimStart();
  let attached = false;
  for (let count = 0; count < MOST_WRAPPERS; count++) {
    const opensWith = (start: string) => text.startsWith(start, 1);
    if (text[0] !== '[') break;
    if (ATTACHMENTS.some(opensWith)) attached = true;
    else if (!WRAPPERS.some(opensWith)) break;
    text = text.slice(endOfBracket(text)).trimStart();
  }
  return { text, attached };
}

export function withoutWrappers(message: string): Unwrapped {
  if (!message.includes('[') && !message.includes('\n\n--- '))
    return { text: message.trim(), attached: false };
  const addressed = [...message.matchAll(ADDRESSED)].at(-1);
  const { text, attached } = withoutLeadingWrappers(
    addressed ? message.slice(addressed.index + addressed[0].length) : message,
  );
  const whole = `\n${withoutTaskList(text)}`;
  const words = (whole.split(TRAILING_CONTEXT, 1)[0] ?? '').replace(TRAILING_IMAGES, '');
  return { text: words.trim(), attached: attached || addressed !== undefined || words !== whole };
}

/** The words of a voice message, which stand inside its wrapper. */
export function spokenWords(message: string): string {
  return /\[The user sent a voice message~? Here's what they said: "([\s\S]*?)"\]/.exec(message)?.[1] ?? '';
}
