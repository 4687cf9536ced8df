import { forEachChild, type PipelineNode, type Statement, type SyntaxNode } from 'unbash';
import { Memo } from '../../shared/memo.ts';
import { resolvePath } from './paths.ts';
import { statementsOf } from './shell.ts';
import { argvOf, expands, mergesErrors, operator, type Term, termsOf } from './terms.ts';

/** Stands for `$?` in what an `echo` prints. */
export const EXIT_CODE = '\0?';

/** A part of a command line that could be a call of its own, or a text that the line prints between them. */
export type Segment = {
  /** It runs only if the one before it succeeded. */
  conditional: boolean;
} & (
  | { kind: 'print'; text: string }
  | {
      kind: 'work';
      source: string;
      terms: Term[];
      /** Where the line's own `cd`s have led by then. */
      folder: string | null;
    }
);

export interface SegmentedCommand {
  segments: Segment[];
  /** Where the line leaves the shell, if it moves it. */
  leaves: string | null;
}

/** What stands between two `&&` or `;`: one pipeline, or several joined by `||`. */
interface Link {
  nodes: PipelineNode[];
  operators: string[];
  conditional: boolean;
  end: number;
}

/** These change the shell for the commands after them. */
const SETS_THE_SHELL =
  /^(export|source|\.|set|unset|shopt|alias|umask|ulimit|trap|exec|eval|read|declare|local|readonly|pushd|popd|cd|exit|wait)$/;

/** The words of a command that is nothing more than its words. */
function plainWords(node: PipelineNode | undefined): string[] {
  const plain = node?.type === 'Command' && node.prefix.length === 0 && node.redirects.every(mergesErrors);
  return plain ? argvOf(node) : [];
}

function linksOf({ command, end }: Statement): Link[] {
  if (command.type !== 'AndOr') return [{ nodes: [command], operators: [], conditional: false, end }];
  const { commands, operators } = command;
  const fallback = operators.at(-1) === '||' ? plainWords(commands.at(-1)).join(' ') : '';
  const givesUp = /^exit\b/.test(fallback) && commands.length === 2 && plainWords(commands[0])[0] === 'cd';
  const nodes = givesUp || /^(true|:)$/.test(fallback) ? commands.slice(0, -1) : [...commands];
  const joints = operators.slice(0, nodes.length - 1);
  // With an `||` further on, only the `cd`s at its start stand alone.
  const alone = joints.includes('||')
    ? nodes.findIndex((node, at) => plainWords(node)[0] !== 'cd' || joints[at] === '||')
    : nodes.length - 1;
  return [
    ...nodes
      .slice(0, alone)
      .map((node, at) => ({ nodes: [node], operators: [], conditional: at > 0, end: node.end })),
    { nodes: nodes.slice(alone), operators: joints.slice(alone), conditional: alone > 0, end: command.end },
  ];
}

const wordsOf = ({ nodes }: Link): string[] => (nodes.length === 1 ? plainWords(nodes[0]) : []);

function folderOf(link: Link): string | null {
  const [program, folder = '~', ...more] = wordsOf(link);
  return program === 'cd' && more.length === 0 && !folder.startsWith('-') && !expands(folder) ? folder : null;
}

function printedBy(link: Link): string | null {
  const [program, ...args] = wordsOf(link);
  if (program !== 'echo' || /^-[neE]+$/.test(args[0] ?? '')) return null;
  const said = args.map((arg) => (arg.includes('$?') && expands(arg) ? arg.slice(0, -1) : arg));
  if (said.some((arg, at) => expands(arg) || (arg !== args[at] && /[$`]/.test(arg.replace('$?', '')))))
    return null;
  return said.map((arg, at) => (arg === args[at] ? arg : arg.replace('$?', EXIT_CODE))).join(' ');
}

function tiesOthers(node: SyntaxNode): boolean {
  if (node.type === 'Function' || node.type === 'HereDoc' || (node.type === 'Statement' && node.background))
    return true;
  if (node.type === 'SimpleExpansion' && /^\$[?!_]$/.test(node.text)) return true;
  if (node.type === 'Command' && (!node.name || SETS_THE_SHELL.test(node.name.value))) return true;
  let found = false;
  forEachChild(node, (child) => {
    found ||= tiesOthers(child);
  });
  return found;
}

function linkTerms({ nodes, operators }: Link, source: string): Term[] {
  return nodes.flatMap((node, at) => [
    ...(at > 0 ? [operator(operators[at - 1] ?? '')] : []),
    ...termsOf(node, source),
  ]);
}

/** A `2>&1` before a pipe or after another redirection matters, and stays. */
function sourceOf({ nodes, end }: Link, source: string): string {
  const [from, last] = [nodes[0]?.pos ?? 0, nodes.at(-1)];
  const command = last?.type === 'Pipeline' ? last.commands.at(-1) : last;
  const [only, ...others] = command?.type === 'Command' ? command.redirects : [];
  if (!only || others.length > 0 || !mergesErrors(only)) return source.slice(from, end).trim();
  return (source.slice(from, only.pos).trimEnd() + source.slice(only.end, end)).trim();
}

function whole(source: string): SegmentedCommand {
  const segment: Segment = {
    kind: 'work',
    source,
    terms: [operator(source.trim())],
    folder: null,
    conditional: false,
  };
  return { segments: [segment], leaves: null };
}

function segmented(source: string, statements: readonly Statement[], end: number): SegmentedCommand {
  const [first] = statements;
  if (statements.length === 1 && first?.command.type === 'Subshell' && !first.background)
    return { ...segmented(source, first.command.body.commands, first.command.end - 1), leaves: null };
  if (statements.some(({ background }) => background)) return whole(source);

  const links = statements.flatMap(linksOf);
  const isTied = links.some(
    (link) => folderOf(link) === null && printedBy(link) === null && link.nodes.some(tiesOthers),
  );
  const segments: Segment[] = [];
  let folder: string | null = null;
  for (const [at, link] of links.entries()) {
    const [moved, text, { conditional }] = [folderOf(link), printedBy(link), link];
    if (moved !== null) folder = resolvePath(folder, moved);
    else if (isTied) {
      const terms = links
        .slice(at)
        .flatMap((each, i) => [
          ...(i > 0 ? [operator(each.conditional ? '&&' : ';')] : []),
          ...linkTerms(each, source),
        ]);
      segments.push({
        kind: 'work',
        source: source.slice(link.nodes[0]?.pos, end).trim(),
        terms,
        folder,
        conditional,
      });
      break;
    } else if (text !== null) segments.push({ kind: 'print', text, conditional });
    else if (!/^(true|:|sleep)$/.test(wordsOf(link)[0] ?? ''))
      segments.push({
        kind: 'work',
        source: sourceOf(link, source),
        terms: linkTerms(link, source),
        folder,
        conditional,
      });
  }
  return { segments, leaves: folder };
}

const recent = new Memo<SegmentedCommand>(5000);

/**
 * Splits a command line at its top-level `&&`, `;` and line ends. Commands that may depend on each other through the
 * shell (a variable, `source`, `set -e`) stay one segment. Callers share the result, so none may alter it.
 */
export function segmentsOf(source: string): SegmentedCommand {
  return recent.get(source, () => {
    const statements = statementsOf(source);
    return statements ? segmented(source, statements, source.length) : whole(source);
  });
}
