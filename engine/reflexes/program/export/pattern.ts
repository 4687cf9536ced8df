import { Refusal } from '../../../../shared/reason.ts';

const LETTER = String.raw`(?u:[^\W\d_])`;
const ANY_LETTER = /^\\p(L|\{L\})$/;
const ESCAPE = /\\[pP](?:\{[^}]*\}|.)|\\./gs;
const ESCAPE_OR_CLASS = /\\[pP](?:\{[^}]*\}|.)|\\.|\[(\^?)(\]?(?:\\.|\[:\w+:\]|[^\]\\])*)\]/gs;

function withLetters(negated: string, members: string): string {
  const rest = members.replace(ESCAPE, (escape) => (ANY_LETTER.test(escape) ? '' : escape));
  if (rest === members) return `[${negated}${members}]`;
  const either = rest ? `${LETTER}|[${rest.replace(/^\^/, '\\^')}]` : LETTER;
  return negated ? `(?:(?!${either})(?s:.))` : `(?:${either})`;
}

/** An RE2 pattern for Python's `re`, which has no `\pL`, and whose `\w` and `\d` are ASCII only if told so. */
export function pythonPattern(source: string): string {
  const translated = source.replace(ESCAPE_OR_CLASS, (whole, negated?: string, members?: string) =>
    members !== undefined ? withLetters(negated ?? '', members) : ANY_LETTER.test(whole) ? LETTER : whole,
  );
  const foreign = [...translated.matchAll(/\\x\{|\\.|\[:\w+:\]|\(\?<\w/gs)].find(([found]) =>
    /^(\\[pPQzC]|\\x\{|\[|\()/.test(found),
  );
  if (foreign)
    throw new Refusal(
      'not_exportable',
      `The pattern ${source} uses ${foreign[0]}, which Python reads otherwise. Write it another way, then export.`,
    );
  return `(?a)${translated}`;
}
