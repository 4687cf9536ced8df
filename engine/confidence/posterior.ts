import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import type { Confidence } from '../../shared/confidence.ts';
import { Memo } from '../../shared/memo.ts';
import type { OutcomeKind } from '../../shared/outcome.ts';

export interface Use {
  outcome: OutcomeKind;
  confirmed?: boolean;
}

/** Faded counts of judged uses. With a uniform prior they are a Beta posterior. */
export interface Tally {
  successes: number;
  failures: number;
}

export const NO_USES: Tally = { successes: 0, failures: 0 };

/** How much of the earlier evidence outlasts a use. A failure hints that something changed, so less does. */
const KEPT_AFTER = { success: 0.985, failure: 0.8 };

/** A parent's record is worth at most this many uses of the new version. */
const INHERITED_USES = 2;

/** `uses` are oldest first. */
export function tallyOf(uses: readonly Use[], prior: Tally = NO_USES): Tally {
  let { successes, failures } = prior;
  for (const { outcome } of uses) {
    if (outcome === 'unknown') continue;
    const kept = KEPT_AFTER[outcome];
    successes = successes * kept + Number(outcome === 'success');
    failures = failures * kept + Number(outcome === 'failure');
  }
  return { successes, failures };
}

export function afterUse(tally: Tally, use: Use): Tally {
  return tallyOf([use], tally);
}

/** What a new version starts from. */
export function inheritedFrom({ successes, failures }: Tally): Tally {
  const share = Math.min(0.5, INHERITED_USES / (successes + failures));
  return { successes: successes * share, failures: failures * share };
}

export function scoreOf({ successes, failures }: Tally): number {
  return (successes + 1) / (successes + failures + 2);
}

// A percentile is slow to work out, and each request and each look at a curve asks for the same ones again.
const percentiles = new Memo<number>(5000);

function percentile(share: number, { successes, failures }: Tally): number {
  return percentiles.get(`${share} ${successes} ${failures}`, () =>
    betaQuantile(share, successes + 1, failures + 1),
  );
}

export function lowOf(tally: Tally): number {
  return percentile(0.1, tally);
}

/** Null when nothing has been judged. */
export function confidenceFrom(tally: Tally): Confidence | null {
  if (tally.successes + tally.failures === 0) return null;
  return { score: scoreOf(tally), low: lowOf(tally), high: percentile(0.9, tally) };
}
