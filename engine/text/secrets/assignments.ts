import { isSecretOf, type Name } from './names.ts';
import {
  BARE,
  lastGroup,
  looksLikePassword,
  looksRandom,
  matchAt,
  QUOTED,
  type Span,
  trimmed,
  VALUE,
} from './values.ts';
import { isPredicate } from './words.ts';

/** What may close a name: quotes, a subscript, Markdown's emphasis. */
const CLOSE = String.raw`(?:\\?["'\x60]\]?|\*{1,2})?`;
const sticky = (source: string): RegExp => new RegExp(source, 'dy');

/** `NAME=value`, `"name": "value"`, `'name' => 'value'`, `name: str = "value"`, `**Name:** value`. */
const ASSIGNED = sticky(
  String.raw`${CLOSE}(?:: ?[sS]tr\w* ?=|[ \t]{0,30}(:=|=>|=(?![=~])|:(?!:)|[：＝]))(?:\*{1,2}(?= ))?([ \t]{0,30})(?:(?:\*\*|[bfr](?=["']))?${VALUE})`,
);
const OPTION = sticky(String.raw`(?:[ \t]+(?!-)|\\?["'], ?(?=\\?["'][^-]))${VALUE}`);

/** Forms in which nothing but the name's value can stand. */
const STRUCTURED = [
  // <password>value</password>
  String.raw`(?: [^<>\n]{0,80})?>(?:<!\[CDATA\[)?([^<\n]{1,500}?)(?:\]\]>)?</`,
  // key="password" value="…", and a `name` with its `value` in JSON or YAML.
  String.raw`\\?["']?,?\s{1,40}\\?["']?[vV]alue\\?["']? ?[:=] ?${VALUE}`,
  // A block of YAML.
  String.raw`: [|>][+-]?\r?\n[ \t]+(\S[^\r\n]*)`,
].map(sticky);
/** define('DB_PASSWORD', 'value') */
const SECOND_ARGUMENT = sticky(String.raw`["'], ?(?:${QUOTED})\s?\)`);
/** Forms in which a heading, or the next line of output, may stand too. */
const NEARBY = [
  String.raw`${CLOSE}[ \t]+\|[ \t]+(?:${QUOTED}|(\S+))[ \t]+\|`,
  String.raw`(?:[^\n:：]{0,40}[:：]\*{0,2}| is)?[ \t]*(?:\r?\n|\\n){1,2}(?:\x60{3}\w*\r?\n)?[ \t]*(?:${QUOTED}|${BARE})[ \t]*(?=\r?\n|\\n|$)`,
].map(sticky);

const REST_OF_LINE = /(?: [a-zA-Z\d]+){1,30}(?=[ \t]*(?:\r?\n|$))/y;

function assigned(text: string, name: Name): Span | null {
  const match = matchAt(ASSIGNED, text, name.end);
  if (!match) return null;
  const [, sign, space] = match;
  const isBare = match.at(-1) !== undefined;
  const span = isBare ? trimmed(text, lastGroup(match)) : lastGroup(match);
  if (isBare && match[0].includes(`**${match.at(-1)}`) && text.endsWith('**', span.end)) span.end -= 2;
  const value = text.slice(span.start, span.end);
  // The quote closes a prompt, as in `read -p "Password: " reply`.
  if (!isBare && /^[\s),;]/.test(value)) return null;
  if (isBare && space) {
    // `NAME= command` gives no value, `PASS: test_2` is a test's verdict, and `passwd:` begins that program's messages.
    if (sign === '=' && !/^\s/.test(match[0]))
      return looksLikePassword(value) && isSecretOf(name, value) ? span : null;
    if (
      name.whole === 'PASS' ||
      (name.whole === 'passwd' && /^\p{L}+$/u.test(value) && text[span.end] === ' ')
    )
      return null;
    const more = name.kind === 'phrase' && matchAt(REST_OF_LINE, text, span.end);
    if (more && !isPredicate(value)) return { start: span.start, end: span.end + more[0].length };
    const word = value.replace(/[.,:!]$/, '');
    const goesOn = /^,? \p{L}/u.test(text.slice(span.end, span.end + 3));
    if (
      sign === ':' &&
      /^\p{L}+$/u.test(word) &&
      !looksRandom(word) &&
      (isPredicate(word) ||
        (word !== value && value.endsWith(':')) ||
        (goesOn && (word.length < 8 || name.kind !== 'password')))
    )
      return null;
  }
  return isSecretOf(name, value) ? span : null;
}

/** The value that a name is given in a command, a file or a form. */
export function assignedTo(text: string, name: Name): Span | null {
  const found = (pattern: RegExp, accepts = (_value: string) => true): Span | null => {
    const match = matchAt(pattern, text, name.end);
    const span = match && lastGroup(match);
    const value = span ? text.slice(span.start, span.end) : '';
    return span && isSecretOf(name, value) && accepts(value) ? span : null;
  };
  const firstOf = (patterns: RegExp[], accepts?: (value: string) => boolean): Span | null =>
    patterns.reduce<Span | null>((span, pattern) => span ?? found(pattern, accepts), null);
  const isPassword = name.kind === 'password' || name.kind === 'phrase';
  const opens = text.slice(Math.max(0, name.start - 10), name.start);
  return (
    (/^--?[a-z]/.test(name.whole) ? found(OPTION) : null) ??
    (name.kind === 'maybe key' ? null : firstOf(STRUCTURED)) ??
    (/(?:define|env|default|set|put)\( ?["']$/i.test(opens) ? found(SECOND_ARGUMENT) : null) ??
    assigned(text, name) ??
    (name.kind.startsWith('maybe')
      ? null
      : firstOf(
          NEARBY,
          (value) =>
            (looksLikePassword(value) &&
              !/[:=]/.test(value.replace(/=+$/, '')) &&
              (isPassword || value.length >= 12)) ||
            (isPassword &&
              /^[a-z]{8,}$/.test(value) &&
              !isPredicate(value) &&
              /[:：]/.test(text.charAt(name.end))),
        ))
  );
}
