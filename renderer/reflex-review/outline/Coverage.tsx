import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { shareWithNoModel } from '../../../shared/candidate.ts';
import type { PastRuns } from '../../../shared/contract/reflexes.ts';
import { MODEL } from '../../../shared/reflex/branches.ts';
import { percent, plural } from '../../../shared/words.ts';
import { api } from '../../api.ts';
import { useOutlined } from './context.ts';

/** A chat candidate is also tested on each request as the earlier ones had taught it. The inbox gives that share. */
function AsLearned({ served }: { served: number }): ReactNode {
  const { yaml } = useOutlined();
  const candidate = useQuery(api.candidates.list.queryOptions()).data?.find((each) => each.yaml === yaml);
  if (!candidate || candidate.cron_job !== null || candidate.backtest.answered >= served) return null;
  return (
    <p className="muted small">
      That is with hindsight. Knowing only the requests before each one, it would have served{' '}
      {percent(shareWithNoModel(candidate.backtest))} with no model.
    </p>
  );
}

/** The outline in one sentence: how much of the past it would have served. */
export function Coverage({ past: { runs, unknown, branches, to_model } }: { past: PastRuns }): ReactNode {
  const answers = useOutlined().outline.branches.map(({ answer }) => answer);
  if (runs === 0)
    return <p className="outline-lead">No past run {unknown > 0 ? 'took all of its steps' : 'fits it'}.</p>;
  const alone = branches.reduce((sum, each, index) => sum + (answers[index] === MODEL ? 0 : each.runs), 0);
  const all = plural(runs, 'past run');
  const [served, how] = answers.every((answer) => answer === MODEL)
    ? [runs - to_model, 'pass its checks; the model still words the answer']
    : [alone, 'would have needed no model'];
  return (
    <div className="stack">
      <p className="outline-lead">
        <strong className="number">
          {served.toLocaleString('en')} of {all}
        </strong>{' '}
        {how}.
      </p>
      <progress aria-label="Share of past runs" value={served} max={runs} />
      <AsLearned served={alone} />
      {unknown > 0 && (
        <p className="muted small">
          Not counted: {plural(unknown, 'run')} in which the model left out one of its steps.
        </p>
      )}
    </div>
  );
}
