import { argumentFor, isShellCall } from '../../../../shared/hermes/tools.ts';
import type { ToolCall } from '../../../../shared/reflex/steps.ts';
import { literalTemplate, type TemplatePiece } from '../../../../shared/reflex/template.ts';
import { parseShell, type SimpleCommand } from '../../../steps/shell.ts';
import { isInterpreter, programPlaces, scriptOf } from '../../../steps/programs.ts';
import { isPlain, type Quoting, quoteFor } from '../../program/shell/quote.ts';

/** One piece of a call that could hold a value: a shell word, or an argument of another tool. */
export interface CallPart {
  text: string;
  /** The option or key that names it, where one does. */
  label: string;
  /** It is the first thing after a program, where subcommands stand. */
  leads: boolean;
  /** `text` is shell source (a glob, a here-document) and not a word's value. */
  raw: boolean;
  path: (string | number)[];
  /** Its place in the command. */
  span?: [number, number];
}

/** A call taken apart. Two calls do the same thing when their frames and their parts' texts are equal. */
export interface CallParts {
  call: ToolCall;
  /** The tool, programs, options and operators: all that no value may change. */
  frame: string;
  /** The first program, or the tool. */
  head: string;
  parts: CallPart[];
}

interface Placed {
  span: [number, number];
  text: string;
  kind: 'program' | 'fixed' | 'word' | 'raw';
  label: string;
  leads: boolean;
}

function placedWords(source: string, { words, redirects }: SimpleCommand): Placed[] {
  const argv = words.map((word) => word.value);
  const programs = programPlaces(argv).flatMap((at) => {
    const script = isInterpreter(argv[at] ?? '') ? scriptOf(argv.slice(at)) : null;
    return script && !script.inline ? [at, at + script.at] : [at];
  });
  return [...words, ...redirects.map(({ target }) => target)].map(({ value, pos, end, literal }, i) => {
    const written = source.slice(pos, end);
    const expands = !literal || /[*?[{]/.test(written.replace(/\\.|'[^']*'|"[^"]*"/gs, ''));
    const isOption = /^--?[A-Za-z][\w-]*$/.test(value);
    const kind = programs.includes(i) ? 'program' : isOption ? 'fixed' : expands ? 'raw' : 'word';
    const text = kind === 'program' ? value.replace(/^\.\/(?=.*\/)/, '') : kind === 'raw' ? written : value;
    const label =
      /^--?([a-z][\w-]+)=/.exec(value)?.[1] ?? /^--([a-z][\w-]+)$/.exec(argv[i - 1] ?? '')?.[1] ?? '';
    return { span: [pos, end], text, kind, label, leads: i < words.length && programs.includes(i - 1) };
  });
}

function commandParts(source: string): Omit<CallParts, 'call'> {
  const { commands, error } = parseShell(source);
  if (error) return { frame: source, head: '', parts: [] };
  const placed = commands
    .flatMap((command) => placedWords(source, command))
    .sort((a, b) => a.span[0] - b.span[0]);
  // A word that holds a `$(…)` gives way to the words inside it.
  const leaves = placed.filter(({ span }, i) => (placed[i + 1]?.span[0] ?? Infinity) >= span[1]);
  const [frame, parts]: [string[], CallPart[]] = [[], []];
  const addGap = (from: number, to: number) => {
    const text = source.slice(from, to);
    if (!/[=\n]/.test(text) || !/[\p{L}\p{N}]/u.test(text))
      return frame.push(text.replace(/[ \t]+|\\\n/g, ''));
    frame.push('\0');
    return parts.push({ text, label: '', leads: false, raw: true, path: ['command'], span: [from, to] });
  };
  let at = 0;
  for (const { span, text, kind, label, leads } of leaves) {
    addGap(at, span[0]);
    const fixed = kind === 'program' || kind === 'fixed';
    frame.push(fixed ? text : kind === 'raw' ? '\0' : '\x01');
    if (!fixed) parts.push({ text, label, leads, raw: kind === 'raw', path: ['command'], span });
    at = span[1];
  }
  addGap(at, source.trimEnd().length);
  const programs = leaves.filter(
    ({ kind, text }) => kind === 'program' && !/^(cd|sudo|env|source|\.)$/.test(text),
  );
  const head = programs.find(({ text }) => !isInterpreter(text)) ?? programs[0];
  return { frame: frame.filter(Boolean).join(' '), head: head?.text ?? '', parts };
}

function* leavesOf(value: unknown, path: CallPart['path']): Generator<[CallPart['path'], unknown]> {
  if (typeof value !== 'object' || value === null) return yield [path, value];
  const entries = Array.isArray(value)
    ? [...value.entries()]
    : Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [key, each] of entries) yield* leavesOf(each, [...path, key]);
}

export function splitCall(call: ToolCall): CallParts {
  const { tool, args } = call;
  const [frame, parts]: [string[], CallPart[]] = [[tool], []];
  let head = tool;
  for (const [path, value] of leavesOf(args, [])) {
    const key = path.join('.');
    // Models set limits differently from run to run.
    if (
      key === argumentFor({ tool }, 'limit') ||
      value === null ||
      (isShellCall({ tool }) && value === false)
    )
      continue;
    if (key === argumentFor({ tool }, 'command') && typeof value === 'string') {
      const command = commandParts(value);
      frame.push(command.frame);
      parts.push(...command.parts);
      head = command.head;
    } else if ((typeof value === 'string' && key !== 'action') || typeof value === 'number') {
      frame.push(key);
      const label = String(path.findLast((each) => typeof each === 'string'));
      parts.push({ text: String(value), label, leads: false, raw: false, path });
    } else frame.push(`${key}=${JSON.stringify(value)}`);
  }
  return { call, frame: frame.join('\n'), head, parts };
}

/** The same call, however its words were quoted and spaced. */
export function sameCall(a: CallParts, b: CallParts): boolean {
  return a.frame === b.frame && a.parts.every((part, i) => part.text === b.parts[i]?.text);
}

function written(pieces: TemplatePiece[], quoting?: Quoting): string {
  const literal = (text: string) => literalTemplate(quoting ? quoteFor(quoting, text) : text);
  return pieces.map((piece) => ('name' in piece ? `{{${piece.name}}}` : literal(piece.text))).join('');
}

/** A shell word with placeholders, quoted as the model quoted it. */
function shellWord(pieces: TemplatePiece[], original: string): string {
  if (original.startsWith("'")) return `'${written(pieces, 'single')}'`;
  const bare = !original.startsWith('"') && pieces.every((piece) => 'name' in piece || isPlain(piece.text));
  return bare ? written(pieces) : `"${written(pieces, 'double')}"`;
}

/** The call's arguments as a reflex holds them, each part being replaced by the pieces given for it. */
export function joinCall({ call, parts }: CallParts, pieces: TemplatePiece[][]): ToolCall['args'] {
  const changed = parts.flatMap((part, i) =>
    pieces[i]?.some((piece) => 'name' in piece) ? [{ part, own: pieces[i] }] : [],
  );
  const rebuild = (value: unknown, path: CallPart['path']): unknown => {
    if (Array.isArray(value)) return value.map((each, i) => rebuild(each, [...path, i]));
    if (typeof value === 'object' && value !== null)
      return Object.fromEntries(
        Object.entries(value).map(([key, each]) => [key, rebuild(each, [...path, key])]),
      );
    const here = changed.filter(({ part }) => part.path.join('\0') === path.join('\0'));
    if (here[0] && !here[0].part.span) return written(here[0].own);
    if (typeof value !== 'string') return value;
    let [text, at] = ['', 0];
    for (const { part, own } of here) {
      const [from, to] = part.span ?? [0, 0];
      text +=
        literalTemplate(value.slice(at, from)) +
        (part.raw ? written(own) : shellWord(own, value.slice(from, to)));
      at = to;
    }
    return text + literalTemplate(value.slice(at));
  };
  return rebuild(call.args, []) as ToolCall['args'];
}
