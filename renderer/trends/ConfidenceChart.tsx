import type { ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { links } from '../../shared/links.ts';
import type { ConfidencePoint, RecordDetail } from '../../shared/record.ts';
import { DAY_MS } from '../../shared/time.ts';
import { percent } from '../../shared/words.ts';
import { navigate } from '../shell/location.ts';
import { dateTime, shortDate } from '../ui/format.tsx';
import { AXIS, GRID, SHARE_TICKS } from './chart-style.ts';

const MOST_MARKS = 12;
const MOST_DOTS = 80;
const RUN_ON = 0.04;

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
  const marks = versions
    .slice(1)
    .slice(-MOST_MARKS)
    .map(({ label, since }) => ({ label, time: Date.parse(since) }));
  const times = [...curve.map(({ at }) => Date.parse(at)), ...marks.map(({ time }) => time)];
  const [first, latest] = [Math.min(...times), Math.max(...times)];
  const last = latest + ((latest - first) * RUN_ON || DAY_MS);
  // The line runs on past the last use, at the confidence of the version in force.
  const now = versions.find(({ current }) => current)?.confidence;
  const data = [
    ...curve.map((point) => ({ ...point, time: Date.parse(point.at) })),
    ...(now ? [latest, last].map((time) => ({ ...now, time })) : []),
  ].map(({ time, score, low, high }) => ({ time, score, range: [low, high] }));
  const pointAt = (index: unknown) => curve[Math.min(Number(index ?? -1), curve.length - 1)];
  const dot = ({ cx, cy, index }: { cx?: number; cy?: number; index: number }): ReactNode => {
    const failed = curve[index]?.outcome === 'failure';
    const fill = failed ? 'var(--chart-bad)' : 'var(--chart-good)';
    return (
      <circle
        key={index}
        cx={cx}
        cy={cy}
        r={failed || (index < curve.length && curve.length <= MOST_DOTS) ? 3.5 : 0}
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
      // Otherwise a click in the same frame as the pointer's arrival finds no point under it.
      throttledEvents={[]}
      onClick={({ activeIndex }) => {
        const point = pointAt(activeIndex);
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
        content={({ activeIndex }) => <Tip point={pointAt(activeIndex)} />}
      />
      <Area
        type="stepAfter"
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
      <Line
        type="stepAfter"
        dataKey="score"
        stroke="var(--chart-1)"
        strokeWidth={2}
        dot={dot}
        isAnimationActive={false}
      />
    </ComposedChart>
  );
}
