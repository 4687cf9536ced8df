import type { Time } from '../../../shared/time.ts';
import { reflexLines, reviewLines } from './chores.ts';
import type { Facts } from './facts.ts';
import type { Line } from './line.ts';
import { alertLines, endedLines, failingLines, incidentLines, problemLines } from './trouble.ts';

/** Every line, in no order. `since` is the time of the last visit. */
export function linesOf(facts: Facts, since?: Time): Line[] {
  const trouble = [problemLines, incidentLines, failingLines, alertLines].flatMap((make) => make(facts));
  return [...trouble, ...reviewLines(facts, trouble), ...reflexLines(facts), ...endedLines(facts, since)];
}
