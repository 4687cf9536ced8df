import type { EpisodeLink } from '../../shared/links.ts';
import type { Totals, Trend, TrendGroup } from '../../shared/trend.ts';
import { count } from '../ui/format.tsx';
import { EPISODES, type TrendMeasure, shownIn } from './measures.ts';

/** One colour of a chart. */
export interface Drawn {
  label: string;
  colour: string;
  total: string;
  values: (number | null)[];
  /** What narrows the episodes to this series; null where no filter can. */
  filter: EpisodeLink | null;
}

const OUTCOMES = [
  {
    filter: { outcome: 'success' },
    label: 'Succeeded',
    colour: 'var(--chart-good)',
    of: (t: Totals) => t.successes,
  },
  {
    filter: { outcome: 'failure' },
    label: 'Failed',
    colour: 'var(--chart-bad)',
    of: (t: Totals) => t.failures,
  },
  {
    filter: { outcome: 'unanswered' },
    label: 'Unanswered',
    colour: 'var(--chart-3)',
    of: (t: Totals) => t.unanswered,
  },
  {
    filter: { outcome: 'unknown' },
    label: 'Unknown',
    colour: 'var(--border-strong)',
    of: (t: Totals) => t.episodes - t.successes - t.failures - t.unanswered,
  },
];

/** What narrows the episodes to a group; null where no filter can. */
export function filterOf(by: TrendGroup, key: string | null): EpisodeLink | null {
  if (by === 'none') return {};
  return key === null ? null : { [by === 'job' ? 'cron_job' : by]: key };
}

export function drawnSeries({ series, by }: Trend, measure: TrendMeasure): Drawn[] {
  const [all] = series;
  if (all && by === 'none' && measure === EPISODES) {
    return OUTCOMES.filter(({ of }) => of(all.total) > 0).map(({ filter, label, colour, of }) => ({
      label,
      colour,
      total: count(of(all.total)),
      values: all.points.map((point) => point && of(point)),
      // The list of unknown outcomes holds the unanswered too.
      filter: filter.outcome === 'unknown' && all.total.unanswered > 0 ? null : filter,
    }));
  }
  return series.map(({ key, label, total, points }, index) => ({
    label,
    colour: `var(--chart-${index + 1})`,
    total: shownIn(measure, total),
    values: points.map((point) => point && measure.of(point)),
    filter: filterOf(by, key),
  }));
}
