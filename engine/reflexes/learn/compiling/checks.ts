import type { Checks } from '../../../../shared/reflex/checks.ts';
import type { Values } from '../../../../shared/reflex/template.ts';
import { compilePattern, jsonAt } from '../../program/capture.ts';
import { jsonLeaves, parseJson, quoted } from './captures.ts';
import { commonest } from './counting.ts';
import { placesOf } from './mentions.ts';
import type { Move } from './trace.ts';

/** One run of a step, with the values that the reflex would have known by then. */
export interface Run {
  move: Move;
  values: Values;
}

const VARIES = '\0';
/** Words by which a program that exits with 0 still says that it failed. */
const TROUBLE = ['Traceback', 'ERROR'];

/** A line's words and marks, with its numbers and the run's own values blanked. */
function outline(line: string, values: Values): string[] {
  const given = Object.values(values).sort((a, b) => b.length - a.length);
  const blanked = given.reduce(
    (text, value) =>
      placesOf(text, value).reduceRight(
        (rest, { start, end }) => rest.slice(0, start) + VARIES + rest.slice(end),
        text,
      ),
    line,
  );
  return blanked
    .split(/(\s+|[,;|=])/)
    .filter(Boolean)
    .map((word) => (/\d/.test(word) || word.includes(VARIES) ? VARIES : word));
}

function inCommon(a: string[], b: string[]): string[] {
  const same = (one: string[], other: string[]) => one.findIndex((word, i) => word !== other[i]);
  if (a.length === b.length) return a.map((word, i) => (word === b[i] ? word : VARIES));
  const head = same(a, b) < 0 ? a.length : same(a, b);
  const [restA, restB] = [a.slice(head).reverse(), b.slice(head).reverse()];
  const tail = Math.max(
    0,
    Math.min(same(restA, restB) < 0 ? restA.length : same(restA, restB), restA.length - 1, restB.length - 1),
  );
  return [...a.slice(0, head), VARIES, ...restA.slice(0, tail).reverse()];
}

/** A pattern for a one-line output that keeps its fixed words, and wants something in every place that varied. */
function linePattern(runs: Run[]): string | undefined {
  const [first = [], ...rest] = runs.map(({ move, values }) => outline(move.output ?? '', values));
  const common = rest.reduce(inCommon, first).join('').split(VARIES);
  const literals = common.filter((text, i) => i === 0 || i === common.length - 1 || text.trim() !== '');
  // "1 file" and "2 files" are the same message.
  const counted = (word: string) =>
    word.endsWith('s') || runs.some(({ move }) => move.output?.includes(`1 ${word}`));
  const pattern = literals
    .map((text, i) => {
      if (i === 0) return quoted(text);
      const filled = /^[,;|]/.test(text) ? `[^${text[0]}].*` : String.raw`\S.*`;
      return (
        filled +
        quoted(text).replace(/^ (\p{Ll}{4,})/u, (all, word: string) =>
          counted(word) ? ` ${word.replace(/s$/, '')}s?` : all,
        )
      );
    })
    .join('');
  const says = /[\p{L},;|]/u.test(common.join(''));
  const holds =
    pattern.length < 300 &&
    runs.every(({ move }) =>
      compilePattern(`^${pattern}$`)
        .matcher(move.output ?? '')
        .find(),
    );
  return says && holds ? `^${pattern}$` : undefined;
}

function jsonKeys(outputs: string[]): string[] {
  const paths = jsonLeaves(parseJson(outputs[0] ?? '')).map(([path]) => path);
  // A list may rightly be empty, or shorter, next time.
  const steady = [...new Set(paths.map((path) => path.replace(/\[.*/, '')))].filter(Boolean).slice(0, 12);
  return steady.filter((path) => outputs.every((output) => (jsonAt(output, path) ?? '') !== ''));
}

/** What every successful run of a step had in common. `feeds`: later steps use its output. */
export function learnChecks(runs: Run[], feeds: boolean): Checks {
  const checks: Checks = {};
  const exit = commonest(runs.map(({ move }) => move.step.result?.fields?.exit_code))?.item;
  if (typeof exit === 'number') checks.exit_code = exit;
  const whole = runs.filter(({ move }) => move.output !== null);
  const outputs = whole.map(({ move }) => move.output ?? '');
  const move = runs[0]?.move;
  if (!move || outputs.length === 0 || outputs.includes('')) return checks;
  // What a file holds is the operator's to change.
  if (move.role === 'glance' && !feeds) return { ...checks, not_empty: true };
  if (outputs.every((output) => parseJson(output) !== undefined)) {
    const json_keys = jsonKeys(outputs);
    return json_keys.length > 0 ? { ...checks, json_keys } : { ...checks, not_empty: true };
  }
  const oneLine = outputs.every((output) => !output.includes('\n'));
  const matches = oneLine && move.role !== 'glance' ? linePattern(whole) : undefined;
  if (oneLine && feeds) checks.lines = 1;
  if (matches) return { ...checks, matches };
  const lacks =
    move.role === 'act' ? TROUBLE.filter((word) => outputs.every((output) => !output.includes(word))) : [];
  return { ...checks, not_empty: true, ...(lacks.length > 0 ? { lacks } : {}) };
}
