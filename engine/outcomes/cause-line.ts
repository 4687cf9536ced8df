import { stripVTControlCharacters } from 'node:util';
import { excerpt } from './command.ts';
import { edgesOf, isErrorLine } from './error-text.ts';
import { objectMessage, objectStart, pageMessage, pageStart, unescaped } from './payload-message.ts';
import { hasMeaning } from './wording/meanings.ts';

const LONGEST = 200;

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'iu');

/** Lines that say where, or what to try, and never what went wrong. */
const NOISE = anyOf(
  /^\P{L}*$|^Traceback \(most|^File ".*", line \d|^During handling of|^The above exception was/u,
  /^at .*(:\d+|\))( \{)?$|^from \S+:\d+|^\.\.\. \d+ |^goroutine \d|^#\d+ |^(stack ?(back)?trace|require stack):/,
  /^(\d+ *)?\||^--> |^throw |^Node\.js v\d|^\S+:\d+( \+0x\w+)?$|^\W*(stderr|stdout|output)\W*$|^caused by:$/,
  /^(remote: )?(hint|note|help|usage|tip):|^(try|see|run) .*\b(help|details|information)\b/,
  /^\(Use `|^% Total|^Dload |^npm (ERR!|error)( (code|errno|syscall|path|A complete log)\b|$)|^(null|none|undefined)$/,
  /^(\w*error: )?\[object Object\]$/,
);
const WARNING = /^(\S+ ){0,3}\W?\w*warn(ing)?\b/i;

/** Lines that say only that something failed: the reason stands elsewhere, if it is given at all. */
const VERDICT = anyOf(
  /\b(exit(ed)?|returned|failed)( with)?( non-zero)?( exit)? (code|status):? \d+\W*$|^make(\[\d+\])?: \*\*\* \[/,
  /^\W*(\w+ )?(error|fail(ed|ure)?|aborted)\W*$|^FAIL\s|^--- FAIL|^FAILURE: |^=+ .* =+$|^Tests?:? +\d/,
  /^error: (failed to push some refs|could not compile|aborting due|subprocess-exited|command failed)/,
  /^fatal: could not read from remote|^rsync error: |^Execution halted|^Error: Command failed/,
);

/** The system's own words for a failure, and the marks of one that need no English. */
const TROUBLE = anyOf(
  /no route to host|timed out|refused|denied|unreachable|not (found|permitted|known)|no such|no space|unable to/,
  /could not|cannot|can't|invalid|undefined|expired|\[(remote )?rejected\]|^conflict |^E {2,}\S|^E: /,
  /^[✗✘❌×]|^\S+:\d+(:\d+)?: |(error|exception)( \w+)?:|panicked at/u,
);

/** The same in a script's own words, in any language. A line that counts no errors is progress. */
const tellsOfTrouble = (line: string): boolean =>
  hasMeaning(line, 'fail', 'error', 'cannot', 'couldNot', 'barred', 'down') && !/\b0\b/.test(line);

/** An exception of any name, which follows the indented frames of the last traceback. */
function raisedLine(lines: string[]): number {
  const start = lines.findLastIndex((line) => line.includes('Traceback (most recent call last)'));
  if (start < 0) return -1;
  const depth = lines[start]?.search(/\S/) ?? 0;
  return lines.findIndex(
    (line, at) => at > start && line.search(/\S/) <= depth && /^\s*[\p{L}_][\p{L}\w.]*(: |$)/u.test(line),
  );
}

function causeIndex(lines: string[]): number {
  const raised = raisedLine(lines);
  if (raised >= 0) return raised;
  const bare = lines.map((line) => line.trim());
  const root = bare.findLastIndex((line) => /^(Caused by|\[cause\]): \S/.test(line));
  if (root >= 0) return root;
  // Of a traceback that was cut short, what is indented is source code.
  const cut = bare.some((line) => line.startsWith('Traceback (most'));
  const said = bare.map((line, at) => (NOISE.test(line) || (cut && /^\s/.test(lines[at] ?? '')) ? '' : line));
  const telling = said.map((line) => (VERDICT.test(line) || WARNING.test(line) ? '' : line));
  const verdict = said.findIndex((line) => VERDICT.test(line));
  const choices = [
    telling.findIndex(isErrorLine),
    telling.findIndex((line) => TROUBLE.test(line)),
    telling.findLastIndex(tellsOfTrouble),
    // The last words before a verdict may be mere progress; those after one are its reason.
    telling.findLastIndex((line, at) => line !== '' && at > verdict),
    telling.findLastIndex((line) => line.includes(': ')),
    verdict,
    said.findLastIndex(Boolean),
  ];
  return choices.find((at) => at >= 0) ?? -1;
}

/** The text with its first page or object replaced by what that says. */
function unwrapped(text: string): string {
  const [page, brace] = [pageStart(text), objectStart(text)];
  const isPage = page >= 0 && (brace < 0 || page < brace);
  const start = isPage ? page : brace;
  if (start < 0) return text;
  const before = text.slice(0, start).replace(/b?["']$/, '');
  if (isPage) return before + (pageMessage(text.slice(start)) ?? '');
  const rest = text.slice(start);
  const [line = ''] = rest.split('\n', 1);
  const closed = line.split('{').length <= line.split('}').length;
  const object = (closed ? /^.*\}[\]"']*/ : /^.*?\n[}\]]+/s).exec(rest)?.[0] ?? rest;
  const message = objectMessage(object, before);
  // Plain data that an error quotes is part of that error.
  if (message === null && closed && /[^\n]$/.test(before)) return text;
  return before + (message ?? '') + rest.slice(object.length);
}

/** A program may print an error as a string literal, or a log may put a whole traceback on one line. */
function asPrinted(text: string): string {
  return text
    .replace(/^.*Traceback \(most recent call last\):\\+n.*$/gm, (line) =>
      unescaped(line.replace(/\\+n/g, '\n')).replace(/\n["')]+$/, ''),
    )
    .replace(/^.*Traceback \(most recent call last\): +File .* ([\w.]+(?:Error|Exception): )/gm, '$1')
    .replace(/\\u[\da-f]{4}(?<![A-Z]:\\\S*)/g, unescaped);
}

const MOST_WRAPPINGS = 4;

/** The one line of an error's text that a person would point to. Null if it has none, as a traceback that was cut short. */
export function causeLine(output: string): string | null {
  let text = stripVTControlCharacters(edgesOf(output));
  if (text.includes('+ Exception Group Traceback')) text = text.replace(/^ *[|+] /gm, '');
  for (let round = 0; round < MOST_WRAPPINGS; round++) text = unwrapped(text);
  const lines = asPrinted(text)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  const at = causeIndex(lines);
  const line = lines[at]?.trim();
  if (!line) return null;
  const next = lines[at + 1]?.trim() ?? '';
  const whole = /[:：]$/.test(line) && !NOISE.test(next) ? `${line} ${next}` : line;
  return excerpt(
    whole.replace(
      /^(Caused by: |\[cause\]: |Exception in thread "[^"]*" |E {2,}|npm (ERR!|error) )|[\s:{-]+$/g,
      '',
    ),
    LONGEST,
  );
}
