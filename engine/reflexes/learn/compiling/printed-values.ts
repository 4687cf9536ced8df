import type { Explained } from './arguments.ts';
import { constantsOf, isSpelledOut, stretchesBetween } from './constants.ts';
import type { Example } from './example.ts';
import { placesOf, type TextSpan } from './mentions.ts';

const LONGEST_TEXT = 1500;
const MOST_ATOMS = 16;

/** The steps before `step` that printed a value in every run, though neither they nor the request were given it. */
function printersOf(value: string, step: number, examples: Example[]): number[] {
  const holds = (text: string | null | undefined): boolean => placesOf(text ?? '', value, 1).length > 0;
  const earlier = examples.at(-1)?.core.slice(0, step) ?? [];
  const printers = earlier.flatMap((_, i) => {
    const isEcho = earlier.slice(0, i + 1).some(({ parts }) => parts.some(({ text }) => holds(text)));
    const outputs = examples.flatMap(({ core }) => core[i]?.output ?? []);
    return !isEcho && outputs.length > 0 && outputs.every(holds) ? [i] : [];
  });
  return printers.length > 0 && examples.every(({ trace }) => isSpelledOut(trace.episode, value))
    ? []
    : printers;
}

/** The longest stretches of a text, left to right, that an earlier step printed in every run. */
function printedIn(text: string, step: number, examples: Example[]): TextSpan[] {
  if (step === 0 || text.length > LONGEST_TEXT) return [];
  const outputs = Array.from(
    { length: step },
    (_, i) => examples.findLast(({ core }) => core[i]?.output)?.core[i]?.output ?? '',
  );
  const atoms = [...text.matchAll(/(?:(?<![^\s=:])[~.]*\/)?[\p{L}\p{M}\p{N}]+/gu)];
  const spans: TextSpan[] = [];
  for (const [i, { index: start }] of atoms.entries()) {
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const end = atoms
      .slice(i, i + MOST_ATOMS)
      .map(({ 0: atom, index }) => index + atom.length)
      .filter((each) => outputs.some((output) => output.includes(text.slice(start, each))))
      .findLast(
        (each) =>
          placesOf(text, text.slice(start, each)).some((place) => place.start === start) &&
          printersOf(text.slice(start, each), step, examples).length > 0,
      );
    if (end) spans.push({ start, end });
  }
  return spans;
}

/** An id, a version or a path. A plain word or a small number may stand in two places by chance. */
export function isDistinctive(value: string): boolean {
  return value.length > 2 && /\d|\/|\w\.\w/.test(value) && !/\s/.test(value);
}

/** The examples with a hole wherever an id, a version or a path that never varied stood in an earlier output. */
export function withPrintedHoles(examples: Example[]): Example[] {
  const added = (examples.at(-1)?.core ?? []).map(({ parts, holes }, step) =>
    parts.map(({ text, raw }, part) =>
      stretchesBetween(text, holes[part] ?? []).flatMap(({ start, end }) => {
        const stretch = text.slice(start, end);
        const after = (holes[part] ?? []).filter((hole) => hole.end <= start).length;
        return (raw ? [] : printedIn(stretch, step, examples))
          .filter((span) => isDistinctive(stretch.slice(span.start, span.end)))
          .map((span) => ({ ...span, after }));
      }),
    ),
  );
  if (added.flat(2).length === 0) return examples;
  // Runs of one pattern differ only in their holes, so a stretch begins where the same hole ends in each.
  const merged = (own: TextSpan[], more: (TextSpan & { after: number })[] = []): TextSpan[] =>
    [
      ...own,
      ...more.map(({ start, end, after }) => {
        const from = own[after - 1]?.end ?? 0;
        return { start: from + start, end: from + end };
      }),
    ].sort((a, b) => a.start - b.start);
  return examples.map((example) => ({
    ...example,
    core: example.core.map((move, step) => ({
      ...move,
      holes: move.holes.map((own, part) => merged(own, added[step]?.[part])),
    })),
  }));
}

/** A constant of `step` that the model may have read in the output of the step `from`. */
export interface PrintedValue {
  step: number;
  from: number;
  value: string;
}

/** What is left a constant though an earlier step printed it in every run: that step's check must hold it. */
export function printedConstants(explained: Explained): PrintedValue[] {
  return constantsOf(explained, ({ source }) => source.from !== 'constant').flatMap(({ step, text }) =>
    printedIn(text, step, explained.examples).flatMap(({ start, end }) => {
      const value = text.slice(start, end);
      return printersOf(value, step, explained.examples).map((from) => ({ step, from, value }));
    }),
  );
}
