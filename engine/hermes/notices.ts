/** The text that Hermes itself puts in `user` rows. Version 0.10 writes `[SYSTEM:` for `[IMPORTANT:`. */

const SUMMARY = /^\s*\[CONTEXT (?:COMPACTION|SUMMARY\])/;
const SUMMARY_END = /--- END OF CONTEXT SUMMARY[^\n]*---/;
const MERGED = /^\[PRIOR CONTEXT[^\n]*\]\n([\s\S]*?)(?:\[END OF PRIOR CONTEXT|$)/;

const ITERATION_LIMIT = "You've reached the maximum number of tool-calling";
/** Hermes's own timers: a heartbeat, and `/loop`. */
const WAKE_UPS = ['[Heartbeat — recurring instruction', '[/loop wakeup #'];

const NOTICES = [
  '[System:',
  '[SYSTEM:',
  '[SYSTEM]',
  '[SYSTEM NOTICE',
  '[IMPORTANT:',
  '[INTERNAL NOTIFICATION',
  '[STILL IN PROGRESS',
  '[CRITICAL — MESSAGE RECALLED',
  '[Goal set]',
  '[The work looks complete',
  '[Planning state preserved',
  '[Skills pruned during compression',
  '[Webhook delivery: ',
  '[ASYNC DELEGATION ',
  '[Background process ',
  '[Continuing toward ',
  '[Your active task list',
  '[Cron delivery: ',
  '[Delivered from ',
  '[Session was just handed off',
  ...WAKE_UPS,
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
  'Examine it with',
  'The user reacted ',
  'The user shared a location',
  'The user attempted to send ',
  'Note: this message came from HUD mode',
  'voice message could not be transcribed',
  'Voice transcription provided by ',
];

/** What follows these, or stands in them, is a file or other people's words, with nothing to mark where that ends. */
const ENCLOSURES =
  /^\[(?:Content of |Attached (?:file|image)|Attachment: |Document: |Image[: ]|Quoted message|Replied-to |Thread context|Context around |Recent channel messages|Observed |Slack |Mentioned: |Subject: |Pasted text #)/;

const VOICE = /^\[The user sent a voice message~? Here's what they said: "([\s\S]*?)"\](?=\s|$)/;
/** Discord's stand-in for a message that is only an attachment, after the speaker's name in a shared chat. */
const NO_TEXT = /^(?:\[[^\]\n]{1,80}\] )?\(The user sent a message with no text content\)$/;
const STEER = /(?:^|\n)\[OUT-OF-BAND USER MESSAGE[^\n]*\]\n([\s\S]*?)\n\[\/OUT-OF-BAND USER MESSAGE\]/;
const FAILED_TURN = new Set([
  'Your request was not processed. Send it again if you still want me to carry it out.',
  'This turn did not complete. Some actions may already have run; verify their effects before resending.',
]);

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

/** The skills that a reply says were skipped, in the words that Hermes suggests to the model. */
export function skippedSkillsIn(reply: string): string | undefined {
  return /Skill\(s\) not found and skipped:[ *`]*([^\n*`']{1,120})/.exec(reply)?.[1]?.replace(/[.\s]+$/, '');
}

/** Hermes's review of its own skills and memory, which some versions leave in the conversation. */
export function isBackgroundReview(text: string): boolean {
  return text.startsWith('Review the conversation above') && /\b(?:skills?|memory)\b/i.test(text);
}

/** Hermes sets the agent to work on something that has nothing to do with the turn before. */
export function beginsOtherWork(text: string): boolean {
  return isBackgroundReview(text) || WAKE_UPS.some((start) => text.startsWith(start));
}

/** What the person said in mid-turn. Hermes 0.19 adds it to a tool's result; later releases give it a row. */
export function steeringIn(text: string): string | null {
  return STEER.exec(text)?.[1] ?? null;
}

/** The row with which Hermes closes a turn that the model never answered. Some releases do not label it. */
export function saysTurnFailed(text: string): boolean {
  return text.length < 200 && FAILED_TURN.has(text.trim());
}

/** The agent has Hermes record a cron run as failed. Only the mark alone on the first line counts. */
export function declaredFailure(reply: string): string | null {
  return /^\s*\[CRON_FAILURE\][^\S\n]*(?:\n([\s\S]*))?$/.exec(reply)?.slice(1).join('').trim() ?? null;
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
  /** The transcripts of voice messages, which stand inside their wrappers. */
  spoken: string[];
}

export function withoutLeadingWrappers(message: string): Unwrapped {
  let text = message.trimStart();
  let attached = false;
  const spoken: string[] = [];
  for (let count = 0; count < MOST_WRAPPERS; count++) {
    const opensWith = (start: string) => text.startsWith(start, 1);
    if (text[0] !== '[') break;
    if (ATTACHMENTS.some(opensWith)) attached = true;
    else if (!WRAPPERS.some(opensWith)) break;
    const voice = VOICE.exec(text);
    if (voice?.[1]) spoken.push(voice[1].trim());
    text = text.slice(voice?.[0].length ?? endOfBracket(text)).trimStart();
  }
  return { text, attached, spoken };
}

export function withoutWrappers(message: string): Unwrapped {
  if (NO_TEXT.test(message.trim())) return { text: '', attached: true, spoken: [] };
  if (!message.includes('[') && !message.includes('\n\n--- '))
    return { text: message.trim(), attached: false, spoken: [] };
  const addressed = [...message.matchAll(ADDRESSED)].at(-1);
  const { text, attached, spoken } = withoutLeadingWrappers(
    addressed ? message.slice(addressed.index + addressed[0].length) : message,
  );
  const whole = `\n${withoutTaskList(text)}`;
  const bare = (whole.split(TRAILING_CONTEXT, 1)[0] ?? '').replace(TRAILING_IMAGES, '');
  const words = NO_TEXT.test(bare.trim()) ? '' : bare;
  return {
    text: words.trim(),
    attached: attached || addressed !== undefined || words !== whole || ENCLOSURES.test(text),
    spoken,
  };
}

const LOG_LEVEL =
  /^(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERR(?:OR|NO)?|FATAL|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),?)[\s:|]/i;
/** A name or a heading, such as `[Desktop Entry]`. */
const TITLE = /^(?:\p{Lu}\p{Ll}+ ?)+$/u;

const wordCount = (text: string): number =>
  text.split(/\s+/).filter((word) => /^\W*\p{L}[\p{L}'-]*\W*$/u.test(word)).length;

/** An element that holds prose or lines of its own. One that holds more tags is pasted markup. */
function opensWithElement(words: string): boolean {
  const [tag, name] = /^<([a-z]+[-_][\w-]{1,60})(?: [^>]{0,500})?>/i.exec(words) ?? [];
  const end = tag ? words.indexOf(`</${name}>`) : -1;
  const inside = end < 0 ? '' : words.slice(tag?.length, end);
  return !/^\s*</.test(inside) && (/^\r?\n/.test(inside) || wordCount(inside) >= 4);
}

/**
 * Whether words that are free of every known wrapper still open as Hermes's wrappers do: with a sentence in
 * brackets, a phrase in brackets on a line of its own, or an element such as `<system-note>`. A person's tag, a
 * name, a link, and a pasted line of a log or a settings file do not.
 */
export function opensWithUnknownWrapper(words: string): boolean {
  if (words[0] === '<') return opensWithElement(words);
  if (!/^\[\/?[A-Za-z]/.test(words) || ENCLOSURES.test(words)) return false;
  const end = endOfBracket(words);
  const [phrase, after] = [words.slice(1, end - 1), words.slice(end)];
  if (words[end - 1] !== ']' || /^[([]|^: *http/.test(after) || LOG_LEVEL.test(phrase) || TITLE.test(phrase))
    return false;
  const opensSentence = !/^[a-z]+ /.test(phrase);
  if (/^[ \t]*(?:\r?\n|$)/.test(after)) return wordCount(phrase) >= (opensSentence ? 2 : 5);
  return opensSentence && wordCount(phrase) >= 6 && /[,.:;—](?:\s|$)/.test(phrase);
}
