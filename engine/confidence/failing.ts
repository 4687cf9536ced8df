import { dayOf } from '../../shared/time.ts';
import { currentTally, currentUses, type Lineage, type PlacedUse } from './lineage.ts';
import { scoreOf } from './posterior.ts';
import { countsOf, isJudged } from './use.ts';

const RECENT_USES = 6;
/** This many successes in a row, and earlier failures are over. */
const CLEAN_STREAK = 3;
const GOOD_SCORE = 0.75;
const SAME_WORK_MS = 600_000;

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

/** A turn that goes on with failed work, and fails too, is the same failure. */
function separateFailures(placed: PlacedUse[]): number {
  return failures(
    placed.filter(({ use }, index) => {
      const before = placed[index - 1]?.use;
      const soon = before?.session_id === use.session_id && use.at - before.at < SAME_WORK_MS;
      return !(use.carried && soon && before.outcome === 'failure');
    }),
  );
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
  if (separateFailures(recent) < 2) return null;
  const often = `has failed ${failures(recent)} of its last ${recent.length} ${noun}s`;
  if (last.edition.bytes !== lineage.current?.bytes) return `${often}, and is untried since it was changed`;
  return worseSinceEdit(judged) ? `${often}, since the edit of ${dayOf(last.edition.since)}` : often;
}
