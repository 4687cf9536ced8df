import type { ChecksAt, FileEdit } from '../../../../shared/contract/reflexes.ts';
import { Refusal } from '../../../../shared/reason.ts';
import {
  type Checks,
  type CountedShape,
  countedShape,
  type Range,
  Shape,
} from '../../../../shared/reflex/checks.ts';
import { literalTemplate, placeholdersIn } from '../../../../shared/reflex/template.ts';

export type ChecksEdit = Extract<FileEdit, { at: ChecksAt }>;

function requireOrder(range: Range | undefined): void {
  if ((range?.min ?? -Infinity) > (range?.max ?? Infinity))
    throw new Refusal('bad_range', 'Nothing would fit: the lower end is above the upper.');
}

function setLines(checks: Checks, { min, max }: Range): void {
  requireOrder({ min, max });
  checks.lines = min === max ? min : { min, max };
}

/** Keeps the count of all lines from refusing what a shape's own count now allows. */
function widenLines(checks: Checks, fewer: number, more: number): void {
  const { lines } = checks;
  if (lines === undefined) return;
  const { min, max } = typeof lines === 'number' ? { min: lines, max: lines } : lines;
  setLines(checks, {
    min: min === undefined ? undefined : Math.max(0, min - Math.max(0, fewer)),
    max: max === undefined || more === Infinity ? undefined : max + (more > 0 ? more : 0),
  });
}

function shapeAt({ shapes }: Checks, index: number): CountedShape {
  const shape = shapes?.[index];
  if (shape === undefined) throw new Refusal('no_shape', `There is no line shape ${index + 1}.`);
  return countedShape(Shape.parse(shape));
}

function setTimes(checks: Checks, index: number, { min = 0, max }: Range): void {
  const was = shapeAt(checks, index);
  requireOrder({ min, max });
  checks.shapes = checks.shapes?.with(
    index,
    min === 1 && max === 1 ? was.line : { line: was.line, min, max },
  );
  widenLines(checks, was.min - min, (max ?? Infinity) - was.max);
}

function removeShape(checks: Checks, index: number): void {
  widenLines(checks, shapeAt(checks, index).min, 0);
  checks.shapes = checks.shapes?.toSpliced(index, 1);
  const used = new Set(checks.shapes?.flatMap((shape) => placeholdersIn(countedShape(shape).line)));
  const kept = Object.entries(checks.values ?? {}).filter(([name]) => used.has(name));
  checks.values = kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function acceptLine(checks: Checks, text: string): void {
  if (!checks.shapes) throw new Refusal('no_shape', 'These checks have no line shapes to add to.');
  const line = literalTemplate(text);
  const index = checks.shapes.findIndex((shape) => countedShape(shape).line === line);
  if (index >= 0) {
    const { min, max } = shapeAt(checks, index);
    return setTimes(checks, index, { min, max: max === Infinity ? undefined : max + 1 });
  }
  checks.shapes = [...checks.shapes, { line, min: 0, max: 1 }];
  widenLines(checks, 0, 1);
}

/** Widens or tightens checks, in place. */
export function editChecks(checks: Checks, edit: ChecksEdit): void {
  if ('lines' in edit) setLines(checks, edit.lines);
  else if ('times' in edit) setTimes(checks, edit.shape, edit.times);
  else if ('remove_shape' in edit) removeShape(checks, edit.remove_shape);
  else if ('accept_line' in edit) acceptLine(checks, edit.accept_line);
  else {
    const { value, check } = edit;
    if (!checks.values || !Object.hasOwn(checks.values, value))
      throw new Refusal('no_value', `These checks have no value "${value}".`);
    if (check.type === 'number') [check, check.step].forEach(requireOrder);
    if (check.type === 'time') requireOrder(check.age);
    checks.values[value] = check;
  }
}
