import type { ChecksAt, Sample } from '../../../shared/contract/reflexes.ts';
import { branchesOf } from '../../../shared/reflex/branches.ts';
import { type Checks, countedShape, type Range, type ValueCheck } from '../../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../../shared/reflex/file.ts';
import type { Values } from '../../../shared/reflex/template.ts';
import { answerText, linesText } from '../../../shared/reflex/wording.ts';
import { countLines } from '../../reflexes/program/checks/lines.ts';
import { LONGEST_LINE, shapePattern } from '../../reflexes/program/checks/shapes.ts';
import { numberOf, within } from '../../reflexes/program/checks/values.ts';
import { checksAt, placedChecks } from '../../reflexes/program/file/checks-at.ts';
import { type ChecksEdit, editChecks } from '../../reflexes/program/file/edit-checks.ts';
import type { Ending } from '../../reflexes/program/interpreter.ts';

interface Remedy {
  accepts: string;
  edit: ChecksEdit;
}

const widened = ({ min, max }: Range, value: number): Range => ({
  min: min === undefined ? min : Math.min(min, value),
  max: max === undefined ? max : Math.max(max, value),
});

function widenedCheck(check: ValueCheck | undefined, text: string): ValueCheck | undefined {
  if (check?.type === 'word')
    return check.of.includes(text) ? undefined : { ...check, of: [...check.of, text] };
  if (check?.type !== 'number') return undefined;
  const value = numberOf(text, check.decimal_comma);
  return Number.isNaN(value) || within(value, check) ? undefined : { ...check, ...widened(check, value) };
}

/** For a line that has one of the shapes, but for a number or a word. */
function* lineRemedies(
  at: ChecksAt,
  { shapes = [], values = {} }: Checks,
  line: string,
  known: Values,
): Generator<Remedy> {
  const words = line.match(/[\p{L}\p{N}_-]+/gu) ?? [];
  const open = Object.fromEntries(
    Object.entries(values).map(([name, check]) => [
      name,
      check.type === 'word' ? { ...check, of: [...check.of, ...words] } : check,
    ]),
  );
  for (const [index, shape] of shapes.map(countedShape).entries()) {
    const { source, names } = shapePattern(shape.line, open, known);
    const texts = new RegExp(source, 'u').exec(line)?.slice(1);
    if (!texts) continue;
    for (const [place, text] of texts.entries()) {
      const value = names[place] ?? '';
      const check = widenedCheck(values[value], text);
      if (check)
        yield {
          accepts: check.type === 'word' ? `the word "${text}"` : `${text} as ${value}`,
          edit: { at, value, check },
        };
    }
    if (shape.max < Infinity)
      yield {
        accepts: 'one more such line',
        edit: { at, shape: index, times: { min: shape.min, max: shape.max + 1 } },
      };
  }
  if (shapes.length > 0) yield { accepts: 'this very line', edit: { at, accept_line: line } };
}

function* remediesAt(
  at: ChecksAt,
  checks: Checks,
  output: string,
  { line, values }: Ending,
): Generator<Remedy> {
  if (line !== null && line.length <= LONGEST_LINE) yield* lineRemedies(at, checks, line, values);
  if (checks.lines === undefined) return;
  const range = typeof checks.lines === 'number' ? { min: checks.lines, max: checks.lines } : checks.lines;
  const count = countLines(output.trim(), checks.json ?? false);
  if (!within(count, range)) yield { accepts: linesText(count), edit: { at, lines: widened(range, count) } };
}

/** For each set of checks, the first small edit with which the interpreter would let these outputs through. */
export function remediesFor(
  file: ReflexFile,
  ending: Ending,
  outputs: Sample['outputs'],
  replay: (edited: ReflexFile) => Ending,
): Sample['remedies'] {
  if (ending.branch !== null) return [];
  const branches = branchesOf(file);
  return placedChecks(file).flatMap(({ at, checks }) => {
    const output = outputs.find(({ of }) => of === at.of)?.output;
    for (const { accepts, edit } of output == null ? [] : remediesAt(at, checks, output, ending)) {
      const edited = structuredClone(file);
      editChecks(checksAt(edited, at) as Checks, edit);
      const { branch, reason } = replay(edited);
      const taken = branches[branch ?? -1];
      if (branch === null || !taken || reason) continue;
      const where = branches.length > 1 ? ` in branch ${branch + 1}` : '';
      return [{ label: `Accept ${accepts}${where} (${answerText(taken.answer).toLowerCase()})`, edit }];
    }
    return [];
  });
}
