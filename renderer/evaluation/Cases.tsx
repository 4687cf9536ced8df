import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CaseResult, Evaluation, TrialRun, Side } from '../../shared/evaluation.ts';
import { Badge, Segmented } from '../ui/controls.tsx';
import { FiguresLine } from './Figures.tsx';

const ANSWERED_BY = { sandbox: 'sandbox', recording: 'recorded', refused: 'refused', hermes: '' };

function Trace({ run }: { run: TrialRun }): ReactNode {
  return (
    <>
      {run.reasons.map(({ detail }) => (
        <p key={detail} className={run.verdict === 'lost' ? 'warn' : 'bad'}>
          {detail}
        </p>
      ))}
      {run.steps.map(({ call, result, by }, at) => (
        <div key={at} className="trial-step">
          <span className="muted small">{ANSWERED_BY[by]}</span>
          <code>{call}</code>
          <div className="muted mono small">{result}</div>
        </div>
      ))}
      {run.reply && <p className="trial-reply">{run.reply}</p>}
    </>
  );
}

function Runs({ side: { runs }, label }: { side: Side; label: string }): ReactNode {
  const [chosen, setChosen] = useState(
    Math.max(
      0,
      runs.findIndex(({ verdict }) => verdict === 'failed'),
    ),
  );
  const run = runs[chosen];
  return (
    <div className="stack trial-runs">
      <Segmented
        label={`Runs of the ${label} version`}
        value={String(chosen)}
        options={runs.map(({ verdict }, at) => ({ id: String(at), label: `#${at + 1} ${verdict}` }))}
        onChange={(id) => setChosen(Number(id))}
      />
      {run && <Trace run={run} />}
    </div>
  );
}

function CaseRow({ result, first }: { result: CaseResult; first: boolean }): ReactNode {
  const { name, request, change, current, proposed } = result;
  const [open, setOpen] = useState(first && (proposed ?? current).pass_rate !== 1);
  return (
    <div className="trial-case">
      <button type="button" className="trial-columns" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="row wrap">
          <ChevronRight aria-hidden />
          <strong>{name}</strong>
          {change !== 'same' && <Badge tone={change === 'regressed' ? 'bad' : 'good'}>{change}</Badge>}
          {result.fixed_rule && <Badge>fixed rule</Badge>}
          {result.model_graded && <Badge>model-graded</Badge>}
          {result.held_back && <Badge title="The search never saw this case">kept back</Badge>}
        </span>
        <FiguresLine figures={current} />
        {proposed && <FiguresLine figures={proposed} />}
      </button>
      {open && (
        <div className="trial-columns trial-detail">
          <p className="muted">“{request}”</p>
          <Runs side={current} label="current" />
          {proposed && <Runs side={proposed} label="proposed" />}
        </div>
      )}
    </div>
  );
}

/** Case by case, regressions first; each opens its runs side by side. */
export function Cases({
  evaluation: { id, cases, current, proposed },
}: {
  evaluation: Evaluation;
}): ReactNode {
  return (
    <div className="trial-cases">
      <div className="trial-columns muted">
        <span>Case</span>
        <span>Current</span>
        {proposed && <span>Proposed</span>}
      </div>
      {cases.map((result, at) => (
        <CaseRow key={`${id}:${at}`} result={result} first={at === 0} />
      ))}
      <div className="trial-columns">
        <span className="muted">All, with the 95% interval</span>
        <FiguresLine figures={current} />
        {proposed && <FiguresLine figures={proposed} />}
      </div>
    </div>
  );
}
