import type { Counts } from '../../shared/record.ts';
import { confidenceFrom } from '../confidence/posterior.ts';

type Judged = Pick<Counts, 'success_count' | 'failure_count'>;

// The comparison is made again after every use, so intervals alone would part by chance too often.
export const FEWEST_FAILURES = 3;
const SMALLEST_DROP = 0.4;

export const judged = (record: Judged): number => record.success_count + record.failure_count;

/** Compares each version's own uses, with nothing inherited and nothing faded. */
export function isClearlyWorse(current: Judged, before: Judged, minimumUses: number): boolean {
  if (judged(current) < minimumUses || current.failure_count < FEWEST_FAILURES) return false;
  const [now, then] = [current, before].map((record) =>
    confidenceFrom({ successes: record.success_count, failures: record.failure_count }),
  );
  return !!now && !!then && now.high < then.low && then.score - now.score >= SMALLEST_DROP;
}
