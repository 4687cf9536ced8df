import type { OutcomeKind } from '../../shared/outcome.ts';
import { DEFAULT_WEIGHTS, type Findings, probabilityOf, type Weights, weigh } from './judge.ts';

/** One of the operator's verdicts, beside what the signals made of the episode at the time. */
export interface Lesson {
  seq: number;
  episode_id: string;
  at: string;
  outcome: OutcomeKind;
  signals_said: OutcomeKind;
  findings: Findings;
  skills: string[];
}

const SWEEPS = 60;
/** A false green costs most, so a weight rises above its default only with this many verdicts of success. */
const TO_RISE = 3;

/** An excused episode is unknown whatever the weights, and a verdict of unknown points neither way. */
export function teaches({ outcome, findings }: Lesson): boolean {
  return outcome !== 'unknown' && findings.status !== 'excused';
}

/** Ten like verdicts on one skill say more about that skill than about the signals, so they count as about three. */
function influences(lessons: Lesson[]): number[] {
  const keys = lessons.map(({ skills, outcome }) => `${outcome} ${skills.join()}`);
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return keys.map((key) => 1 / Math.sqrt(counts.get(key) ?? 1));
}

/**
 * Logistic regression with a unit normal prior around each default weight, by coordinate ascent.
 * A weight may fall to nothing but never changes sides: an error is never a sign of success.
 */
export function learnWeights(all: Lesson[]): Weights {
  const lessons = all.filter(teaches);
  const influence = influences(lessons);
  const weights = { ...DEFAULT_WEIGHTS };
  const bySignal = Object.entries(DEFAULT_WEIGHTS).map(([code, usual]) => ({
    code,
    usual,
    seen: lessons.flatMap(({ findings, outcome }, n) => {
      const strength = findings.strengths[code];
      return strength
        ? [{ findings, strength, truth: Number(outcome === 'success'), counts: influence[n] ?? 1 }]
        : [];
    }),
  }));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const { code, usual, seen } of bySignal) {
      const weight = weights[code] ?? usual;
      let [slope, curvature] = [usual - weight, 1];
      for (const { findings, strength, truth, counts } of seen) {
        slope += counts * strength * (truth - probabilityOf(findings, weights));
        // The logistic's greatest curvature, so that no step overshoots.
        curvature += (counts * strength * strength) / 4;
      }
      const mayRise = seen.filter(({ truth }) => truth === 1).length >= TO_RISE;
      const moved = Math.min(weight + slope / curvature, mayRise ? Number.POSITIVE_INFINITY : usual);
      weights[code] = moved * usual > 0 ? moved : 0;
    }
  }
  return Object.fromEntries(
    Object.entries(weights).map(([code, weight]) => [code, Math.round(weight * 100) / 100 || 0]),
  );
}

/** How many of the verdicts these weights would have given by themselves. */
export function agreement(lessons: Lesson[], weights: Weights): number {
  return lessons.filter(({ findings, outcome }) => weigh(findings, weights).outcome === outcome).length;
}
