import { isLongAndRandom, isSecretOf, type Name } from './names.ts';
import {
  isSomethingElse,
  isValue,
  lastGroup,
  looksLikePassword,
  matchAt,
  QUOTED,
  type Span,
  trimmed,
  UNSPACED,
} from './values.ts';
import { BECOMES, COPULAS, FILLERS, isPredicate, POSSESSIVES, PREPOSITIONS } from './words.ts';

const MOST_WORDS = 10;
const WORD = new RegExp(
  String.raw`[ \t]*(?:(?:\*\*(\S{1,200})\*\*|${QUOTED})(?![a-zA-Z])|([${UNSPACED}]+)|((?:[^\s"\\${UNSPACED}]|\\(?![nrt"])){1,300}))`,
  'dy',
);
/** Chinese, Japanese, Korean and Thai for "is" and "becomes", at the end of a run of their script. */
const UNSPACED_COPULA = /(?:[是为為成はをがも는은이가：＝]|คือ)[、，「：]*$/;
const UNSPACED_WORD = new RegExp(`^[${UNSPACED}]`);
const CHANGES = /\b(?:set|reset|chang|updat|make)\w* (?:\S+ ){0,3}$/i;
const AFTER_A_USER = /\b(?:user(?:name)?|login|as):? \S+ (?:(?:and|with|\/) )?$/i;

interface Word extends Span {
  text: string;
  quoted: boolean;
  /** The punctuation after it. */
  stop: string;
  /** Nothing more of its clause follows. */
  isLast: boolean;
}

/** The words after a place, to the end of the sentence. */
function* wordsFrom(text: string, from: number): Generator<Word> {
  for (let n = 0, at = from; n < MOST_WORDS; n++) {
    const match = matchAt(WORD, text, at);
    if (!match) return;
    at += match[0].length;
    const quoted = match.at(-1) === undefined && match.at(-2) === undefined;
    let span = lastGroup(match);
    const raw = text.slice(span.start, span.end);
    const stop = quoted || raw.length === 1 ? '' : (/[.,;:?]{1,3}$/.exec(raw)?.[0] ?? '');
    if (!quoted && raw.length > 1) span = trimmed(text, { start: span.start, end: span.end - stop.length });
    const isLast =
      (stop !== '' && stop !== ':') || /^(?:[ \t]*(?:$|[\r\n"]|\\n)|[^\s\w])/.test(text.slice(at, at + 4));
    yield { ...span, text: text.slice(span.start, span.end), quoted, stop, isLast };
    if (/[.?]$/.test(stop) || /^[.?!]$|。/.test(raw)) return;
  }
}

/** Enough of a password's look to need no word before it, in whatever language. */
const isUnmistakable = (word: string): boolean =>
  word.length >= 8 &&
  /\d/.test(word) &&
  ((/[a-z].*[A-Z]|[A-Z].*\d.*[a-z]/.test(word) && !/[_-].*[_-]/.test(word)) ||
    /[!@#$%^&*]/.test(word) ||
    /^[A-Z][a-z]{4,}\d{2,}$/.test(word));

/** How a word is tied to the name: `first` follows it at once, and `about` follows a preposition. */
type Tie = 'first' | 'is' | 'becomes' | 'colon' | 'about' | 'none';

function tieAfter({ text, stop }: Word): Tie {
  const word = text.toLowerCase();
  if (word === ':') return 'colon';
  if (COPULAS.has(word) || UNSPACED_COPULA.test(word)) return 'is';
  if (stop === ':') return 'colon';
  if (BECOMES.has(word)) return 'becomes';
  return PREPOSITIONS.has(word) ? 'about' : 'none';
}

/** `direct`: all that stands between the name and the tie is a phrase like "for the NAS". */
function isPassword(word: Word, tie: Tie, direct: boolean, before: string): boolean {
  const { text, quoted, isLast } = word;
  if (!isValue(text) || isSomethingElse(text) || UNSPACED_WORD.test(text) || tie === 'about') return false;
  const said = tie === 'is' || (tie === 'colon' && direct) || (tie === 'becomes' && CHANGES.test(before));
  if (quoted)
    return (said || (tie === 'first' && !/\s/.test(text))) && !/^[\s),;]/.test(text) && !isPredicate(text);
  if (looksLikePassword(text)) return said || tie === 'first' || isUnmistakable(text);
  if (/^\d{4,}$/.test(text)) return (said && direct) || (tie === 'first' && isLast);
  const isPlain = /^[\p{sc=Latin}\d_'.!-]{4,}$/u.test(text) && !isPredicate(text.replace(/!$/, ''));
  if (!isPlain || !direct) return false;
  if (tie === 'first') return isLast && AFTER_A_USER.test(before);
  return said && (isLast || (tie !== 'colon' && (text.length >= 8 || /\bmy (?:\S+ ){0,2}$/i.test(before))));
}

function isOf(name: Name, word: Word, tie: Tie, direct: boolean, before: string): boolean {
  switch (name.kind) {
    case 'password':
    case 'phrase':
      return isPassword(word, tie, direct, before);
    case 'maybe password':
      return (
        name.whole !== 'PASS' &&
        direct &&
        looksLikePassword(word.text) &&
        (tie === 'is' || (tie === 'first' && (isUnmistakable(word.text) || AFTER_A_USER.test(before))))
      );
    case 'pin':
      return (
        direct && (tie === 'is' || (tie === 'first' && name.whole === 'PIN')) && isSecretOf(name, word.text)
      );
    default:
      if (!direct || tie === 'about' || tie === 'none') return false;
      if (name.kind === 'maybe key') return tie === 'is' && isLongAndRandom(word.text);
      if (tie === 'is' || (tie === 'first' && /[_-]|authtoken/i.test(name.whole)))
        return looksLikePassword(word.text) || isLongAndRandom(word.text);
      return (
        isValue(word.text) &&
        (isLongAndRandom(word.text) ||
          (tie !== 'becomes' && looksLikePassword(word.text) && isUnmistakable(word.text)) ||
          (tie === 'first' && /^[\w+=-]{20,}$/.test(word.text) && /\d/.test(word.text)))
      );
  }
}

/** "hunter2 is my password", "use hunter2 as the password". */
const SAID_BEFORE =
  /(?:^|\s)["'`]?(\S+?)["'`]? (?:is|as|for|ist|als|es|como|est|comme|é|è|come) (?:\p{L}+ ){0,3}$/du;
const MORE_WORDS = /(?: [a-z]+){2,30}(?=[.,]?[ \t]*(?:$|[\r\n"]|\\n)|[.,] )/y;

/** The secret that a sentence gives for a name, in any language whose word for it is known. */
export function* saidOf(text: string, name: Name): Generator<Span> {
  const before = text.slice(Math.max(0, name.start - 60), name.start);
  const earlier = name.kind === 'password' ? SAID_BEFORE.exec(before) : null;
  if (
    earlier?.[1] &&
    looksLikePassword(earlier[1]) &&
    (isUnmistakable(earlier[1]) || /(?:is my|as(?: the| my)?) $/.test(before))
  ) {
    const { start, end } = lastGroup(earlier);
    yield { start: name.start - before.length + start, end: name.start - before.length + end };
  }
  const isApart = /^(?:[ \t,]|['’]s )/.test(text.slice(name.end, name.end + 3));
  if (!isApart && ![name.end - 1, name.end].some((at) => UNSPACED_WORD.test(text.charAt(at)))) return;
  let tie: Tie = 'first';
  let direct = true;
  let phrase = false;
  for (const word of wordsFrom(text, name.end)) {
    if (tie === 'is' && FILLERS.has(word.text.toLowerCase())) continue;
    if (tie === 'first' && POSSESSIVES.has(word.text) && word.stop === '') continue;
    // In Polish, "to" is "is".
    const next: Tie = word.text === 'to' && /^has[łl]/i.test(name.whole) ? 'is' : tieAfter(word);
    const more =
      name.kind === 'phrase' &&
      tie === 'is' &&
      !word.quoted &&
      next === 'none' &&
      matchAt(MORE_WORDS, text, word.end);
    if (more && !more[0].split(' ').some((each) => PREPOSITIONS.has(each)))
      return yield { start: word.start, end: word.end + more[0].length };
    if ((word.quoted || next === 'none') && isOf(name, word, tie, direct, before))
      return yield { start: word.start, end: word.end };
    if (tie === 'first') phrase = next === 'about' || next === 'becomes' || UNSPACED_WORD.test(word.text);
    if (tie === 'is' || /[,;]/.test(word.stop) || (!phrase && next === 'none')) direct = false;
    if (!direct && name.kind !== 'password' && name.kind !== 'phrase') return;
    tie = next;
  }
}
