import { escaped } from '../../../../shared/escaped.ts';
import type { NumberCheck, Range, ValueCheck } from '../../../../shared/reflex/checks.ts';
import { plural } from '../../../../shared/words.ts';
import { ageReader, hasDate, timePattern } from './times.ts';

const MASK: Record<string, string> = {
  '**': '\\S{1,300}',
  '*': '[\\p{L}\\p{N}]{1,200}(?![\\p{L}\\p{N}])',
  '#': '\\d{1,40}(?!\\d)',
};

/** A plain word is never an id: `unknown` does not pass for a commit. */
function maskPattern(mask: string): string {
  const needsDigit = mask.includes('*') && !/[\d#./]/.test(mask);
  const pattern = mask.replace(/\*\*?|#|[^*#]+/g, (part) => MASK[part] ?? escaped(part));
  return needsDigit ? `(?=[A-Za-z_@+-]{0,200}(?:\\d|[./]\\w))${pattern}` : pattern;
}

/** The regular expression, without groups, for what may stand in a value's place. Ranges are tested afterwards. */
export function valuePattern(check: ValueCheck): string {
  if (check.type === 'number') return '-?\\d{1,30}(?:[.,]\\d{1,30}){0,6}(?!\\d)';
  if (check.type === 'time') return timePattern(check.format);
  if (check.type === 'word') return check.of.map(escaped).join('|');
  return check.like.map(maskPattern).join('|');
}

/** NaN for what is no number in that style, such as `1.2.3`. */
export function numberOf(text: string, decimalComma = false): number {
  const plain = decimalComma ? text.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.')) : text;
  if (!plain.includes(',')) return Number(plain);
  return /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(plain) ? Number(plain.replaceAll(',', '')) : NaN;
}

/** Without the noise that binary fractions add. */
export const difference = (a: number, b: number): number => Number((a - b).toFixed(9));

export function within(value: number, { min = -Infinity, max = Infinity }: Range): boolean {
  return value >= min && value <= max;
}

export function rangeInWords({ min, max }: Range): string {
  if (min === undefined) return max === undefined ? 'any number' : `at most ${max}`;
  if (max === undefined) return `at least ${min}`;
  return min === max ? `${min}` : `${min} to ${max}`;
}

/** What is wrong with one value by itself; null if nothing. */
export function rangeFault(name: string, text: string, check: ValueCheck): string | null {
  if (check.type !== 'number' || within(numberOf(text, check.decimal_comma), check)) return null;
  return `${name} is ${text}, not ${rangeInWords(check)}`;
}

/** How far a number lies outside its range, in widths of that range; 0 for any other value. */
export function excess(text: string, check: ValueCheck | undefined): number {
  if (check?.type !== 'number') return 0;
  const { min = -Infinity, max = Infinity } = check;
  const value = numberOf(text, check.decimal_comma);
  const beyond = Math.max(0, min - value, value - max);
  const width = Number.isFinite(max - min) ? max - min : Math.abs(value < min ? min : max);
  return beyond / width || 0;
}

export interface ComparisonContext {
  /** What stood under this name in the last run. */
  before: string[] | undefined;
  /** What `equals` or `at_most` names. */
  other: (name: string) => string | undefined;
  now: Date | null;
  timeZone?: string;
}

const least = (numbers: number[]): number => numbers.reduce((a, b) => Math.min(a, b));

function stepFault(texts: string[], { step, decimal_comma }: NumberCheck, before?: string[]): string | null {
  if (!step) return null;
  if (!before?.length) return 'has no earlier run to be compared with';
  const greatest = (each: string[]): number => -least(each.map((text) => -numberOf(text, decimal_comma)));
  const moved = difference(greatest(texts), greatest(before));
  return within(moved, step) ? null : `moved by ${moved}, not by ${rangeInWords(step)}`;
}

function ageFault(
  texts: string[],
  format: string,
  age: Range,
  { now, timeZone, before }: ComparisonContext,
): string | null {
  const read = ageReader(now ?? new Date(0), timeZone);
  const ageOf = (each: string[]): number => least([...new Set(each)].map((text) => read(text, format)));
  if (now) {
    const seconds = ageOf(texts);
    return within(seconds, age) ? null : `is ${plural(seconds, 'second')} old, not ${rangeInWords(age)}`;
  }
  // A replay that does not say when it ran can only tell that a time went back.
  if (!before?.length) return 'has no earlier run to be compared with';
  const dated = hasDate(format) && /%[Ys]/.test(format);
  return dated && ageOf(texts) > ageOf(before) ? 'is earlier than in the last run' : null;
}

/** What is wrong with all the values of one name, against the clock, the last run or another value. */
export function comparisonFault(
  texts: string[],
  check: ValueCheck,
  comparison: ComparisonContext,
): string | null {
  const { before, other } = comparison;
  const equals = 'equals' in check ? check.equals : undefined;
  if (equals !== undefined && texts.some((text) => text !== other(equals))) return `differs from ${equals}`;
  if (check.type === 'number' && check.at_most !== undefined) {
    const read = (text = 'NaN'): number => numberOf(text, check.decimal_comma);
    const most = read(other(check.at_most));
    if (!texts.every((text) => read(text) <= most)) return `is more than ${check.at_most}`;
  }
  if (check.type === 'number') return stepFault(texts, check, before);
  if (check.type !== 'word' && (check.changes || check.stays)) {
    if (!before?.length) return 'has no earlier run to be compared with';
    const old = new Set(before);
    const same = texts.every((text) => old.has(text));
    if (same && check.changes) return 'has not changed since the last run';
    if (!same && check.stays) return 'has changed since the last run';
  }
  return check.type === 'time' && check.age ? ageFault(texts, check.format, check.age, comparison) : null;
}
