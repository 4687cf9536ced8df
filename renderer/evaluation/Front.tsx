import type { ReactNode } from 'react';
import { CartesianGrid, ResponsiveContainer, Scatter, ScatterChart, XAxis, YAxis } from 'recharts';
import { Link } from 'wouter';
import type { Improvement, Variant } from '../../shared/evaluation.ts';
import { links } from '../../shared/links.ts';
import { percent } from '../../shared/words.ts';
import { AXIS, GRID, SHARE_TICKS } from '../trends/chart-style.ts';
import { Badge } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import { FiguresLine } from './Figures.tsx';

type Point = Variant & { mark: string };

const colourOf = ({ round, on_front }: Variant): string =>
  round === 0 ? 'var(--text)' : on_front ? 'var(--accent)' : 'var(--text-muted)';

function Dot({ cx = 0, cy = 0, payload }: { cx?: number; cy?: number; payload?: Point }): ReactNode {
  if (!payload) return null;
  const [colour, current] = [colourOf(payload), payload.round === 0];
  return (
    <g>
      <circle
        cx={cx}
        cy={cy}
        r={5}
        stroke={colour}
        strokeWidth={1.5}
        fill={payload.on_front ? colour : 'none'}
      />
      <text x={cx} y={cy + (current ? 17 : -9)} textAnchor="middle" fontSize={11} fill={colour}>
        {current ? 'current' : payload.mark}
      </text>
    </g>
  );
}

export function FrontPlot({
  improvement: { variants },
  proposalId,
}: {
  improvement: Improvement;
  proposalId?: string;
}): ReactNode {
  const points = variants.map((variant, at) => ({
    ...variant,
    mark: variant.proposal_id === proposalId ? 'this one' : String(at),
    x: variant.figures.tokens,
    y: variant.figures.pass_rate,
  }));
  const tokens = points.map(({ x }) => x ?? 0);
  const domain = [
    Math.floor((0.9 * Math.min(...tokens)) / 100) * 100,
    Math.ceil((1.1 * Math.max(...tokens)) / 100) * 100,
  ];
  return (
    <figure className="front-plot">
      <div role="img" aria-label="Pass rate against tokens, for each version tried">
        <ResponsiveContainer height={190}>
          <ScatterChart margin={{ top: 4, right: 16, bottom: 0, left: 0 }} accessibilityLayer={false}>
            <CartesianGrid {...GRID} syncWithTicks />
            <XAxis
              {...AXIS}
              type="number"
              dataKey="x"
              domain={domain}
              tickCount={3}
              height={20}
              tickFormatter={count}
            />
            <YAxis
              {...AXIS}
              type="number"
              dataKey="y"
              domain={[0, 1]}
              ticks={SHARE_TICKS}
              width={40}
              padding={{ top: 18, bottom: 22 }}
              tickFormatter={percent}
            />
            <Scatter data={points} shape={<Dot />} isAnimationActive={false} />
          </ScatterChart>
        </ResponsiveContainer>
      </div>
      <figcaption className="muted small">
        Pass rate against tokens a run. Filled dots are the Pareto front, which also weighs time.
      </figcaption>
    </figure>
  );
}

/** Every version that Improve tried, and the edits that it set aside. */
export function Front({ improvement }: { improvement: Improvement }): ReactNode {
  const { variants, discarded } = improvement;
  return (
    <div className="front">
      <FrontPlot improvement={improvement} />
      <div className="stack">
        {[...new Set(variants.map(({ diagnosis }) => diagnosis))].filter(Boolean).map((diagnosis) => (
          <p key={diagnosis}>
            <span className="muted">The model’s diagnosis: </span>
            {diagnosis}
          </p>
        ))}
        {variants.map(({ summary, figures, on_front, held_back, proposal_id }, at) => (
          <div key={at} className="front-row">
            <span className="row wrap">
              {at > 0 && <span className="muted number">{at}</span>}
              {proposal_id ? (
                <Link href={links.proposal(proposal_id)} className="evidence-link">
                  {summary}
                </Link>
              ) : (
                summary
              )}
              {on_front && <Badge tone="accent">front</Badge>}
              {held_back && (
                <Badge>
                  kept back: {held_back.passed} of {held_back.total}
                </Badge>
              )}
            </span>
            <FiguresLine figures={figures} />
          </div>
        ))}
        {[...new Set(discarded)].map((why) => (
          <p key={why} className="muted small">
            Discarded: {why}
          </p>
        ))}
      </div>
    </div>
  );
}
