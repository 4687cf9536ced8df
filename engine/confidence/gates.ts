import {
  type Confidence,
  type ConfidenceGate,
  GateThresholds,
  HIGHEST_GATE,
} from '../../shared/confidence.ts';
import { percent } from '../../shared/words.ts';
import { defineSettings } from '../store/settings.ts';
import { afterUse, lowOf, NO_USES, type Tally, tallyOf, type Use } from './posterior.ts';

export const gateSettings = defineSettings('confidence', GateThresholds);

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
  const bar = percent(threshold);
  if (needed === 0) {
    return unconfirmed
      ? 'Needs one confirmed success: mark an episode that went well as a success.'
      : `The low end of confidence is at least ${bar}, with a confirmed success.`;
  }
  const more = needed === 1 ? '1 more success' : `${needed} more successes in a row`;
  return `Needs ${more}${unconfirmed ? ', and one success confirmed,' : ''} for a low end of ${bar}.`;
}

/** Whether the gate is open, without working out what would open it. */
export function passes(confidence: Confidence | null, confirmed: boolean, threshold: number): boolean {
  return confirmed && confidence !== null && confidence.low >= threshold;
}

/** A gate opens when `confidence_low` reaches its threshold and one success has been confirmed. */
export function gateFrom(tally: Tally, confirmed: boolean, threshold: number): ConfidenceGate {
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
export function gateOf(uses: readonly Use[], threshold: number, prior: Tally = NO_USES): ConfidenceGate {
  const confirmed = uses.some((use) => use.outcome === 'success' && use.confirmed);
  return gateFrom(tallyOf(uses, prior), confirmed, threshold);
}

const USUAL_THRESHOLDS = [0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, HIGHEST_GATE];

/** Thresholds to choose from, those in force among them, each with the successes that it takes from no record. */
export function gateChoices(gates: GateThresholds): { threshold: number; successes: number }[] {
  return [...new Set([...USUAL_THRESHOLDS, ...Object.values(gates)])]
    .sort((a, b) => a - b)
    .map((threshold) => ({ threshold, successes: successesNeeded(NO_USES, threshold) }));
}
