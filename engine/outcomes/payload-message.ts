import { decodeHTML } from 'entities';

const STRING = String.raw`"(?:\\.|[^"\\])*(?:"|\\?$)|'(?:\\.|[^'\\])*(?:'|\\?$)`;
/** A pattern and no parser, because errors hold Python's and Node's printed objects too, and are often cut short. */
const FIELD = new RegExp(String.raw`([\p{L}\w-]+)["']?\s*:\s*\[?\s*(${STRING}|\d+)`, 'gsu');
const OPENING = /(?:\[\s*)?\{(?:\s|\\+n)*(?:\\*["'][^"'\n]{1,60}["']|\w+)\s*:/;

/** The fields that hold an error's text, the most telling first. */
const TELLING = [
  /^(error_?)?(message|msg|description)$/i,
  /^(details?|reason|cause)$/i,
  /^(errors?|err|fault|exception|stderr|title)$/i,
];
const STATUS = /^(http|status|code|(http|status|error)_?(code|status))$/i;
const ESCAPES: Record<string, string> = { n: '\n', r: '\n', t: ' ' };

export function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, code: string | undefined, mark: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[mark] ?? mark),
  );
}

const unquoted = (value: string): string => unescaped(value.replace(/^(["'])(.*?)\1?$/s, '$2'));

/** Where the first JSON object in a text begins, or -1. */
export const objectStart = (text: string): number => text.search(OPENING);

const withStatus = (status: string | undefined, text: string): string =>
  status && !text.includes(status) ? `${text.trim()} (HTTP ${status})` : text;

/** What the object that a text begins with says, however often it was wrapped. `before` is the text that led up to it. */
export function objectMessage(text: string, before = ''): string | null {
  if (/^[^"']*\\["']/.test(text)) return objectMessage(unescaped(text), before);
  const fields = [...text.matchAll(FIELD)].map(([, key = '', value = '']) => ({
    key,
    value: unquoted(value),
  }));
  const texts = fields.filter(({ value }) => /\p{L}/u.test(value));
  const wrapped = texts.find(({ value }) => objectStart(value) >= 0)?.value;
  const said =
    (wrapped && objectMessage(wrapped.slice(objectStart(wrapped)), before)) ??
    TELLING.flatMap((name) => texts.filter(({ key }) => name.test(key)))[0]?.value ??
    texts
      .filter(({ value }) => /\s|\P{ASCII}/u.test(value))
      .sort((a, b) => b.value.length - a.value.length)[0]?.value;
  const status = fields.find(({ key, value }) => STATUS.test(key) && /^[45]\d\d$/.test(value))?.value;
  if (!said) return status ? `HTTP ${status}` : null;
  return withStatus(status && before.includes(status) ? undefined : status, said);
}

/** Where an HTML page begins in a text, or -1. */
export const pageStart = (text: string): number =>
  text.search(/<(!doctype html|html|head|body|title|h1)[\s>]/i);

/** What an error page says: its title or heading, or its first paragraph where those say no more than "Error". */
export function pageMessage(html: string): string | null {
  const texts = ['title', 'h1', 'h2', 'pre', 'p', 'body'].flatMap((tag) => {
    const inner = new RegExp(`<${tag}(?:\\s[^>]*)?>(.*?)(?:</${tag}>|<br|$)`, 'is').exec(html)?.[1] ?? '';
    return decodeHTML(inner.replace(/<(script|style).*?(<\/\1>|$)|<[^>]*>?/gis, ' ')).trim() || [];
  });
  const headings = texts.slice(0, 2);
  const said =
    headings.find((text) => /\b[45]\d\d\b/.test(text)) ??
    texts.find((text) => !/^error( response)?$/i.test(text));
  return said?.replace(/\s+/g, ' ') ?? null;
}
