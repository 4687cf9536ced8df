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
  { outcome: 'success', label: 'Succeeded', colour: 'var(--chart-good)', of: (t: Totals) => t.successes },
  { outcome: 'failure', label: 'Failed', colour: 'var(--chart-bad)', of: (t: Totals) => t.failures },
  {
    outcome: 'unknown',
    label: 'Unknown',
    colour: 'var(--border-strong)',
    of: (t: Totals) => t.episodes - t.successes - t.failures,
  },
];

const NAMELESS: Record<TrendGroup, string> = {
  none: 'All episodes',
  skill: 'No skill',
  model: 'Unknown model',
  platform: 'Unknown platform',
  person: 'Unknown senders and shared chats',
};

export function drawnSeries({ series }: Trend, by: TrendGroup, measure: TrendMeasure): Drawn[] {
  const [all] = series;
  if (all && by === 'none' && measure === EPISODES) {
    return OUTCOMES.map(({ outcome, label, colour, of }) => ({
      label,
      colour,
      total: count(of(all.total)),
      values: all.points.map((point) => point && of(point)),
      filter: { outcome },
    }));
  }
  return series.map(({ key, total, points }, index) => ({
    label: key ?? NAMELESS[by],
    colour: `var(--chart-${index + 1})`,
    total: shownIn(measure, total),
    values: points.map((point) => point && measure.of(point)),
    filter: by === 'none' ? {} : key === null ? null : { [by]: key },
  }));
}
