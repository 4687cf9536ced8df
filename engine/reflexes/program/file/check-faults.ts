import { type Branch, isInputName } from '../../../../shared/reflex/branches.ts';
import {
  type Checks,
  countedShape,
  type Range,
  type NumberCheck,
  type ValueCheck,
} from '../../../../shared/reflex/checks.ts';
import { placeholdersIn } from '../../../../shared/reflex/template.ts';
import { LONGEST_LINE } from '../checks/shapes.ts';
import { unknownTimeFields } from '../checks/times.ts';
import type { OutputSource } from '../result.ts';
import { type Fault, nameFaults, type Path, patternFaults, unknownFaults } from './fault.ts';

/** Each multiplies the ways in which a line may be tried. */
const MOST_OPEN_IDS = 2;

function* rangeFaults(path: Path, range: Range | number | undefined): Generator<Fault> {
  if (typeof range === 'object' && (range.min ?? -Infinity) > (range.max ?? Infinity)) {
    yield { path, message: 'No number fits: min is above max.' };
  }
}

function* valueFaults(path: Path, check: ValueCheck, comparable: string[]): Generator<Fault> {
  const { equals, at_most }: Pick<NumberCheck, 'equals' | 'at_most'> = { equals: undefined, ...check };
  for (const [key, name] of Object.entries({ equals, at_most })) {
    if (name === undefined || comparable.includes(name)) continue;
    yield {
      path: [...path, key],
      message: `"${name}" is no other value of this output or of an earlier one.`,
    };
  }
  if (check.type === 'number') {
    yield* rangeFaults(path, check);
    yield* rangeFaults([...path, 'step'], check.step);
  }
  if (check.type !== 'time') return;
  yield* rangeFaults([...path, 'age'], check.age);
  for (const field of unknownTimeFields(check.format))
    yield { path: [...path, 'format'], message: `Times have no field ${field}.` };
}

function* shapeFaults(path: Path, line: string, values: Record<string, ValueCheck>): Generator<Fault> {
  if (/[\r\n]/.test(line.trim()) || line.length > LONGEST_LINE) {
    yield { path, message: `A shape is one line, of at most ${LONGEST_LINE} characters.` };
  }
  const open = (word: string): number =>
    placeholdersIn(word).reduce((sum, name) => {
      const check = values[name];
      const masks = check?.type === 'id' ? check.like : [];
      return sum + Math.max(0, ...masks.map((mask) => mask.split('**').length - 1));
    }, 0);
  if (line.split(/\s/).some((word) => open(word) > MOST_OPEN_IDS)) {
    yield { path, message: `One word of a shape may have at most ${MOST_OPEN_IDS} of "**" in its ids.` };
  }
}

export function* checkFaults(at: Path, checks: Checks, known: string[]): Generator<Fault> {
  const { shapes = [], values = {}, matches, lines } = checks;
  for (const key of ['contains', 'lacks'] as const) {
    for (const [index, text] of (checks[key] ?? []).entries())
      yield* unknownFaults([...at, key, index], text, known);
  }
  if (matches !== undefined) yield* patternFaults([...at, 'matches'], matches);
  yield* rangeFaults([...at, 'lines'], lines);
  const names = Object.keys(values);
  const counted = shapes.map(countedShape);
  for (const [index, shape] of counted.entries()) {
    const path = [...at, 'shapes', index];
    yield* unknownFaults(path, shape.line, [...known, ...names]);
    yield* shapeFaults(path, shape.line, values);
    yield* rangeFaults(path, shape);
  }
  const used = new Set(counted.flatMap(({ line }) => placeholdersIn(line)));
  for (const [name, check] of Object.entries(values)) {
    const path = [...at, 'values', name];
    yield* nameFaults(path, name, ['output', ...known]);
    if (!used.has(name)) yield { path, message: `No shape has {{${name}}}, so this would check nothing.` };
    yield* valueFaults(path, check, [...known, ...names.filter((each) => each !== name)]);
  }
}

export function* branchFaults(at: Path, { run, when }: Branch, ids: string[]): Generator<Fault> {
  for (const [index, id] of (run ?? []).entries()) {
    if (!ids.includes(id)) yield { path: [...at, 'run', index], message: `There is no step "${id}".` };
  }
  for (const name of Object.keys(when)) {
    if (ids.includes(name) ? (run?.includes(name) ?? true) : isInputName(name)) continue;
    const message = `"${name}" is no step that this branch runs, and no input (script, job_<id>, previous_run, notepad, run_context, monitor_change).`;
    yield { path: [...at, 'when', name], message };
  }
}

/** The placeholders that a step or an input gives to what follows it. */
export function namesGiven({ id, capture, expect }: OutputSource, ofBranch: Checks | undefined): string[] {
  return ['output', ...Object.keys({ ...capture, ...expect?.values, ...ofBranch?.values })].map(
    (name) => `${id}.${name}`,
  );
}
