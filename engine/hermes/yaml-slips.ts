import { Lexer } from 'yaml';

/** Slips of pasting that YAML's own messages do not name. */
const SLIPS: [RegExp, string][] = [
  [/^```/m, 'Remove the ``` lines around the file.'],
  [/^ *\t/m, 'Indent with spaces: YAML allows no tabs there.'],
  [/(:|^ *)\u00a0/m, 'This line has a non-breaking space. Type an ordinary one.'],
];

/** For a text that did not parse: what may be the cause, and at which offset. */
export function slipsIn(text: string): { message: string; at: number }[] {
  return SLIPS.map(([pattern, message]) => ({ message, at: text.search(pattern) })).filter(
    ({ at }) => at >= 0,
  );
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
