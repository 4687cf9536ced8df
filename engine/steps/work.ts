import { posix } from 'node:path';
import { argumentFor, codeOf, commandOf, isFileCall, isKind } from '../../shared/hermes/tools.ts';
import type { ToolCall } from '../../shared/reflex/steps.ts';
import { isAbsolute, mayBeSamePath, resolvePath, samePath, withTilde } from './paths.ts';
import { type Segment, segmentsOf } from './segments.ts';
import { type Term, word } from './terms.ts';

/** One thing that a call does, whichever way the model wrote it. */
export interface StepWork {
  /**
   * Equal for the same work, place aside. A script or a file is named by its whole path where its folder is known, so
   * `./x` in an unknown folder has another key than `/srv/x`: `sameWork` sees through that too, and compares places.
   */
  key: string;
  /** The folder that a `cd`, `workdir` or pin names. Null without one, and for the reading of an absolute path. */
  place: string | null;
  /** As a call of its own, with its place as `workdir`. */
  call: ToolCall;
  /** Where it ran, if that is known and may matter. */
  folder: string | null;
  terms: Term[];
}

const isSet = (value: unknown): boolean => value !== null && value !== undefined && value !== false;

function argumentTerms(args: ToolCall['args']): Term[] {
  const sorted = (_key: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return Object.keys(args)
    .filter((key) => args[key] !== null && args[key] !== undefined)
    .sort()
    .map((key) =>
      word(`\0${key}=${typeof args[key] === 'string' ? args[key] : JSON.stringify(args[key], sorted)}`),
    );
}

/** Python without its comment lines and blank lines, unless they may lie within a string. */
function withoutComments(code: string): string {
  if (/"""|'''|\\\n/.test(code)) return code;
  return code
    .split('\n')
    .filter((line) => !/^\s*(#|$)/.test(line))
    .join('\n');
}

function toolTerms(call: ToolCall): Term[] {
  const { tool, args } = call;
  const code = codeOf(call);
  if (code !== null) return [word(`\0${tool}`), ...argumentTerms({ ...args, code: withoutComments(code) })];
  const { path, ...rest } = args;
  if (!isFileCall(call) || typeof path !== 'string') return [word(`\0${tool}`), ...argumentTerms(args)];
  const file: Term = { text: path, kind: 'file' };
  if (!isKind(call, 'read')) return [word(`\0${tool}`), file, ...argumentTerms(rest)];
  // A limit that cuts the file shows in the result.
  const { limit: _limit, offset, ...others } = rest;
  return [
    { text: 'cat', kind: 'program' },
    file,
    ...argumentTerms({ ...others, offset: offset === 1 ? null : offset }),
  ];
}

function onlyNamesFiles([lead, ...rest]: Term[], call: ToolCall): boolean {
  const files = rest.filter(({ kind }) => kind === 'file');
  const reads = /^(cat|head|tail)$/.test(lead?.text ?? '') && rest.every(({ text }) => !text.includes('\0'));
  return (reads || isFileCall(call)) && files.length > 0 && files.every(({ text }) => isAbsolute(text));
}

function built(call: ToolCall, written: Term[], place: string | null, cwd: string | null): StepWork {
  const anywhere = onlyNamesFiles(written, call);
  const folder = anywhere ? null : (place ?? cwd);
  const terms = written.map(({ text, kind }) => ({
    kind,
    text: kind === 'file' ? resolvePath(folder, text) : text,
  }));
  const key = terms.map(({ text, kind }) =>
    withTilde(kind === 'word' ? text.replace(/^\.\/(?=[^~])/, '') : text),
  );
  const moved = place !== null && !anywhere;
  return {
    key: JSON.stringify(key),
    place: moved ? place : null,
    call: moved ? { tool: call.tool, args: { ...call.args, workdir: place } } : call,
    folder,
    terms,
  };
}

/** The segments of a call that is a shell command. */
export function segmentsIn(call: ToolCall): Segment[] | null {
  const command = commandOf(call);
  return command === null ? null : segmentsOf(command).segments;
}

/** `moved` is the folder in which earlier calls left the shell. */
function placeOf(
  { args: { workdir } }: ToolCall,
  folder: string | null,
  cwd: string | null,
  moved: string | null,
): string | null {
  const start = typeof workdir === 'string' && workdir !== '' ? resolvePath(moved ?? cwd, workdir) : moved;
  return folder === null ? start : resolvePath(start ?? cwd, folder);
}

function workFrom(call: ToolCall, cwd: string | null, moved: string | null): StepWork[] {
  const segments = segmentsIn(call);
  if (!segments) return [built(call, toolTerms(call), null, isFileCall(call) ? (moved ?? cwd) : null)];
  const { command: _command, workdir: _workdir, ...args } = call.args;
  const options = argumentTerms(
    Object.fromEntries(
      Object.entries(args).filter(([key, value]) => key !== argumentFor(call, 'limit') && isSet(value)),
    ),
  );
  return segments
    .filter((segment) => segment.kind === 'work')
    .map(({ source, terms, folder }) =>
      built(
        { tool: call.tool, args: { command: source, ...args } },
        [...terms, ...options],
        placeOf(call, folder, cwd, moved),
        cwd,
      ),
    );
}

/** What a call does, in order. A `cd`, a `sleep` or an `echo` of plain text is no work. */
export function workOf(call: ToolCall, cwd: string | null = null): StepWork[] {
  return workFrom(call, cwd, null);
}

/** `workOf` for each call of one run. Hermes's shell keeps its folder, so a `cd` places the calls after it too. */
export function workOfRun(calls: ToolCall[], cwd: string | null = null): StepWork[][] {
  let moved: string | null = null;
  return calls.map((call) => {
    const work = workFrom(call, cwd, moved);
    const command = commandOf(call);
    if (command !== null) moved = placeOf(call, segmentsOf(command).leaves, cwd, moved);
    return work;
  });
}

function sameTerm(a: Term, b: Term, here: string | null, there: string | null): boolean {
  if (samePath(a.text, b.text)) return true;
  if (a.kind === 'file' && b.kind === 'file') return mayBeSamePath(a.text, b.text);
  if (a.kind === 'program' && b.kind === 'file')
    return b.text.endsWith(`/bin/${a.text}`) || samePath(b.text, resolvePath(there, a.text));
  if (a.kind === 'file' && b.kind === 'program') return sameTerm(b, a, there, here);
  if (
    a.kind !== 'word' ||
    b.kind !== 'word' ||
    ![a, b].some(({ text }) => isAbsolute(text) || text.startsWith('./'))
  )
    return false;
  // To rsync, `a/` and `a` are different things.
  const [first, second] = [resolvePath(here ?? there, a.text), resolvePath(there ?? here, b.text)];
  return a.text.endsWith('/') === b.text.endsWith('/') && samePath(first, second);
}

/** A `cd` to a script's own folder is a way of naming the script, unless a word after it may be a relative path. */
function standsAtItsScript({ terms: [script, ...rest], folder }: StepWork): boolean {
  if (script?.kind !== 'file' || folder === null || !samePath(posix.dirname(script.text), folder))
    return false;
  return rest.every(({ text }) => isAbsolute(text) || !/[./]/.test(text));
}

export function sameWork(a: StepWork, b: StepWork): boolean {
  if (a.terms.length !== b.terms.length) return false;
  if (!a.terms.every((term, at) => sameTerm(term, b.terms[at] as Term, a.folder, b.folder))) return false;
  if (a.folder === null || b.folder === null || mayBeSamePath(a.folder, b.folder)) return true;
  return standsAtItsScript(a) || standsAtItsScript(b);
}

/** The same command, wherever it was run and looked for. */
export function sameButForPlace(a: StepWork, b: StepWork): boolean {
  const name = ({ text, kind }: Term): string => (kind === 'word' ? withTilde(text) : posix.basename(text));
  return (
    a.terms.length === b.terms.length && a.terms.every((term, at) => name(term) === name(b.terms[at] as Term))
  );
}
