import { Lexer } from 'yaml';

/** Slips of pasting that YAML's own messages do not name, each with what was meant. */
const SLIPS: [pattern: RegExp, message: string, meant: (found: string) => string][] = [
  [/^```.*/gm, 'Remove the ``` lines around the file.', () => ''],
  [
    /^ *\t[ \t]*/gm,
    'Indent with spaces: YAML allows no tabs there.',
    (found) => found.replaceAll('\t', '  '),
  ],
  [
    /(?:^[ -]*|[:,{[] ?)[^\P{Zs} ]\p{Zs}*/gmu,
    'This line has a non-breaking space, or another special one. Type an ordinary space.',
    (found) => found.replace(/\p{Zs}/gu, ' '),
  ],
  [/[\u200b\u2060]|(?<!^)\ufeff/g, 'This line has an invisible zero-width space. Type it again.', () => ''],
  [
    /^ *[–—•] /gm,
    'Start a list item with a plain hyphen, not a dash or a bullet.',
    (found) => found.replace(/\S/, '-'),
  ],
  [
    /(?<=[:,{[-] )[“‘].*?[”’](?= *(?:[,}\]]|$))/gm,
    'This line has curly quotes. Type straight ones.',
    (found) => JSON.stringify(found.slice(1, -1)),
  ],
];

/** For a text that did not parse: what may be the cause, and at which offset. */
export function slipsIn(text: string): { message: string; at: number }[] {
  return SLIPS.map(([pattern, message]) => ({ message, at: text.search(pattern) })).filter(
    ({ at }) => at >= 0,
  );
}

/** What was probably meant. It shows whether a slip is what broke the text, and is never used in its place. */
export function withoutSlips(text: string): string {
  return SLIPS.reduce((fixed, [pattern, , meant]) => fixed.replace(pattern, meant), text);
}

/** Counted on tokens, because building a deeply nested document is itself slow. */
export function nestsDeeperThan(limit: number, text: string): boolean {
  let depth = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth = Math.max(0, depth - 1);
    if (depth > limit) return true;
  }
  return new RegExp(`^[ \\t]*(?:[-?][ \\t]+){${limit + 1}}`, 'm').test(text);
}
