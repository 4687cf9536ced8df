import type { ToolResult } from '../../shared/episode.ts';
import { jsonOrNull } from '../hermes/messages.ts';
import { exitCodeOf, printedBy } from '../hermes/tool-output.ts';
import { EXIT_CODE, type Segment } from './segments.ts';
import type { Term } from './terms.ts';

/** The `-n 14` of a `head` or `tail` that stands at `at`. */
export function countAt(terms: Term[], at: number): { unit: string; count: number } | null {
  const [program = '', unit = '', count = ''] = terms.slice(at, at + 3).map(({ text }) => text);
  return /^(head|tail)$/.test(program) && /^-[nc]$/.test(unit) && /^\d+$/.test(count)
    ? { unit, count: Number(count) }
    : null;
}

/** Shares lines out among commands that ran with no separator between them. */
function share(lines: string[], commands: Term[][]): string[][] | null {
  if (commands.length === 0) return lines.some((line) => line.trim() !== '') ? null : [];
  if (commands.length === 1 || lines.length === 0) return commands.map(() => lines);
  if (
    lines.length === commands.length &&
    lines.every((line) => /^[[{]/.test(line) && jsonOrNull(line) !== null)
  )
    return lines.map((line) => [line]);
  // The last so many lines of one file. Were the file shorter, its checks would meet the other command's lines.
  const last = commands.at(-1) ?? [];
  const limit = last.length === 4 ? countAt(last, 0) : null;
  if (limit?.unit !== '-n' || limit.count === 0 || lines.length < limit.count) return null;
  const before = share(lines.slice(0, -limit.count), commands.slice(0, -1));
  return before && [...before, lines.slice(-limit.count)];
}

/** Null unless the line is what this `echo` prints; then the exit code that it shows, if it shows one. */
function readPrint(text: string, line: string): { exit: number | null } | null {
  const [before = '', after] = text.trim().split(EXIT_CODE);
  if (after === undefined) return line.trim() === before ? { exit: null } : null;
  const code = line.slice(before.length, line.length - after.length);
  return line.startsWith(before) && line.endsWith(after) && /^\d+$/.test(code)
    ? { exit: Number(code) }
    : null;
}

/** What each work of a command line gave, or null where its one result does not tell. */
export function splitResult(segments: Segment[], result: ToolResult): ToolResult[] | null {
  const works = segments.filter((segment) => segment.kind === 'work');
  const failed = exitCodeOf(result) !== 0;
  if (works.length === 1 && (segments.length === 1 || failed)) return [result];
  if (failed || !result.exact) return null;

  const output = printedBy(result);
  let lines = output === '' ? [] : output.split('\n');
  let waiting: Term[][] = [];
  const parts: ToolResult[] = [];
  const settle = (own: string[], exit: number | null): boolean => {
    const shares = share(own, waiting);
    for (const [at, part] of (shares ?? []).entries()) {
      const exit_code = at === waiting.length - 1 ? (exit ?? 0) : 0;
      parts.push({ ...result, fields: { ...result.fields, output: part.join('\n'), exit_code } });
    }
    waiting = [];
    return shares !== null;
  };
  for (const [i, segment] of segments.entries()) {
    if (segment.kind === 'work') waiting.push(segment.terms);
    else if (segment.text.trim() !== '') {
      const marks = lines.flatMap((line, at) => (readPrint(segment.text, line) ? [at] : []));
      const toCome = segments.slice(i).filter((each) => each.kind === 'print' && each.text === segment.text);
      const [at = 0] = marks;
      if (marks.length !== toCome.length) return null;
      if (!settle(lines.slice(0, at), readPrint(segment.text, lines[at] ?? '')?.exit ?? null)) return null;
      lines = lines.slice(at + 1);
    }
  }
  return settle(lines, null) ? parts : null;
}

/** What a command line would have given, from the results of its works. They may end at one that failed. */
export function joinResults(segments: Segment[], results: ToolResult[]): ToolResult {
  const [printed, rest]: [string[], ToolResult[]] = [[], [...results]];
  for (const segment of segments) {
    if (segment.kind === 'print') {
      printed.push(segment.text.replace(EXIT_CODE, '0'));
      continue;
    }
    const result = rest.shift() as ToolResult;
    // Even where a `;` would have hidden the failure, it stands.
    if (exitCodeOf(result) !== 0) return result;
    printed.push(...[printedBy(result)].filter(Boolean));
  }
  return {
    fields: { output: printed.join('\n'), exit_code: 0, error: null },
    text: '',
    exact: results.every(({ exact }) => exact),
  };
}
