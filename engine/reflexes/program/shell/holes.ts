import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { commandWords } from '../../../steps/shell.ts';
import { isPlain, type Quoting } from './quote.ts';
import { type WordRole, wordRoleOf, runsItsInput, STEERING_VARIABLE } from './roles.ts';

/** What bash makes of the place where a value will stand. */
export interface ShellHole {
  /** `broken`: it would join the `$` or `\` before it. */
  role: WordRole | 'broken';
  quoting: Quoting;
  /** A plain value may go unquoted, as a person would type it. */
  mayStayBare: boolean;
  /** The value is the start of an argument, so a leading `-` would make it an option. */
  leads: boolean;
  /** The argument is JSON, which a quote in the value would reshape. */
  inJson: boolean;
  /** The line that ends the surrounding here-document. */
  delimiter: string | null;
}

const CODE: ShellHole = {
  role: 'code',
  quoting: 'bare',
  mayStayBare: true,
  leads: false,
  inJson: false,
  delimiter: null,
};

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}

function pathTo(node: SyntaxNode, pos: number, end: number): SyntaxNode[] | null {
  const covers = node.pos <= pos && end <= node.end;
  // A here-document's body lies outside its command's span, so nothing can be skipped by position.
  if (!(node.type === 'Script' && node.source)) {
    for (const child of childrenOf(node)) {
      const path = pathTo(child, pos, end);
      if (path) return [node, ...path];
    }
  }
  return covers ? [node] : null;
}

function argvOf(command: Command): string[] {
  return commandWords(command).map((word) => word.value);
}

function runsInput(node: SyntaxNode): boolean {
  return (node.type === 'Command' && runsItsInput(argvOf(node))) || childrenOf(node).some(runsInput);
}

function roleInCommand(command: Command, child: SyntaxNode): WordRole {
  if (child.type === 'HereDoc' || child.type === 'HereString') return runsInput(command) ? 'code' : 'data';
  if (child.type === 'Redirect') return child.operator.endsWith('&') ? 'code' : 'data';
  if (child.type === 'Assignment') {
    // A variable that outlives its command can be expanded anywhere, unquoted or as code.
    const forOneCommand = command.name && child.pos < command.name.pos && !runsInput(command);
    return forOneCommand && !STEERING_VARIABLE.test(child.name) ? 'data' : 'code';
  }
  const index = commandWords(command).findIndex((word) => word.pos === child.pos);
  return wordRoleOf(argvOf(command), index);
}

/** Whether a value stays data on its way from `child` up through `node`. Only constructs known to keep it so pass. */
function roleThrough(node: SyntaxNode, child: SyntaxNode, parent: SyntaxNode | undefined): WordRole {
  switch (node.type) {
    case 'Command':
      return roleInCommand(node, child);
    case 'Pipeline':
      return node.commands.some((each) => each.pos > child.pos && runsInput(each)) ? 'code' : 'data';
    case 'CommandExpansion':
      return parent?.type === 'DoubleQuoted' && node.text.startsWith('$(') ? 'data' : 'code';
    case 'Assignment':
      return child === node.value && child.type === 'Word' ? 'data' : 'code';
    case 'Redirected':
      return child.type !== 'Redirect' && child !== node.command && runsInput(node) ? 'code' : 'data';
    case 'HereDoc':
      return child.type === 'HereDocBody' ? 'data' : 'code';
    case 'For':
      return child === node.body ? 'data' : 'code';
    default:
      return KEEPS_DATA.has(node.type) ? 'data' : 'code';
  }
}

const KEEPS_DATA = new Set<SyntaxNode['type']>([
  'Script',
  'Statement',
  'AndOr',
  'CompoundList',
  'Subshell',
  'BraceGroup',
  'If',
  'Elif',
  'While',
  'Redirect',
  'HereString',
  'HereDocBody',
  'Word',
  'DoubleQuoted',
]);

function quotingAt(path: SyntaxNode[]): Quoting | null {
  const [parent, leaf] = [path.at(-2), path.at(-1)];
  if (leaf?.type === 'SingleQuoted') return 'single';
  if (leaf?.type === 'Word') return 'bare';
  if (leaf?.type === 'Literal' && parent?.type === 'Word') return 'bare';
  if (leaf?.type === 'Literal' && parent?.type === 'DoubleQuoted') return 'double';
  if (leaf?.type !== 'HereDocBody' && !(leaf?.type === 'Literal' && parent?.type === 'HereDocBody'))
    return null;
  // The bash that macOS ships misreads quotes in a here-document inside `$(…)`.
  if (path.some((node) => node.type === 'CommandExpansion')) return null;
  return path.findLast((node) => node.type === 'HereDoc')?.delimiter?.quoted ? 'quoted_heredoc' : 'heredoc';
}

/** Arguments of a function that the script defines can be expanded anywhere in its body. */
function definesFunction(node: SyntaxNode): boolean {
  return node.type === 'Function' || childrenOf(node).some(definesFunction);
}

function holeAt(source: string, path: SyntaxNode[], pos: number, end: number): ShellHole {
  const quoting = quotingAt(path);
  const before = source.slice(0, pos);
  const escaped = quoting !== 'single' && quoting !== 'quoted_heredoc' && /(?<!\\)(\\\\)*\\$/.test(before);
  if (escaped || path.at(-1)?.type === 'SimpleExpansion') return { ...CODE, role: 'broken' };
  const roles = path.slice(1).map((child, at) => roleThrough(path[at] ?? child, child, path[at - 1]));
  if (!quoting) return CODE;

  const word = quoting.endsWith('heredoc') ? undefined : path.findLast((node) => node.type === 'Word');
  const parent = word && path[path.indexOf(word) - 1];
  const prefix = word ? source.slice(word.pos, pos).replace(/['"\\]/g, '') : '';
  const afterDashes =
    parent?.type === 'Command' && commandWords(parent).some((each) => each.value === '--' && each.end < pos);
  const namesOption = parent?.type === 'Command' && !afterDashes && /^-[\w-]*$/.test(prefix);
  const role = roles.find((each) => each === 'code') ?? roles.find((each) => each !== 'data') ?? 'data';
  return {
    role: role === 'data' && (namesOption || definesFunction(path[0] as SyntaxNode)) ? 'code' : role,
    quoting,
    // `2>file` names a descriptor, where `'2'>file` is an argument.
    mayStayBare: isPlain(word?.text ?? '') && !/^[<>]/.test(source.slice(word?.end ?? end)),
    leads: parent?.type === 'Command' && !afterDashes && /^(\$\w+|\$\{.*\})*$/.test(prefix),
    inJson: /^\s*[[{]\s*["{]/.test(word?.value ?? ''),
    delimiter: word ? null : (path.findLast((node) => node.type === 'HereDoc')?.delimiter?.value ?? null),
  };
}

/** Judges each span of `source`, which holds ordinary letters where the values will go. */
export function holesIn(source: string, spans: { pos: number; end: number }[]): ShellHole[] {
  const script = parse(source);
  return spans.map(({ pos, end }) => holeAt(source, pathTo(script, pos, end) ?? [], pos, end));
}
