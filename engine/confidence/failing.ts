import { dayOf } from '../../shared/time.ts';
import { currentTally, currentUses, type Lineage, type PlacedUse } from './lineage.ts';
import { scoreOf } from './posterior.ts';
import { countsOf, isJudged } from './use.ts';

const RECENT_USES = 6;
/** This many successes in a row, and earlier failures are over. */
const CLEAN_STREAK = 3;
const GOOD_SCORE = 0.75;

function failures(placed: PlacedUse[]): number {
  return countsOf(placed.map(({ use }) => use)).failure_count;
}

/** Whether the version of the latest use fails at least half the time, where the one before it seldom did. */
export function worseSinceEdit(judged: PlacedUse[]): boolean {
  const edition = judged.at(-1)?.edition;
  const start = judged.findIndex((placed) => placed.edition === edition);
  const [before, after] = [judged.slice(Math.max(0, start - 10), start), judged.slice(start)];
  return before.length >= 2 && failures(before) <= before.length / 4 && failures(after) >= after.length / 2;
}

function howOften(failed: number, uses: number, noun: string): string {
  if (uses === 1) return `has failed its only judged ${noun}`;
  return `has failed ${failed} of its last ${uses} ${noun}s`;
}

/** A phrase such as "has failed 5 of its last 6 uses, since the edit of 2 Dec", or null when all is well. */
export function failingOf(lineage: Lineage, noun: 'use' | 'run'): string | null {
  const judged = lineage.placed.filter(({ use }) => isJudged(use));
  const rolledBack =
    judged.slice(-RECENT_USES).some(({ edition }) => edition.bytes !== lineage.current?.bytes) &&
    currentUses(lineage).some(isJudged) &&
    scoreOf(currentTally(lineage)) >= GOOD_SCORE;
  const recent = judged.slice(-RECENT_USES);
  const last = recent.at(-1);
  if (!last || rolledBack || failures(recent.slice(-CLEAN_STREAK)) === 0) return null;
  const failed = failures(recent);
  if (failed < 2 && !(last.use.outcome === 'failure' && recent.length <= 2)) return null;
  const often = howOften(failed, recent.length, noun);
  if (last.edition.bytes !== lineage.current?.bytes) return `${often}, and is untried since it was changed`;
  return worseSinceEdit(judged) ? `${often}, since the edit of ${dayOf(last.edition.since)}` : often;
}
