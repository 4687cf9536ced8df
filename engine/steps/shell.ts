import {
  type Command,
  forEachChild,
  parse,
  type Statement,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';

export interface ShellWord {
  /** With quotes and escapes removed. Expansions and globs stay as written. */
  value: string;
  /** Where it stands in the source, quotes included. */
  pos: number;
  end: number;
  /** True when the shell passes exactly `value`: no variable, substitution, glob or `~`. */
  literal: boolean;
}

export interface SimpleCommand {
  /** The program, then its arguments. */
  words: ShellWord[];
  redirects: { operator: string; target: ShellWord }[];
  /** Those before the program, and those that `export` and its like are given. */
  assignments: { name: string; value: string }[];
  /** The text of its here-document. */
  stdin?: string;
}

export interface ShellScript {
  /** In source order, those inside pipelines, loops and `$(…)` included. */
  commands: SimpleCommand[];
  /** Why bash would not accept it; null when it would. */
  error: string | null;
}

function isLiteral(part: WordPart): boolean {
  if (part.type === 'DoubleQuoted') return part.parts.every(isLiteral);
  return part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted';
}

export function shellWord({ value, pos, end, text, parts = [] }: Word): ShellWord {
  return { value, pos, end, literal: !text.startsWith('~') && parts.every(isLiteral) };
}

export function commandWords(command: Command): ShellWord[] {
  return [...(command.name ? [command.name] : []), ...command.args].map((word) =>
    word.type === 'Word'
      ? shellWord(word)
      : { value: word.text, pos: word.pos, end: word.end, literal: false },
  );
}

function assignmentsOf({ prefix, args }: Command): SimpleCommand['assignments'] {
  return [...prefix, ...args].flatMap((node) =>
    node.type === 'Assignment' && node.value.type === 'Word'
      ? [{ name: node.name, value: node.value.value }]
      : [],
  );
}

const MAX_NESTING = 50;
export const TOO_NESTED = `it nests more than ${MAX_NESTING} substitutions`;

/** The parser reads each level again for every level around it, and in the end runs out of stack. */
function isTooNested(source: string): boolean {
  let depth = 0;
  for (const [mark] of source.matchAll(/[$<>]\(|\)/g)) {
    depth = mark === ')' ? Math.max(0, depth - 1) : depth + 1;
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

/** Reads a command line as bash would, without running it. */
export function parseShell(source: string): ShellScript {
  if (isTooNested(source)) return { commands: [], error: TOO_NESTED };
  const script: ShellScript = { commands: [], error: null };
  // Inside escaped backticks, positions index a decoded copy, so those words must not be edited by position.
  const visit = (node: SyntaxNode, placed: boolean): void => {
    if (node.type === 'Script') script.error ??= node.errors?.[0]?.message ?? null;
    if (node.type === 'Command' || node.type === 'Redirected') {
      const mark = (word: ShellWord): ShellWord => (placed ? word : { ...word, literal: false });
      script.commands.push({
        words: node.type === 'Command' ? commandWords(node).map(mark) : [],
        redirects: node.redirects.flatMap((redirect) =>
          redirect.type === 'HereDoc' || !redirect.target
            ? []
            : [{ operator: redirect.operator, target: mark(shellWord(redirect.target)) }],
        ),
        assignments: node.type === 'Command' ? assignmentsOf(node) : [],
        stdin: node.redirects.find((redirect) => redirect.type === 'HereDoc')?.body?.text,
      });
    }
    forEachChild(node, (child) => visit(child, placed && !(node.type === 'Script' && node.source)));
  };
  visit(parse(source), true);
  return script;
}

/** A command line's statements, for a reader that needs to know how they are joined. Null where bash would refuse it. */
export function statementsOf(source: string): readonly Statement[] | null {
  return parseShell(source).error === null ? parse(source).commands : null;
}
