import { cueFinder } from '../text/cues.ts';

/** Lines by which a program reports its own failure. Each is anchored, so that prose about errors does not match. */
export const ERROR_LINES = [
  /^Traceback \(most recent call last\)/,
  /^(Uncaught |Unhandled |Exception in thread \S+ )?[\w.]*(Error|Exception)( \[\w+\])?: /,
  /^(\S{1,40}:? )?\[?(error|fatal|panic|fehler|erreur|errore|erro|fout|ошибка|错误|エラー)(\[\w+\]| \d+| \(\w+\))?( ?[:：\]!]) ?(?! *(0|none|null|false|no)\b)\S/i,
  /^(\S{1,80}: ?|\[[^\]]{1,40}\] ?|[\d:.,TZ/-]{8,30} ){1,3}\[?(ERROR|FATAL|CRITICAL|(fatal )?error:)(?![\w=]|:? *0\b)/,
  /^(\w+ )?(fatal|parse|syntax|runtime) error:|^Exception in thread |^Unhandled exception|^Error (in \S.* :|response from)|^An error occurred/i,
  /^\S+\.rb:\d+:in .*\([\w:]+Error\)$/,
  /^(<[^>]{1,80}>)*<(title|h1)>[45]\d\d\b/i,
  /^(ERROR|FATAL|FAIL(ED|URE)?|npm (ERR!|error))(?![\w=]|:? *0\b)/,
  /^(failed|unable) to \w|^(could not|couldn't|cannot) \w/i,
  /^([\w-]+ ){1,3}(failed|aborted|rejected|refused)([:.!]|$| \(| with | for | after )(?! *0\b)/i,
  /^(HTTP(\/[\d.]+)?( error)?:? [45]\d\d\b|[45]\d\d:? (Bad|Unauthorized|Forbidden|Not Found|Too Many|Internal|Service|Gateway))/i,
  /^curl: \(\d+\)|^make(\[\d+\])?: \*\*\*|^Segmentation fault|^Killed$/,
  /^(permission denied|access denied|connection refused|unauthori[sz]ed|rate limit exceeded)\b/i,
  /^(=+ |Tests?:? +)?(\d+ passed, )?[1-9]\d* (tests? )?(failed|failing)(,| in |$| \|)/,
  /\b0 of [1-9]\d*\b.*\b[1-9]\d* failed\b/,
];
const NOTHING_FAILED = /^(0|no|none|nothing)\b|\b(0|no) (\w+ )?failed/i;

/** What a shell or a standard tool says of itself, which no file that it prints is likely to hold. */
export const DIAGNOSTIC =
  /^[\w./-]+: .*(command not found|: not found$|No such file or directory|Permission denied|syntax error|(invalid|unrecognized|illegal|unknown) (option|predicate|argument)|missing (operand|argument)|cannot \w+|Is a directory|Not a directory|No space left)/i;

/** An error line has one of these, so the other lines of an output need not be tried. */
const troubleIn = cueFinder([
  ...`erro|err!|critical|erreur|fail|fatal|fehler|fout|panic|exception|not found|could not|cannot|n't|unable|denied|refused
    |rejected|abort|unauthor|limit|invalid|illegal|unrecog|unknown|missing|no s|directory|curl|***|fault|killed|syntax
    |traceback|http|<title>|<h1>| bad|forbidden|too many|internal|service|gateway|ошибка|エラー`.split(
    /(?:\n *)?\|/,
  ),
  ...Array.from(' :：[]!', (mark) => `错误${mark}`),
]);

const EDGE = 3000;
const LONGEST_LINE = 400;

/** A failure is reported at the start or the end of an output, so a long one's middle is passed over. */
export function edgesOf(output: string): string {
  return output.length > 2 * EDGE ? `${output.slice(0, EDGE)}\n${output.slice(-EDGE)}` : output;
}

const tidy = (line: string): string => line.slice(0, LONGEST_LINE).trim();

export function linesOf(output: string): string[] {
  return edgesOf(output).split('\n').map(tidy).filter(Boolean);
}

/** The last few of `linesOf`, found without splitting the rest. */
export function lastLinesOf(output: string, count: number): string[] {
  const text = edgesOf(output);
  const lines: string[] = [];
  for (let end = text.length; end > 0 && lines.length < count; ) {
    const start = text.lastIndexOf('\n', end - 1);
    const line = tidy(text.slice(start + 1, end));
    if (line) lines.unshift(line);
    end = start;
  }
  return lines;
}

/** The lines of an output in which a program says what went wrong. */
export function errorLinesIn(output: string): string[] {
  const text = edgesOf(output);
  const lines: string[] = [];
  let end = -1;
  for (const { at } of troubleIn(text)) {
    if (at < end) continue;
    end = text.indexOf('\n', at);
    if (end < 0) end = text.length;
    lines.push(tidy(text.slice(text.lastIndexOf('\n', at) + 1, end)));
  }
  return lines.filter(isErrorLine);
}

export function isDiagnostic(line: string): boolean {
  return DIAGNOSTIC.test(line);
}

export function isErrorLine(line: string): boolean {
  const bare = line.replace(/^[✗✘❌×]\s*/u, '');
  return isDiagnostic(bare) || (ERROR_LINES.some((each) => each.test(bare)) && !NOTHING_FAILED.test(bare));
}

/** The failure that a JSON answer declares, as tools and web APIs do. */
export function declaredError(fields: Record<string, unknown>): string | null {
  const { error, errors, success, ok, status, isError, message, errcode, error_code, object } = fields;
  if (success === true || ok === true) return null;
  const stated: unknown = error || (Array.isArray(errors) && !fields.data ? errors[0] : null);
  const coded = [errcode, error_code].some((code) => typeof code === 'number' && code !== 0);
  const flagged = success === false || ok === false || isError === true || coded || object === 'error';
  if (!stated && !flagged && !(typeof status === 'string' && /^(error|failed|failure)$/i.test(status)))
    return null;
  const inner = stated && typeof stated === 'object' && 'message' in stated ? stated.message : stated;
  const cause = [inner, message].find((each) => typeof each === 'string' && each !== '');
  return typeof cause === 'string' ? cause : JSON.stringify(fields);
}
