import { type ReactNode, useState } from 'react';
import type { PastRuns } from '../../../shared/contract/reflexes.ts';
import { plural } from '../../../shared/words.ts';
import { useOutlined } from './context.ts';
import { ExampleRun } from './ExampleRun.tsx';

function Exit({ exit: { line, reason, runs, examples } }: { exit: PastRuns['exits'][number] }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="outline-exit" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className={line === null ? 'grow truncate' : 'grow truncate mono'} title={reason}>
          {line ?? reason}
        </span>
        <span className="muted small number">{plural(runs, 'run')}</span>
      </summary>
      {open && <ExampleRun episodes={examples} />}
    </details>
  );
}

export function ToModel({ past }: { past: PastRuns | undefined }): ReactNode {
  const { runs = 0, to_model = 0, exits = [] } = past ?? {};
  const hasSteps = useOutlined().outline.steps.length > 0;
  const rest = to_model - exits.reduce((sum, exit) => sum + exit.runs, 0);
  return (
    <section className="outline-part" aria-label="To the model">
      <div className="row">
        <h3 className="grow">Anything else goes to the model</h3>
        {runs > 0 && <span className="number">{plural(to_model, 'run')}</span>}
      </div>
      <p className="muted">
        {hasSteps && 'It takes over with the steps already done. '}
        {exits.length > 0 && 'In past runs, no check accepted:'}
      </p>
      {exits.length > 0 && (
        <div>
          {exits.map((exit) => (
            <Exit key={exit.line ?? exit.reason} exit={exit} />
          ))}
          {rest > 0 && <p className="muted small">And {plural(rest, 'run')} of other kinds.</p>}
        </div>
      )}
    </section>
  );
}
