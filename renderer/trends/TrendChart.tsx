import type { ReactNode } from 'react';
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import type { Trend } from '../../shared/trend.ts';
import { shortDate } from '../ui/format.tsx';
import { AXIS, GRID, SHARE_TICKS } from './chart-style.ts';
import type { TrendMeasure } from './measures.ts';
import type { Drawn } from './series.ts';

type Period = Trend['periods'][number];

interface Props {
  trend: Trend;
  series: Drawn[];
  measure: TrendMeasure;
  onPeriod: (period: Period) => void;
}

function periodLabel({ since, until }: Period): string {
  const [first, last] = [shortDate(since), shortDate(Date.parse(until) - 1)];
  return first === last ? first : `${first} – ${last}`;
}

export default function TrendChart({ trend, series, measure, onPeriod }: Props): ReactNode {
  const data = trend.periods.map((period, index) => ({ ...period, index }));
  const tooltip = (period: (typeof data)[number] | undefined): ReactNode =>
    period && (
      <div className="chart-tip">
        <strong>{periodLabel(period)}</strong>
        {series.map(({ label, colour, values }) => (
          <div key={colour} className="row">
            <span className="swatch" style={{ background: colour }} />
            <span className="grow truncate">{label}</span>
            <span className="number">
              {measure.show(values[period.index] ?? (measure.sum && !measure.shared ? 0 : null))}
            </span>
          </div>
        ))}
      </div>
    );
  return (
    <ComposedChart
      responsive
      className="chart"
      aria-label={`${measure.label} over time`}
      data={data}
      margin={{ top: 8, right: 8, bottom: 0, left: 0 }}
      // Otherwise a click in the same frame as the pointer's arrival finds no point under it.
      throttledEvents={[]}
      onClick={({ activeIndex }) => {
        const period = trend.periods[Number(activeIndex ?? -1)];
        if (period) onPeriod(period);
      }}
    >
      <CartesianGrid {...GRID} />
      <XAxis {...AXIS} dataKey="since" scale="band" tickFormatter={shortDate} minTickGap={24} />
      <YAxis
        {...AXIS}
        width={52}
        tickFormatter={measure.show}
        allowDecimals={!measure.sum || measure.id === 'cost'}
        {...(measure.id === 'success' && { domain: [0, 1], ticks: SHARE_TICKS })}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--border-strong)' }}
        content={({ activeIndex }) => tooltip(data[Number(activeIndex ?? -1)])}
      />
      {series.map(({ label, colour, values }) => {
        const common = {
          name: label,
          dataKey: ({ index }: { index: number }) => values[index],
          isAnimationActive: false,
        };
        return measure.sum ? (
          <Bar key={colour} {...common} stackId="all" fill={colour} maxBarSize={44} />
        ) : (
          <Line
            key={colour}
            {...common}
            connectNulls
            stroke={colour}
            strokeWidth={2}
            dot={{ r: 2, fill: colour }}
          />
        );
      })}
    </ComposedChart>
  );
}
