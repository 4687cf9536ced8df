import type { Command, CommandNode, PipelineNode, Redirection, Word } from 'unbash';
import { programName, programPlaces } from './programs.ts';
import { shellWord } from './shell.ts';

/** One word of a command, spelled in one way however the model spelled it. */
export interface Term {
  text: string;
  /** A `file` is known to be a path, and so is a `program`, unless the shell looks it up. A `word` may be one. */
  kind: 'program' | 'file' | 'word';
}

export const word = (text: string): Term => ({ text, kind: 'word' });

/** Marks a word that the shell expands, so that `*.log` differs from `'*.log'`. */
const EXPANDS = '\0';
const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;
const RUNS_A_SCRIPT = /^(sh|bash|python[\d.]*)$/;
const SYSTEM_FOLDER = /^\/(usr\/(local\/)?)?s?bin\//;
const NO_COLOUR = /^--(no-colou?r|colou?r=never|no-pager)$/;

export const expands = (text: string): boolean => text.includes(EXPANDS);

export function wordText(written: Word): string {
  const { value, literal } = shellWord(written);
  if (literal) return value.startsWith('~') ? `./${value}` : value;
  const text = value.replace(HOME, '~');
  // No file matches an address, so the shell leaves its `?` alone.
  const globs = !text.includes('://') && written.parts?.some(({ type }) => /Glob|Brace/.test(type));
  return `${text}${/[$`]|[<>]\(/.test(text) ? EXPANDS : ''}${globs ? `${EXPANDS}*` : ''}`;
}

export function argvOf({ name, args }: Command): string[] {
  return [...(name ? [name] : []), ...args].map((each) =>
    each.type === 'Word' ? wordText(each) : each.text,
  );
}

/** Progress, patience and redirects do not change what is fetched. */
function curlArguments(args: string[]): string[] {
  return args.flatMap((arg, at) => {
    const patience = /^(-m|--max-time|--connect-timeout)$/;
    if (patience.test(arg) || patience.test(args[at - 1] ?? '')) return [];
    if (/^--(silent|show-error|location|fail|no-progress-meter|compressed)$/.test(arg)) return [];
    const rest = arg.replace(/^-[sSLf]+/, '-');
    return rest === '-' && arg !== '-' ? [] : [rest];
  });
}

/** `-14`, `-n14` and `--lines=14` are all `-n 14`. */
function countArguments(args: string[]): string[] {
  return args.flatMap((arg, at) => {
    if (/^(-[nc]|--lines)$/.test(args[at - 1] ?? '')) return [arg];
    const count = /^(?:-n?|--lines=)(\d+)$/.exec(arg)?.[1];
    return count ? ['-n', count] : [arg === '--lines' ? '-n' : arg];
  });
}

function programTerms(argv: string[]): Term[] {
  const [first, ...rest] = argv;
  if (first === undefined) return [];
  const program = first.replace(SYSTEM_FOLDER, '');
  const wrapped = programPlaces(argv)[1];
  if (program === 'timeout' && wrapped !== undefined) return programTerms(argv.slice(wrapped));
  const args = rest.filter((arg) => !NO_COLOUR.test(arg));
  if (RUNS_A_SCRIPT.test(programName(program))) {
    const [script = '-', ...own] = program.includes('python') && args[0] === '-u' ? args.slice(1) : args;
    if (!script.startsWith('-')) return [{ text: script, kind: 'file' }, ...own.map(word)];
    return [{ text: program.replace(/python3$/, 'python'), kind: 'program' }, ...args.map(word)];
  }
  const lead: Term = { text: program, kind: program.includes('/') ? 'file' : 'program' };
  if (program === 'curl') return [lead, ...curlArguments(args).map(word)];
  if (!/^(cat|head|tail)$/.test(program)) return [lead, ...args.map(word)];
  const counted = program === 'cat' ? args : countArguments(args);
  const isOption = (arg: string, at: number): boolean =>
    arg.startsWith('-') || (program !== 'cat' && /^-[nc]$/.test(counted[at - 1] ?? ''));
  return [lead, ...counted.map((text, at): Term => ({ text, kind: isOption(text, at) ? 'word' : 'file' }))];
}

/** Hermes gives both streams as one output. */
export function mergesErrors(redirect: Redirection): boolean {
  return isOfErrors(redirect) && redirect.operator === '>&' && redirect.target?.value === '1';
}

function isOfErrors(redirect: Redirection): redirect is Extract<Redirection, { type: 'Redirect' }> {
  const { type, descriptor } = redirect;
  return type === 'Redirect' && descriptor?.type === 'FileDescriptor' && descriptor.value === 2;
}

function redirectTerms(redirect: Redirection): Term[] {
  if (redirect.type === 'HereDoc')
    return [word(redirect.delimiter?.quoted ? "<<'" : '<<'), word(redirect.body.text)];
  const target = redirect.target ? wordText(redirect.target) : '';
  if (mergesErrors(redirect) || (isOfErrors(redirect) && target === '/dev/null')) return [];
  const from = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : '';
  const kind = redirect.type === 'Redirect' && !redirect.operator.endsWith('&') ? 'file' : 'word';
  return [operator(`${from}${redirect.operator}`), { text: target, kind }];
}

/** Marked, so that it differs from an argument of the same text. */
export const operator = (text: string): Term => word(`${EXPANDS}${text}`);

/** It passes on all that it is given, at most laid out in another way. */
function onlyPassesOn(node: CommandNode): boolean {
  if (node.type !== 'Command' || !node.redirects.every(mergesErrors)) return false;
  return /^(cat|jq( -[cMS]+)*( \.)?|python3? -m json\.tool)$/.test(argvOf(node).join(' '));
}

export function termsOf(node: PipelineNode, source: string): Term[] {
  if (node.type === 'Command') {
    const settings = node.prefix.flatMap((each) => (each.type === 'Assignment' ? [word(each.text)] : []));
    return [...settings, ...programTerms(argvOf(node)), ...node.redirects.flatMap(redirectTerms)];
  }
  if (node.type !== 'Pipeline' || node.prefixes.length > 0)
    return [operator(source.slice(node.pos, node.end))];
  const last = node.commands.findLastIndex((each, at) => at === 0 || !onlyPassesOn(each));
  return node.commands
    .slice(0, last + 1)
    .flatMap((each, at) => [...(at > 0 ? [operator('|')] : []), ...termsOf(each, source)]);
}
