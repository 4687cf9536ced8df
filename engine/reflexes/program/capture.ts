import { RE2JS } from 're2js';
import { Memo } from '../../../shared/memo.ts';
import type { Capture } from '../../../shared/reflex/steps.ts';

const patterns = new Memo<RE2JS>(2000);

/** A search takes at most the pattern's size, with its repeats written out, for each character. */
const LARGEST_PATTERN = 3000;
const MOST_WORK = 100_000_000;

/** RE2 runs in linear time, so no pattern can hang the engine. `^` and `$` match at each line. */
export function compilePattern(source: string): RE2JS {
  return patterns.get(source, () => {
    const pattern = RE2JS.compile(source, RE2JS.MULTILINE);
    if (pattern.programSize() > LARGEST_PATTERN) throw new Error('its repeats make it too large');
    return pattern;
  });
}

/** The value at a path such as `items[0].id`, `items.0.id` or `$.total`; undefined where there is none. */
export function jsonAt(output: string, path: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(output, keepSpelling);
  } catch {
    return undefined;
  }
  for (const key of path.replace(/^\$(?=$|[.[])/, '').match(/[^.[\]]+/g) ?? []) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/** An id too long for a double would come back as another id, so it counts as missing. */
function keepSpelling(_key: string, value: unknown): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? undefined : value;
}

function field(output: string, number: number, separator?: string): string | undefined {
  if (output.includes('\n')) return undefined;
  return output.split(separator ?? /\s+/)[number - 1]?.trim();
}

function soleMatch(output: string, source: string): string | undefined {
  const pattern = compilePattern(source);
  const matcher = pattern.matcher(output);
  // Each search may read all the rest, so there are only so many, and the value is then in doubt.
  let searches = Math.max(2, MOST_WORK / (pattern.programSize() * output.length));
  const found = new Set<string | null>();
  while (found.size < 2 && matcher.find()) {
    if (searches-- < 1) return undefined;
    found.add(matcher.group(Math.min(1, matcher.groupCount())));
  }
  return found.size === 1 ? ([...found][0] ?? undefined) : undefined;
}

/** The captured text; null where it is missing, empty or in doubt (a field of several lines, two different matches). */
export function captureFrom(output: string, capture: Capture): string | null {
  if ('field' in capture) return field(output, capture.field, capture.separator) || null;
  if ('pattern' in capture) return soleMatch(output, capture.pattern) || null;
  const value = jsonAt(output, capture.json);
  if (value === undefined || value === null) return null;
  return (typeof value === 'string' ? value : JSON.stringify(value)) || null;
}
