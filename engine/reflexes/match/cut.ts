import type { ParsedRequest } from './request.ts';
import type { TemplateHole } from './template.ts';

/** Tokens `from` up to, but without, `to`. */
export interface Cut {
  from: number;
  to: number;
}

const CLOSED_BY: Record<string, string> = {
  '"': '"',
  "'": "'",
  '`': "'",
  '“': '”',
  '„': '“”',
  '‘': '’',
  '«': '»',
  '「': '」',
  '『': '』',
};

/** The marks after a value that are its own: "Acme Inc.", "Acme (UK)", "Jones'". */
function ownEnding(value: string, after: string, endsRequest: boolean): string {
  const abbreviated =
    /\b(?:co|inc|corp|bros|jr|sr|\p{L}\.\p{L})$/iu.test(value) || (!endsRequest && /\bltd$/i.test(value));
  if (abbreviated) return /^\./.exec(after)?.[0] ?? '';
  if (value.includes('(') && !value.includes(')')) return /^\)/.exec(after)?.[0] ?? '';
  return /^["'’`]/.exec(after)?.[0] ?? '';
}

/** The text of a cut. A dash, backtick or stray quote that touches it stays on it, to be refused and not quietly dropped. */
export function valueIn(
  { text, tokens }: ParsedRequest,
  { from, to }: Cut,
  hole: TemplateHole,
): { value: string; quoted: boolean } {
  const [start, end] = [tokens[from]?.start ?? 0, tokens[to - 1]?.end ?? 0];
  const [before, after] = [text.slice(tokens[from - 1]?.end ?? 0, start), text.slice(end, tokens[to]?.start)];
  const value = text.slice(start, end);
  const [, opening = '', lead = ''] = /(["'`“„‘«「『])([^\s"'`]*)$/.exec(before.slice(-20)) ?? [];
  const closers = (CLOSED_BY[opening] ?? '') + (opening === '`' && hole.ticked ? '`' : '');
  const closing = after.split('').findIndex((mark) => closers.includes(mark));
  if (closing >= 0 && !/["“”«»「」`]|'\s|\s'/.test(value))
    return { value: `${lead}${value}${after.slice(0, closing)}`.trim(), quoted: true };
  const touching = /(?<!\S)[-‐‑–]+$|["'`]$/.exec(before.slice(-20))?.[0] ?? '';
  return { value: touching + value + ownEnding(value, after, to === tokens.length), quoted: false };
}
