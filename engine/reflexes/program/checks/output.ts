import type { Checks } from '../../../../shared/reflex/checks.ts';
import { attempt } from '../attempt.ts';
import { compilePattern, jsonAt } from '../capture.ts';
import { renderText } from '../render.ts';
import { countLines, jsonLines, textLines } from './lines.ts';
import { type CheckContext, readShapes } from './shapes.ts';
import { rangeInWords, within } from './values.ts';

export interface CheckResult {
  /** What was asked, as a phrase: "exits with 0". */
  check: string;
  passed: boolean;
}

/** What a step printed, or an input held. */
export interface StepOutput {
  text: string;
  /** Null for a tool that has none. */
  exit: number | null;
  /** False when it was cut or masked. */
  whole: boolean;
}

export interface CheckedOutput {
  checks: CheckResult[];
  /** The line that was not accepted. */
  line: string | null;
  /** What stood in the shapes' places, accepted or not. */
  found: Map<string, string[]>;
}

function* textChecks(checks: Checks, text: string, { values }: CheckContext): Generator<CheckResult> {
  const { not_empty, contains = [], lacks = [], matches, json_keys = [] } = checks;
  if (not_empty) yield { check: 'prints something', passed: text !== '' };
  for (const [verb, templates, wanted] of [
    ['contains', contains, true],
    ['lacks', lacks, false],
  ] as const) {
    for (const template of templates) {
      const filled = attempt(() => ({ text: renderText(template, values) }));
      yield {
        check: `${verb} "${filled.ok ? filled.text : template}"`,
        passed: filled.ok && text.includes(filled.text) === wanted,
      };
    }
  }
  if (matches !== undefined)
    yield { check: `matches /${matches}/`, passed: compilePattern(matches).matcher(text).find() };
  for (const key of json_keys) yield { check: `has JSON "${key}"`, passed: (jsonAt(text, key) ?? '') !== '' };
}

/** Holds an output's text against one set of checks. The exit code is the caller's to test. */
export function checkOutput(
  checks: Checks,
  { text, whole }: StepOutput,
  context: CheckContext,
): CheckedOutput {
  const checked: CheckedOutput = { checks: [], line: null, found: new Map() };
  const add = (check: string, passed: boolean): number => checked.checks.push({ check, passed });
  const { empty, json = false, shapes, lines } = checks;
  if (empty !== undefined) {
    add(empty ? 'prints nothing' : 'prints something', (text === '' && whole) === empty);
    if (empty && text) checked.line = textLines(text)[0] ?? null;
  }
  const parsed = json ? jsonLines(text) : shapes && textLines(text);
  if (json) add('is JSON', parsed !== null);
  if (shapes && !whole) add('is whole, with nothing cut or masked', false);
  else if (shapes && parsed) {
    const { fault, found } = readShapes(parsed, checks, context);
    add(fault?.what ?? 'looks as expected', !fault);
    checked.line = fault?.line ?? checked.line;
    checked.found = found;
  }
  if (lines !== undefined) {
    const range = typeof lines === 'number' ? { min: lines, max: lines } : lines;
    const count = json ? (parsed?.length ?? 0) : countLines(text, false);
    add(`prints ${rangeInWords(range)} ${lines === 1 ? 'line' : 'lines'}`, within(count, range));
  }
  checked.checks.push(...textChecks(checks, text, context));
  return checked;
}
