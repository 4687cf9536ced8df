/** What stands in for a secret. */
export const MASK = '[masked]';

export interface Span {
  start: number;
  end: number;
}

export interface SecretSearch {
  /** Every secret that it finds has one of these near it. Most text has none, and is spared the search. */
  cues: string[];
  /** `places` are where the cues stand, in order. */
  find(text: string, places: number[]): Iterable<Span>;
}

/** The secret of a match is the last group that matched, or the whole. The pattern needs the `d` flag. */
export function lastGroup(match: RegExpExecArray): Span {
  const [start, end] = match.indices?.findLast((span) => span !== undefined) ?? [match.index, match.index];
  return { start, end };
}

export function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}

/** Scripts that put no space between a word and a value, and their punctuation. */
export const UNSPACED = String.raw`\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef`;

/** In quotes, which are escaped where the text is itself inside JSON or a shell word. */
export const QUOTED = String.raw`\\"((?:[^"\\\n]|\\[^"\n]){1,500})\\"|"((?:[^"\\\n]|\\.){1,500})"|'([^'\n]{1,500})'|\x60([^\x60\n]{1,500})\x60|[“„‘«「]\s?([^“”’»」\n]{1,500}?)\s?[“”’»」]`;

/** Passwords hold any punctuation, so a mark ends the value only where it plainly begins something else. */
export const BARE = String.raw`((?:[^\s"'\x60&,;\\<${UNSPACED}]|&(?!&|\s|$|[\w.[\]-]{1,40}=|amp;)|[,;](?![\s"'\\{]|$|[\w -]{1,40}[=:])|\\(?![nrt"'\s]|$)|<(?!\/|br\b)|(?<=\w)["'](?=\w))+)`;

export const VALUE = `(?:${QUOTED}|${BARE})`;

const STAND_INS = [
  // Variables, in a shell, a template or a format string.
  /^\$(?:[{(]|env:|[A-Z_][A-Z\d_]*(?![a-z\dA-Z])|[a-z_]+(?:[A-Z][a-z]+)*\d?(?![\w!@#])|[\d@*]$)/,
  /^(?:\{[{%]|[#%]\{|<%|\{[\w.[\]'"]*\}?$|%(?:\(\w+\))?[sdr]$|%\w+%$)/,
  // Placeholders.
  /^(?:<[\p{L} _.-]*>?|\[[\p{L} _.-]*\]?|\([\p{L} _.-]*\)?|x{3,}|[^\p{L}\p{N}]+)$|^your[_ -]|\.{3}|…|\*{3}/iu,
  /^(?:true|false|null|none|nil|undefined|required|optional|missing|expired|invalid|redacted|hidden|str|string|int|bool|boolean|number)[.,;)]*$/i,
  // Where a secret is kept, and code that fetches one.
  /^(?:~?\.{0,2}\/[a-z._][a-z_.-]*\d?\/|~\/|\.\/|[A-Z]:\\|(?:env|file|op|vault|pass):)/,
  /^\(?(?:[a-z_][\w.]*[([]\{?[a-z_.]*\d{0,2}(?:[)\],=([].*)?$|(?:os|env|process|self|this|config|settings|args|req|secrets|var)\.[a-z_])/i,
];

/** False for what names a secret without holding one, and for what is masked already. */
export function isValue(value: string): boolean {
  return value.length >= 3 && !STAND_INS.some((pattern) => pattern.test(value.replaceAll(MASK, '#')));
}

export function looksRandom(value: string): boolean {
  return value.length >= 20 || (value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value));
}

const SOMETHING_ELSE = [
  /^(?:[a-z]+:\/\/|-{1,2}[a-z]|[\w.-]+=)/,
  /^[\w.+-]+@[\w-]+(?:\.[a-z][\w-]*)+$/i,
  /^[\w./~-]+\.[a-z]{2,5}(?::\d+)?$/,
  /^[a-z\d_.-]*(?:\/[a-z\d_.-]*)+$/,
  /^(?:v?\d+(?:[.:/-]\d+)+(?:T[\d:.+Z-]+)?|\d+(?:\.\d+)?-?[a-z]{1,10})$/,
  /^(?:sha|md|aes|rsa|argon|pbkdf|oauth|base|utf|ed|x|scram-sha|tlsv?)[-.]?\d[\w.-]{0,8}$/i,
];

/** A path, an address, a date, a quantity, an option or an algorithm. */
export const isSomethingElse = (value: string): boolean =>
  SOMETHING_ELSE.some((pattern) => pattern.test(value));

/** No word of any language: it has letters with digits, or with symbols. */
export function looksLikePassword(value: string): boolean {
  return (
    value.length >= 6 &&
    /\p{L}/u.test(value) &&
    /[\d!@#$%^&*+=?~]/.test(value) &&
    !/\s/.test(value) &&
    isValue(value) &&
    !isSomethingElse(value)
  );
}

const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{', '>': '<' };

/** Without the brackets that close something opened before it. */
export function trimmed(text: string, { start, end }: Span): Span {
  for (let opener; (opener = OPENERS[text.charAt(end - 1)]) && end > start; end--)
    if (text.slice(start, end).includes(opener)) break;
  return { start, end };
}
