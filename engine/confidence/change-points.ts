import { mean, median } from './statistics.ts';

/** How strongly a series differs on the two sides of a split; 1 is the least that counts as a shift. */
export type Strength<T> = (before: T[], after: T[]) => number;

const FEWEST_BEFORE = 4;
const FEWEST_AFTER = 3;

/** The index that starts the clearest shift, or null where there is none. */
export function clearestSplit<T>(series: T[], strength: Strength<T>): number | null {
  let best = { index: 0, strength: 0 };
  for (let index = FEWEST_BEFORE; index <= series.length - FEWEST_AFTER; index++) {
    const found = strength(series.slice(0, index), series.slice(index));
    if (found > best.strength) best = { index, strength: found };
  }
  return best.strength >= 1 ? best.index : null;
}

/** The log chance of this very sequence, when its success rate is unknown. */
function logEvidence(succeeded: boolean[]): number {
  let [successes, total] = [0, 0];
  succeeded.forEach((success, seen) => {
    total += Math.log(((success ? successes : seen - successes) + 1) / (seen + 2));
    successes += Number(success);
  });
  return total;
}

/** Two success rates must explain the series `odds` times better than one, and the second be far lower. */
export function successFell(before: boolean[], after: boolean[], odds: number): number {
  const fall = (mean(before.map(Number)) ?? 0) - (mean(after.map(Number)) ?? 0);
  if (fall < 0.35 || after.filter((success) => !success).length < FEWEST_AFTER) return 0;
  return (logEvidence(before) + logEvidence(after) - logEvidence([...before, ...after])) / Math.log(odds);
}

const LEAST_RATIO = 1.5;
/** High for a t statistic, because every split of every series is tried. */
const LEAST_T = 5;
/** Keeps a series that never varies from making any difference look certain. */
const NOISE = 0.01;

/** A rise or fall by half or more that stands clear of the noise. The values are positive. */
export function levelMoved(before: number[], after: number[]): number {
  const ratio = median(after) / median(before);
  if (Math.max(ratio, 1 / ratio) < LEAST_RATIO) return 0;
  const sides = [before, after].map((side) => side.map(Math.log));
  const [early = 0, late = 0] = sides.map((side) => mean(side) ?? 0);
  const squares = sides.flatMap((side, index) => side.map((value) => (value - (index ? late : early)) ** 2));
  const variance = (mean(squares) ?? 0) + NOISE;
  return Math.abs(late - early) / Math.sqrt(variance * (1 / before.length + 1 / after.length)) / LEAST_T;
}
