import { type ReactNode, useState } from 'react';
import type { DryRun, DryRunStep } from '../../shared/contract/reflexes.ts';
import { plural } from '../../shared/words.ts';
import { Badge } from '../ui/controls.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { Notice, Section } from '../ui/layout.tsx';
import { StepView } from './StepView.tsx';

function StepResult({ step: { note, output, checks } }: { step: DryRunStep }): ReactNode {
  const failed = checks.filter(({ passed }) => !passed).length;
  return (
    <>
      {note && <p className="muted">{note}</p>}
      {output && (
        <pre className="reflex-output" tabIndex={0}>
          {output}
        </pre>
      )}
      {checks.length > 0 && (
        <details className="small" open={failed > 0}>
          <summary className={failed > 0 ? 'bad' : 'good'}>
            {failed > 0 ? `${plural(failed, 'check')} failed` : `${plural(checks.length, 'check')} passed`}
          </summary>
          {checks.map(({ check, passed }) => (
            <div key={check} className={passed ? 'muted' : 'bad'}>
              {passed ? 'Passed' : 'Failed'}: {check}
            </div>
          ))}
        </details>
      )}
    </>
  );
}

function Changes({ changes }: Pick<DryRun, 'changes'>): ReactNode {
  const [chosen, setChosen] = useState(0);
  const change = changes[chosen] ?? changes[0];
  if (!change) return <p className="muted">None.</p>;
  const { path, kind, note, before, after } = change;
  return (
    <>
      <div className="row">
        {changes.length === 1 ? (
          <span className="mono truncate">{path}</span>
        ) : (
          <select
            className="mono truncate"
            aria-label="Changed file"
            value={chosen}
            onChange={(event) => setChosen(Number(event.target.value))}
          >
            {changes.map((each, index) => (
              <option key={`${each.kind} ${each.path}`} value={index}>
                {each.path} ({each.kind})
              </option>
            ))}
          </select>
        )}
        <Badge tone={kind === 'deleted' ? 'bad' : 'neutral'}>{kind}</Badge>
        {note && <span className="muted small">{note}</span>}
      </div>
      {(before ?? after) !== null && (
        <Editor key={path} path={path} before={before} value={after ?? ''} inline height={220} />
      )}
    </>
  );
}

export function DryRunResult({ run }: { run: DryRun }): ReactNode {
  const { sandbox, reason, steps, changes, answer } = run;
  return (
    <>
      {reason && (
        <Notice tone={sandbox ? 'bad' : 'warn'}>
          {reason.detail} {sandbox && 'The model would take over here.'}
        </Notice>
      )}
      {sandbox && !reason && (
        <Notice tone="good">Nothing failed in the sandbox. Your real files are untouched.</Notice>
      )}
      {run.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <div className="dry-run-columns">
        {steps.length > 0 && (
          <Section title={sandbox ? 'Steps' : 'Plan'} hint={!sandbox && 'Nothing has run yet.'}>
            <ol className="plain-list reflex-steps">
              {steps.map((step, index) => (
                <StepView
                  key={step.id}
                  step={step}
                  index={index}
                  badge={sandbox && !step.ran && <Badge tone="warn">not run</Badge>}
                >
                  <StepResult step={step} />
                </StepView>
              ))}
            </ol>
          </Section>
        )}
        {sandbox && (
          <div className="stack">
            {!reason && (
              <Section title="Answer">
                {answer === null ? (
                  <p className="muted">The model would go on from these results.</p>
                ) : (
                  <pre>{answer}</pre>
                )}
              </Section>
            )}
            <Section title="Files it would change" hint={changes.length > 1 && changes.length}>
              <Changes changes={changes} />
            </Section>
          </div>
        )}
      </div>
    </>
  );
}
