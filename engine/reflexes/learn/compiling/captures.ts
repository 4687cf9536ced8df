import { RE2JS } from 're2js';
import type { Capture } from '../../../../shared/reflex/steps.ts';
import { captureFrom } from '../../program/capture.ts';
import { isMost } from './counting.ts';
import { placesOf } from './mentions.ts';

export interface CaptureSample {
  output: string | null;
  value: string;
}

export function parseJson(output: string): unknown {
  try {
    return /^[[{]/.test(output) ? JSON.parse(output) : undefined;
  } catch {
    return undefined;
  }
}

/** The scalars near the top of a JSON value, with their paths. */
export function jsonLeaves(value: unknown, path = '', depth = 0): [string, string][] {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
    return [[path, String(value)]];
  if (typeof value !== 'object' || value === null || depth > 5) return [];
  return Object.entries(value)
    .slice(0, Array.isArray(value) ? 3 : 60)
    .filter(([key]) => /^[^.[\]]+$/.test(key))
    .flatMap(([key, each]) =>
      jsonLeaves(each, Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key, depth + 1),
    );
}

export const regexQuoted = (text: string): string => RE2JS.quote(text);

/** From the narrowest pattern that could describe values like this one, to the widest. */
function shapesOf(value: string): string[] {
  if (/^-?\d+([.,]\d+)*$/.test(value)) return [String.raw`-?\d+(?:[.,]\d+)*`];
  const digitsVary = value.split(/\d+/).map(regexQuoted).join(String.raw`\d+`);
  const narrow = /\d/.test(value) && value.length < 40 ? [digitsVary] : [];
  if (/\s/.test(value)) return [String.raw`[^,;"\n]+`, '.+'];
  return [...narrow, String.raw`[\w-]+`, String.raw`[^\s,;"')]*[^\s,;"').]`, String.raw`\S+`];
}

/** Whether most outputs have these words. Compiling a pattern around any others would be wasted. */
type IsUsual = (words: string) => boolean;

function patternsFor(output: string, value: string, isUsual: IsUsual): string[] {
  return placesOf(output, value, 2).flatMap(({ start, end }) => {
    const line = output.slice(output.lastIndexOf('\n', start) + 1, start);
    const [lead, longLead, trail] = [
      /(?:\p{L}+[^\p{L}\d]{0,4})$/u.exec(line),
      /(?:\p{L}+[^\p{L}\d]{1,4}){2,3}$/u.exec(line),
      /^[^\p{L}\d\n]{0,4}\p{L}+/u.exec(output.slice(end)),
    ].map((found) => (found && isUsual(found[0]) ? found[0] : undefined));
    const spaced = (text: string) => text.split(/ +/).map(regexQuoted).join(' +');
    const leads = [...new Set([lead, longLead].flatMap((text) => (text ? [spaced(text)] : [])))];
    return shapesOf(value).flatMap((shape) => [
      ...leads.map((before) => `${before}(${shape})`),
      // The second is for a table's first column, below its heading.
      ...(line === '' ? [`^(${shape})`, String.raw`\n(${shape})`] : []),
      // With no words before it, a wide shape would be tried at every letter of a long output.
      ...(trail && (output.length < 300 || shape.includes('\\d')) ? [`(${shape})${spaced(trail)}`] : []),
      ...(/^\p{L}.*\\d/u.test(shape) ? [String.raw`\b(${shape})\b`] : []),
    ]);
  });
}

function guesses({ output, value }: CaptureSample, isUsual: IsUsual): Capture[] {
  if (output === null || !output.includes(value)) return [];
  const paths = jsonLeaves(parseJson(output)).filter(([, leaf]) => leaf === value);
  if (paths.length > 0) return paths.map(([json]) => ({ json }));
  const fieldsBy = (separators: (string | undefined)[]) =>
    separators.flatMap((separator): Capture[] => {
      const fields = output.split(separator ?? /\s+/).map((field) => field.trim());
      const field = fields.indexOf(value) + 1;
      return field > 0 && fields.length > 1 && !output.includes('\n')
        ? [separator ? { field, separator } : { field }]
        : [];
    });
  const patterns = patternsFor(output, value, isUsual).map((pattern) => ({ pattern }));
  // Words before a value mark it more surely than its place in a sentence does.
  return [...fieldsBy([',', '\t', '|', ';']), ...patterns, ...fieldsBy([undefined])];
}

export const takes = (capture: Capture | 'output', { output, value }: CaptureSample): boolean =>
  output !== null && (capture === 'output' ? output : captureFrom(output, capture)) === value;

/** Most guesses are bad. The built-in engine tells so far sooner than RE2, and is safe on patterns that we wrote. */
function countTaken(capture: Capture | 'output', samples: CaptureSample[]): number {
  const quick = capture !== 'output' && 'pattern' in capture ? new RegExp(capture.pattern, 'gm') : null;
  const takesQuickly = ({ output, value }: CaptureSample, pattern: RegExp) => {
    let found = false;
    // `matchAll` would copy the pattern for each sample. No pattern here matches an empty text.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(output ?? ''); match; match = pattern.exec(output ?? '')) {
      if (match[1] !== value) return false;
      found = true;
    }
    return found;
  };
  let missed = 0;
  for (const sample of samples) {
    if (!(quick ? takesQuickly(sample, quick) : takes(capture, sample))) missed++;
    if (!isMost(samples.length - missed, samples.length)) return 0;
  }
  return samples.length - missed;
}

/** The one way of reading an output that gives the value in most runs: the whole of it, or a capture. */
export function learnCapture(samples: CaptureSample[]): Capture | 'output' | null {
  const present = samples.filter(({ output, value }) => output && placesOf(output, value, 1).length > 0);
  if (!isMost(present.length, samples.length)) return null;
  const isUsual: IsUsual = (words) =>
    words
      .split(' ')
      .every((word) => isMost(present.filter(({ output }) => output?.includes(word)).length, present.length));
  const all = [present[0], present.at(-1)].flatMap((sample) => (sample ? guesses(sample, isUsual) : []));
  let best: { capture: Capture | 'output'; count: number } | null = null;
  for (const capture of [
    'output' as const,
    ...new Map(all.map((each) => [JSON.stringify(each), each])).values(),
  ]) {
    const count = countTaken(capture, present);
    if (count === present.length) return capture;
    if (isMost(count, samples.length) && count > (best?.count ?? 0)) best = { capture, count };
  }
  return best?.capture ?? null;
}

export function captureName(capture: Capture): string {
  const word =
    'json' in capture
      ? capture.json.match(/[A-Za-z_]\w*/g)?.at(-1)
      : 'pattern' in capture
        ? /([A-Za-z]{3,})[^A-Za-z]*\(/.exec(capture.pattern)?.[1]
        : 'id';
  return word && word !== 'output' ? word.toLowerCase() : 'value';
}
