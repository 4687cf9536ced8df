import type { MeasureId, Totals } from '../../shared/trend.ts';
import { dollars, percent, plural } from '../../shared/words.ts';
import { count, duration } from '../ui/format.tsx';

export interface TrendMeasure {
  id: MeasureId;
  label: string;
  of: (totals: Totals) => number | null;
  show: (value: number | null) => string;
  /** A sum is drawn as bars that stack; a rate or a mean as lines. */
  sum: boolean;
  /** Tokens and cost are shares of a session's, unless the plugin counted them per turn. */
  shared?: boolean;
  /** Why there may be no figure. */
  missing?: string;
}

const whole = (value: number | null): string => count(value === null ? null : Math.round(value));

export const EPISODES: TrendMeasure = {
  id: 'episodes',
  label: 'Episodes',
  of: (t) => t.episodes,
  show: whole,
  sum: true,
};

export const MEASURES: TrendMeasure[] = [
  EPISODES,
  {
    id: 'success',
    label: 'Success',
    of: (t) => {
      const decided = t.successes + t.failures + t.unanswered;
      return decided === 0 ? null : t.successes / decided;
    },
    show: percent,
    sum: false,
    missing: 'None of these episodes could be judged.',
  },
  { id: 'errors', label: 'Tool errors', of: (t) => t.errors, show: whole, sum: true },
  { id: 'api_calls', label: 'Model calls', of: (t) => t.api_calls, show: whole, sum: true },
  { id: 'tool_calls', label: 'Tool calls', of: (t) => t.tool_calls, show: whole, sum: true },
  {
    id: 'tokens',
    label: 'Tokens',
    of: (t) => t.tokens,
    show: whole,
    sum: true,
    shared: true,
    missing: 'Hermes counted no tokens for these episodes.',
  },
  {
    id: 'cost',
    label: 'Cost',
    of: (t) => t.cost_usd,
    show: dollars,
    sum: true,
    shared: true,
    missing: 'Hermes knows no price for the model, so the cost is unknown.',
  },
  {
    id: 'duration',
    label: 'Mean time',
    of: (t) => (t.duration_ms === null ? null : t.duration_ms / t.timed),
    show: duration,
    sum: false,
    missing: 'This version of Hermes did not record how long a turn took.',
  },
];

/** The figure, marked where it is an estimate. */
export function shownIn(measure: TrendMeasure, totals: Totals): string {
  const value = measure.of(totals);
  return `${measure.shared && value !== null && totals.estimated > 0 ? '≈' : ''}${measure.show(value)}`;
}

export function caveatOf(measure: TrendMeasure, totals: Totals): string {
  const unpriced = totals.episodes - totals.priced;
  return [
    measure.id === 'success' &&
      'An episode that the model never answered counts as no success. Other unknown outcomes are left out.',
    measure.shared &&
      totals.estimated > 0 &&
      'Estimates: Hermes counts per session, so each episode is given a share.',
    measure.id === 'cost' &&
      unpriced > 0 &&
      `Leaves out ${count(unpriced)} of ${plural(totals.episodes, 'episode')}, whose price is unknown.`,
  ]
    .filter(Boolean)
    .join(' ');
}
