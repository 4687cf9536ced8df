import type { ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { links } from '../../shared/links.ts';
import type { ConfidencePoint, RecordDetail } from '../../shared/record.ts';
import { DAY_MS } from '../../shared/time.ts';
import { navigate } from '../shell/location.ts';
import { dateTime, percent, shortDate } from '../ui/format.tsx';
import { AXIS, GRID, SHARE_TICKS } from './chart-style.ts';

const MOST_MARKS = 12;
const MOST_DOTS = 80;

function Tip({ point }: { point: ConfidencePoint | undefined }): ReactNode {
  return (
    point && (
      <div className="chart-tip">
        <strong>{percent(point.score)}</strong>{' '}
        <span className="muted">
          ({percent(point.low)} to {percent(point.high)})
        </span>
        <div>
          After a {point.outcome} of {point.version}
        </div>
        <div className="muted">{dateTime(point.at)}</div>
      </div>
    )
  );
}

function ticksBetween(first: number, last: number): number[] {
  const step = Math.max(1, Math.ceil((last - first) / DAY_MS / 7)) * DAY_MS;
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
}

export default function ConfidenceChart({
  curve,
  versions,
  gate,
}: Pick<RecordDetail, 'curve' | 'versions' | 'gate'>): ReactNode {
  const data = curve.map((point) => ({
    ...point,
    time: Date.parse(point.at),
    range: [point.low, point.high],
  }));
  const marks = versions
    .slice(1)
    .slice(-MOST_MARKS)
    .map(({ label, since }) => ({ label, time: Date.parse(since) }));
  const times = [...data, ...marks].map(({ time }) => time);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const dot = ({ cx, cy, index }: { cx?: number; cy?: number; index: number }): ReactNode => {
    const failed = data[index]?.outcome === 'failure';
    const fill = failed ? 'var(--chart-bad)' : 'var(--chart-good)';
    return (
      <circle
        key={index}
        cx={cx}
        cy={cy}
        r={failed || data.length <= MOST_DOTS ? 3.5 : 0}
        fill={fill}
        stroke="var(--bg)"
      />
    );
  };
  return (
    <ComposedChart
      responsive
      className="chart"
      aria-label="Confidence over time"
      data={data}
      margin={{ top: 20, right: 16, bottom: 0, left: 0 }}
      onClick={({ activeIndex }) => {
        const point = data[Number(activeIndex ?? -1)];
        if (point) navigate(links.episode(point.episode_id));
      }}
    >
      <CartesianGrid {...GRID} />
      <XAxis
        {...AXIS}
        dataKey="time"
        type="number"
        domain={[first, last]}
        ticks={ticksBetween(first, last)}
        tickFormatter={shortDate}
        padding={{ left: 12, right: 12 }}
      />
      <YAxis {...AXIS} width={44} domain={[0, 1]} ticks={SHARE_TICKS} tickFormatter={percent} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--border-strong)' }}
        content={({ activeIndex }) => <Tip point={data[Number(activeIndex ?? -1)]} />}
      />
      <Area
        dataKey="range"
        stroke="none"
        fill="var(--chart-1)"
        fillOpacity={0.14}
        activeDot={false}
        isAnimationActive={false}
      />
      <ReferenceLine y={gate.threshold} stroke="var(--text-muted)" strokeDasharray="2 4" />
      {marks.map(({ label, time }) => (
        <ReferenceLine
          key={label}
          x={time}
          stroke="var(--chart-3)"
          label={{ value: label, position: 'top', fill: 'var(--warn)', fontSize: 11 }}
        />
      ))}
      <Line dataKey="score" stroke="var(--chart-1)" strokeWidth={2} dot={dot} isAnimationActive={false} />
    </ComposedChart>
  );
}
