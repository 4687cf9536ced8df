import type { ReactNode } from 'react';
import type { Evaluation, EvaluationFigures } from '../../shared/evaluation.ts';
import { percent } from '../../shared/words.ts';
import { Badge } from '../ui/controls.tsx';
import { count, duration } from '../ui/format.tsx';
import './evaluation.css';

const VERDICTS = {
  passed: ['good', 'Passed'],
  failed: ['bad', 'Failed'],
  incomplete: ['warn', 'No verdict'],
} as const;

export function EvaluationBadge({ verdict }: { verdict: Evaluation['verdict'] }): ReactNode {
  const [tone, words] = VERDICTS[verdict];
  return <Badge tone={tone}>{words}</Badge>;
}

const intervalOf = ({ low, high }: EvaluationFigures): string =>
  low === null ? '–' : `${Math.round(100 * low)}–${percent(high)}`;

/** One version's figures on one line. */
export function FiguresLine({ figures }: { figures: EvaluationFigures }): ReactNode {
  const { passed, total, lost, tokens, duration_ms } = figures;
  return (
    <span className="figures-line number">
      <strong className={total === 0 ? 'warn' : passed < total ? 'bad' : 'good'}>
        {total === 0 ? `${lost} lost` : `${passed} of ${total}`}
      </strong>
      <span className="muted">{intervalOf(figures)}</span>
      <span className="muted">{count(tokens)} tokens</span>
      <span className="muted">{duration(duration_ms)}</span>
    </span>
  );
}

const ROWS: [string, (figures: EvaluationFigures) => string][] = [
  ['Pass rate', ({ pass_rate }) => percent(pass_rate)],
  ['95% interval', intervalOf],
  ['Tokens a run', ({ tokens }) => count(tokens)],
  ['Time a run', ({ duration_ms }) => duration(duration_ms)],
];

export function TotalsTable({ evaluation: { current, proposed } }: { evaluation: Evaluation }): ReactNode {
  const sides = proposed ? [current, proposed] : [current];
  const rows: typeof ROWS = sides.some(({ lost }) => lost > 0)
    ? [...ROWS, ['Lost to outages', ({ lost }) => count(lost)]]
    : ROWS;
  return (
    <table className="totals number" aria-label="Totals">
      <thead>
        <tr>
          <td />
          <th scope="col">Current</th>
          {proposed && <th scope="col">Proposed</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map(([title, cell]) => (
          <tr key={title}>
            <th scope="row">{title}</th>
            {sides.map((figures, at) => (
              <td key={at}>{cell(figures)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
