import type { Observed } from './observed.ts';

/** Fewer runs than this are quick to read in full. */
const MANY_RUNS = 20;

/** Coarser than a shape, and far quicker to make: every word that might hold a figure is blanked. */
const outlineOf = (output: string): string[] =>
  output
    .replace(/(?<!\S)[^\s\d/@]*[\d/@]\S*/g, '#')
    .split('\n')
    .map((line) => line.replace(/\s+/g, ''))
    .filter(Boolean);

/** The runs in which most lines of this source are like no line of any other run. No shape could be learned from them. */
export function freeTextRuns(runs: Observed[], source: string): Set<Observed> {
  if (runs.length < MANY_RUNS) return new Set();
  const outlines = runs.map((run) => outlineOf(run.sources[source]?.output ?? ''));
  const counts = new Map<string, number>();
  for (const lines of outlines)
    for (const line of new Set(lines)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return new Set(
    runs.filter((_, index) => {
      const lines = outlines[index] ?? [];
      // One line may be a whole JSON document, whose fields are lines of their own.
      return lines.length > 2 && lines.filter((line) => counts.get(line) === 1).length * 2 > lines.length;
    }),
  );
}
