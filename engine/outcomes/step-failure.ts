import type { Step, ToolResult } from '../../shared/episode.ts';
import { isShellCall } from '../../shared/hermes/tools.ts';
import { exitCodeOf, isErrorText, outputOf, reportOf, wasDenied } from '../hermes/tool-output.ts';
import { wasInterrupted as showsInterrupt } from '../hermes/tool-results.ts';
import { type Invocation, invocationsOf } from '../steps/invocations.ts';
import { causeLine } from './cause-line.ts';
import { excerpt } from './command.ts';
import { declaredError, errorLinesIn, isDiagnostic, isErrorLine, linesOf } from './error-text.ts';
import { roleOf } from '../steps/role.ts';

export interface StepFailure {
  /** `hidden` is a failure behind exit 0. */
  kind: 'error' | 'timeout' | 'hidden';
  message: string;
}

/** Programs whose exit 1 is an answer: no match, a difference, false. */
const ANSWERS_BY_EXIT =
  /^([efz]?grep|rg|ag|ack|diff|cmp|test|\[+|which|command|type|pgrep|pidof|lsof|findstr)$/;
const ASKS_BY_EXIT =
  /^(grep|diff|--exit-code|check-ignore|--is-ancestor|is-active|is-enabled|outdated|--get)$/;
/** What a command says when the answer is "none", or there is nothing to do. */
const SAYS_NONE =
  /^no crontab for |^nothing to commit|\b(is not installed|was not found in|package\(s\) not found)\b/i;
const QUERIES = /^(crontab -l|git commit|dpkg(-query)? -[slW]|rpm -q|pacman -Q|pip3? show|brew list)/;
const SHOWS_RECORDS = /(^|[-_])(logs|errors|journal|history)([-_]|$)/i;
const SIGPIPE = 141;
const CRASHED = 'crashed with no message';
const isTraceback = (line: string): boolean => line.startsWith('Traceback');

export function stepWasInterrupted({ result }: Step): boolean {
  return result !== null && showsInterrupt(result);
}

/** Whether a non-zero exit is only the command's way of answering. Hermes's `exit_code_meaning` also covers real failures. */
export function isHarmlessExit(step: Step): boolean {
  const exit = exitCodeOf(step.result);
  if (!step.result || !exit) return false;
  const lines = linesOf(outputOf(step.tool, step.result));
  const commands = invocationsOf(step);
  const last = commands.at(-1);
  if (exit === SIGPIPE) return true;
  if (last?.program === 'systemctl' && exit === 3) return true;
  if (exit !== 1 || !last) return false;
  if (QUERIES.test(`${last.program} ${last.args[0]}`)) return lines.some((line) => SAYS_NONE.test(line));
  const diagnostics = lines.filter(isDiagnostic);
  if (/^(find|du)$/.test(last.program)) {
    const partial = diagnostics.length > 0 && diagnostics.length < lines.length;
    return partial && diagnostics.every((line) => line.endsWith('Permission denied'));
  }
  const answers = ({ program, args }: Invocation): boolean =>
    ANSWERS_BY_EXIT.test(program) || args.slice(0, 3).some((arg) => ASKS_BY_EXIT.test(arg));
  if (lines.length === 0) return commands.some(answers);
  return answers(last) && diagnostics.length === 0 && (commands.length === 1 || !lines.some(isErrorLine));
}

function printedJsonError(output: string): string | null {
  if (!output.startsWith('{') || output.length > 4000) return null;
  try {
    return declaredError(JSON.parse(output) as Record<string, unknown>);
  } catch {
    return null;
  }
}

/** A pipe, `|| true` or a careless script exits with 0 whatever happened. */
function hiddenError(step: Step, output: string): string | null {
  const suspects = errorLinesIn(output);
  const declared = printedJsonError(output);
  if (suspects.length === 0 && !declared) return null;
  const lines = linesOf(output);
  const commands = invocationsOf(step);
  const showsRecords = commands.some(
    ({ program, args }) =>
      SHOWS_RECORDS.test(program) ||
      SHOWS_RECORDS.test(args[0] ?? '') ||
      (program !== 'tee' && args.some((arg) => arg.endsWith('.log'))),
  );
  if (isShellCall(step) && (showsRecords || roleOf(step) === 'looks')) {
    // What such a command prints is somebody else's errors, unless it speaks in its own name.
    const speakers = new Set(['bash', 'sh', 'zsh', ...commands.map(({ program }) => program)]);
    const own = suspects.filter((line) => speakers.has(line.split(':')[0]?.replace(/^.*\//, '') ?? ''));
    return own.length * 2 >= lines.length ? (own[0] ?? null) : null;
  }
  // A program that went on to say that all is well has dealt with it.
  const last = lines.at(-1) ?? '';
  const endsWell = /\b(succe(ss|eded)\w*|ok|passed)\b/i.test(last) && !suspects.includes(last);
  if (declared) return causeLine(declared) ?? declared;
  return endsWell ? null : (causeLine(suspects.some(isTraceback) ? output : suspects.join('\n')) ?? CRASHED);
}

function failureOf(step: Step, result: ToolResult): StepFailure | null {
  if (!result.fields)
    return isErrorText(result.text)
      ? { kind: 'error', message: causeLine(result.text) ?? result.text }
      : null;
  const { timedOut, error: stated, printed: output, answer } = reportOf(result.fields);
  if (timedOut) return { kind: 'timeout', message: 'timed out' };
  const exit = exitCodeOf(result);
  const declared = declaredError(answer);
  if (declared || (exit && !isHarmlessExit(step))) {
    const message =
      causeLine(`${stated}\n${exit || !stated ? output : ''}`) ??
      causeLine(declared ?? '') ??
      (exit ? `exit code ${String(exit)}` : 'failed with no message');
    return { kind: 'error', message };
  }
  const hidden = output && !exit ? hiddenError(step, output) : null;
  return hidden ? { kind: 'hidden', message: hidden } : null;
}

// Several signals, and then mining, ask about the same step.
const known = new WeakMap<Step, StepFailure | null>();

/** Whether a step really failed. A denial, an interrupt and a harmless exit 1 are no failures. */
export function stepFailure(step: Step): StepFailure | null {
  let failure = known.get(step);
  if (failure === undefined) {
    const { result } = step;
    failure = result && !wasDenied(result) && !stepWasInterrupted(step) ? failureOf(step, result) : null;
    if (failure) failure.message = excerpt(failure.message, 200);
    known.set(step, failure);
  }
  return failure;
}
