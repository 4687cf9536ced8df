import { escaped } from '../../../../shared/escaped.ts';
import { type Checks, type CountedShape, countedShape } from '../../../../shared/reflex/checks.ts';
import { templatePieces, type Values, valueOf } from '../../../../shared/reflex/template.ts';
import { plural } from '../../../../shared/words.ts';
import { tidy } from './lines.ts';
import { comparisonFault, excess, rangeFault, valuePattern } from './values.ts';

export interface CheckContext {
  /** Slots, clock values, and what earlier steps gave. */
  values: Values;
  /** This output's values in the last run, by name. */
  before?: (name: string) => string[] | undefined;
  /** Null or absent where the time of the run is not known. */
  now?: Date | null;
  timeZone?: string;
}

/** A shape as a regular expression for a whole line, with one group for each of `names`. */
export function shapePattern(
  line: string,
  checks: Checks['values'] = {},
  known: Values = {},
): { source: string; names: string[] } {
  const names: string[] = [];
  const parts = templatePieces(tidy(line)).map((piece) => {
    if ('text' in piece) return escaped(piece.text);
    const check = Object.hasOwn(checks, piece.name) ? checks[piece.name] : undefined;
    if (check) {
      names.push(piece.name);
      return `(${valuePattern(check)})`;
    }
    const value = valueOf(known, piece.name);
    return value === undefined ? '(?!)' : escaped(tidy(value));
  });
  return { source: `^${parts.join('')}$`, names };
}

interface Compiled extends CountedShape {
  pattern: RegExp;
  names: string[];
}

const compiled = new WeakMap<Checks, Compiled[]>();

/** Shapes that must come are tried first, so that an optional one does not take their line. */
function compile(checks: Checks, known: Values): Compiled[] {
  const ready = compiled.get(checks);
  if (ready) return ready;
  const shapes = (checks.shapes ?? []).map(countedShape);
  if (!checks.ordered) shapes.sort((a, b) => Math.sign(b.min) - Math.sign(a.min));
  const made = shapes.map((shape) => {
    const { source, names } = shapePattern(shape.line, checks.values, known);
    return { ...shape, names, pattern: new RegExp(source, 'u') };
  });
  const usesKnown = shapes.some(({ line }) =>
    templatePieces(line).some((piece) => 'name' in piece && !Object.hasOwn(checks.values ?? {}, piece.name)),
  );
  if (!usesKnown) compiled.set(checks, made);
  return made;
}

export interface ShapeReading {
  /** What tells most: a line that no shape fits, else the number furthest out of range, else the first thing wrong. */
  fault: { what: string; line: string | null } | null;
  /** Every value that stood in a shape's place, in range or not. */
  found: Map<string, string[]>;
}

/** No real line that a shape describes is longer, and it bounds the work of matching. */
export const LONGEST_LINE = 4000;

interface Placed {
  shape: Compiled;
  texts: string[];
  fault: string | null;
}

function place(
  line: string,
  shapes: Compiled[],
  counts: Map<Compiled, number>,
  checks: Checks,
): Placed | null {
  let nearest: Placed | null = null;
  for (const shape of line.length > LONGEST_LINE ? [] : shapes) {
    const texts = shape.pattern.exec(line)?.slice(1);
    if (!texts) continue;
    let fault =
      (counts.get(shape) ?? 0) < shape.max ? null : `more than ${plural(shape.max, 'such line')} came`;
    for (const [index, name] of shape.names.entries()) {
      const check = checks.values?.[name];
      if (check) fault ??= rangeFault(name, texts[index] ?? '', check);
    }
    if (!fault) return { shape, texts, fault };
    nearest ??= { shape, texts, fault };
  }
  return nearest;
}

export function readShapes(lines: string[], checks: Checks, context: CheckContext): ShapeReading {
  const shapes = compile(checks, context.values);
  const counts = new Map<Compiled, number>();
  const found = new Map<string, string[]>();
  const lineOf = new Map<string, string>();
  let fault: ShapeReading['fault'] = null;
  let reached = 0;
  let unfitting: string | undefined;
  let furthest = -1;
  for (const line of lines) {
    const placed = place(line, shapes, counts, checks);
    if (!placed) {
      unfitting ??= line;
      continue;
    }
    if (placed.fault) {
      const out = Math.max(
        0,
        ...placed.shape.names.map((name, at) => excess(placed.texts[at] ?? '', checks.values?.[name])),
      );
      if (out > furthest) [fault, furthest] = [{ what: placed.fault, line }, out];
    }
    if (checks.ordered) {
      const at = shapes.indexOf(placed.shape);
      if (at < reached) fault ??= { what: 'a line is out of its order', line };
      reached = at;
    }
    counts.set(placed.shape, (counts.get(placed.shape) ?? 0) + 1);
    for (const [index, name] of placed.shape.names.entries()) {
      const texts = found.get(name) ?? [];
      texts.push(placed.texts[index] ?? '');
      found.set(name, texts);
      lineOf.set(name, line);
    }
  }
  if (unfitting !== undefined) fault = { what: 'no shape fits', line: unfitting };
  const missing = shapes.find((shape) => (counts.get(shape) ?? 0) < shape.min);
  if (missing) fault ??= { what: `too few lines are like "${missing.line}"`, line: null };
  for (const [name, texts] of fault ? [] : found) {
    const check = checks.values?.[name];
    if (!check) continue;
    const what = comparisonFault(texts, check, {
      before: context.before?.(name),
      other: (each) => found.get(each)?.[0] ?? valueOf(context.values, each),
      now: context.now ?? null,
      timeZone: context.timeZone,
    });
    if (what) fault ??= { what: `${name} ${what}`, line: lineOf.get(name) ?? null };
  }
  return { fault, found };
}
