import { Refusal } from '../../../../shared/reason.ts';
import { type Checks, countedShape, type Range, type ValueCheck } from '../../../../shared/reflex/checks.ts';
import { placeholdersIn } from '../../../../shared/reflex/template.ts';
import { LONGEST_LINE, shapePattern } from '../checks/shapes.ts';
import { rangeInWords } from '../checks/values.ts';
import { check, joined, py, ref, text } from './expressions.ts';
import { pythonPattern } from './pattern.ts';

const UNHELD: Record<string, string> = {
  step: 'compares with the previous run',
  changes: 'compares with the previous run',
  stays: 'compares with the previous run',
  age: 'holds a time to its age',
};

/** Takes whatever was not translated, so that a new kind of check is refused and never dropped. */
function refuseRest(id: string, rest: object): void {
  const [name] = Object.entries(rest).find(([, value]) => value !== undefined && value !== false) ?? [];
  if (name)
    throw new Refusal(
      'not_exportable',
      `The check "${name}" of step "${id}" ${UNHELD[name] ?? 'is one of the desk’s own'}, which a script cannot do. Run it as a reflex, or remove that check.`,
    );
}

const bounds = ({ min = -Infinity, max = Infinity }: Range): string =>
  [min, max].map((end) => String(end).replace('Infinity', 'math.inf')).join(', ');

/** Marks, in a shape's expression, where a slot or an earlier value goes: the script fills it in. */
const GAP = '\0';

function shapeLiteral(line: string, values: Checks['values'] = {}): string {
  const earlier = placeholdersIn(line);
  const gaps = Object.fromEntries(earlier.map((name, index) => [name, `${GAP}${index}${GAP}`]));
  const { source, names } = shapePattern(line, values, gaps);
  const parts = pythonPattern(source.replaceAll(String.raw`[\p{L}\p{N}]`, String.raw`(?u:[^\W_])`))
    .split(GAP)
    .map((part, index) => (index % 2 ? `re.escape(tidy(${ref(earlier[Number(part)] ?? '')}))` : py(part)));
  return `${joined(parts)}, ${py(names)}`;
}

/** What the shape's expression does not hold by itself: a number's range, `equals` and `at_most`. */
function limitsOf(
  id: string,
  name: string,
  value: ValueCheck,
): { range?: string; equals?: string; at_most?: string } {
  const all: { [Key in 'min' | 'max' | 'of' | 'like' | 'format' | 'decimal_comma']?: unknown } & {
    type: string;
    equals?: string;
    at_most?: string;
  } = value;
  const { type: _, min: _min, max: _max, of: _of, like: _like, format: _format, ...more } = all;
  const { decimal_comma, equals, at_most, ...rest } = more;
  refuseRest(id, rest);
  return {
    range:
      value.type === 'number'
        ? `${py(name)}: (${bounds(value)}, ${decimal_comma ? 'True' : 'False'})`
        : undefined,
    equals: equals && `${py(name)}: ${py(equals)}`,
    at_most: at_most && `${py(name)}: ${py(at_most)}`,
  };
}

function shapeLines(id: string, { shapes = [], values, ordered }: Checks): string[] {
  const limits = Object.entries(values ?? {}).map(([name, value]) => limitsOf(id, name, value));
  const listed = (key: 'range' | 'equals' | 'at_most'): string =>
    `{${limits.flatMap((each) => each[key] ?? []).join(', ')}}`;
  return [
    `found.update(read_shapes(${py(id)}, lines, [`,
    ...shapes
      .map(countedShape)
      .map((shape) => `    (${py(shape.line)}, ${shapeLiteral(shape.line, values)}, ${bounds(shape)}),`),
    `], ranges=${listed('range')}, equals=${listed('equals')}, at_most=${listed('at_most')}, longest=${LONGEST_LINE}${ordered ? ', ordered=True' : ''}))`,
  ];
}

/** Python that holds `out` against one set of checks, but for the exit code, and adds its typed values to `found`. */
export function checkLines(id: string, checks: Checks): string[] {
  const { exit_code: _, empty, not_empty, json, lines, shapes, values, ordered, ...more } = checks;
  const { contains = [], lacks = [], matches, json_keys = [], ...rest } = more;
  refuseRest(id, rest);
  const count = typeof lines === 'number' ? { min: lines, max: lines } : lines;
  return [
    empty && check('not out', `${id} printed something`),
    (not_empty || empty === false) && check('out', `${id} printed nothing`),
    json ? `lines = json_lines(${py(id)}, out)` : shapes && 'lines = text_lines(out)',
    ...(shapes ? shapeLines(id, { shapes, values, ordered }) : []),
    count &&
      check(
        `within(len(${json ? 'lines' : 'out.split("\\n") if out else []'}), ${bounds(count)})`,
        `${id} did not print ${rangeInWords(count)} line(s)`,
      ),
    ...contains.map((each) => check(`${text(each)} in out`, `${id} did not print ${each}`)),
    ...lacks.map((each) => check(`${text(each)} not in out`, `${id} printed ${each}`)),
    matches !== undefined &&
      check(`re.search(${py(pythonPattern(matches))}, out, re.M)`, `${id} printed something unexpected`),
    ...json_keys.map((key) => `json_at(out, ${py(key)})`),
  ].filter((line) => typeof line === 'string');
}
