import type { Time } from '../../../shared/time.ts';
import { lossLines, reviewLines } from './review.ts';
import type { Facts } from './facts.ts';
import type { Line } from './line.ts';
import { savingLines } from './savings.ts';
import {
  alertLines,
  endedLines,
  failingLines,
  flakyLines,
  incidentLines,
  libraryLines,
  problemLines,
} from './trouble.ts';

/** Every line, in no order. `since` is the time of the last visit. */
export function overviewLines(facts: Facts, since?: Time): Line[] {
  const trouble = [problemLines, incidentLines, lossLines, failingLines, alertLines, libraryLines].flatMap(
    (make) => make(facts),
  );
  return [
    ...trouble,
    ...reviewLines(facts, trouble),
    ...savingLines(facts),
    ...flakyLines(facts),
    ...endedLines(facts, since),
  ];
}
