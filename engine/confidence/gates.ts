import { type Gate, Gates, HIGHEST_GATE } from '../../shared/confidence.ts';
import { defineSettings } from '../store/settings.ts';
import { afterUse, lowOf, NO_USES, type Tally, tallyOf, type Use } from './posterior.ts';

export const gateSettings = defineSettings('confidence', Gates);

function successesNeeded(tally: Tally, threshold: number): number {
  let needed = 0;
  let next = tally;
  while (next.successes === 0 || lowOf(next) < Math.min(threshold, HIGHEST_GATE)) {
    next = afterUse(next, { outcome: 'success' });
    needed++;
  }
  return needed;
}

function whatWouldOpen(needed: number, unconfirmed: boolean, threshold: number): string {
  const bar = `${Math.round(threshold * 100)}%`;
  if (needed === 0) {
    return unconfirmed
      ? 'Needs one confirmed success: mark an episode that went well as a success.'
      : `Confidence is at least ${bar}, with a confirmed success.`;
  }
  const more = needed === 1 ? '1 more success' : `${needed} more successes in a row`;
  return `Needs ${more}${unconfirmed ? ', and one success confirmed,' : ''} for confidence of at least ${bar}.`;
}

/** A gate opens when `confidence_low` reaches its threshold and one success has been confirmed. */
export function gateFrom(tally: Tally, confirmed: boolean, threshold: number): Gate {
  const needed = successesNeeded(tally, threshold);
  return {
    open: needed === 0 && confirmed,
    threshold,
    successes_needed: needed,
    needs_confirmation: !confirmed,
    detail: whatWouldOpen(needed, !confirmed, threshold),
  };
}

/** `uses` are oldest first; `threshold` comes from `gateSettings`. */
export function gateOf(uses: readonly Use[], threshold: number, prior: Tally = NO_USES): Gate {
  const confirmed = uses.some((use) => use.outcome === 'success' && use.confirmed);
  return gateFrom(tallyOf(uses, prior), confirmed, threshold);
}
