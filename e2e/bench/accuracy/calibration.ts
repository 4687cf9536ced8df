import type { Figure } from './section.ts';

export interface Forecast {
  probability: number;
  succeeded: boolean;
  weight: number;
}

const EDGES = [0, 0.35, 0.6, 0.85, 1];

const totalOf = (forecasts: Forecast[]): number => forecasts.reduce((sum, { weight }) => sum + weight, 0);
const mean = (forecasts: Forecast[], value: (forecast: Forecast) => number): number =>
  forecasts.reduce((sum, each) => sum + each.weight * value(each), 0) / totalOf(forecasts);
const percent = (value: number): string => `${Math.round(100 * value)}%`;

/** A reliability table, the expected calibration error over its rows, and the Brier score. */
export function calibration(forecasts: Forecast[]): Figure[] {
  const bands = EDGES.slice(1).flatMap((to, n) => {
    const from = EDGES[n] ?? 0;
    const within = forecasts.filter(
      ({ probability }) => probability >= from && (probability < to || to === 1),
    );
    if (within.length === 0) return [];
    const said = mean(within, ({ probability }) => probability);
    return { from, to, within, said, seen: mean(within, ({ succeeded }) => Number(succeeded)) };
  });
  const error = bands.reduce(
    (sum, { within, said, seen }) => sum + totalOf(within) * Math.abs(said - seen),
    0,
  );
  const rate = mean(forecasts, ({ succeeded }) => Number(succeeded));
  const brier = mean(forecasts, ({ probability, succeeded }) => (probability - Number(succeeded)) ** 2);
  const constant = rate * (1 - rate);
  return [
    ...bands.map(({ from, to, within, said, seen }) => ({
      name: `probability ${percent(from)} to ${percent(to)}`,
      value: `said ${percent(said)}, succeeded ${percent(seen)} (${within.length})`,
    })),
    { name: 'expected calibration error', value: (error / totalOf(forecasts)).toFixed(3) },
    {
      name: 'Brier score, against the plain success rate',
      value: `${brier.toFixed(3)} against ${constant.toFixed(3)}`,
      target: 'lower',
      met: brier < constant,
    },
  ];
}
