import { type ReactNode, useState } from 'react';
import type { Outline } from '../../shared/contract/reflexes.ts';
import { Badge } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Editor } from '../ui/editor/Editor.tsx';
import { ChecksView } from './outline/ChecksView.tsx';
import { useOutlined } from './outline/context.ts';
import { StepView } from './StepView.tsx';

function Script({ path, text, folder }: Outline['scripts'][number] & { folder: string | null }): ReactNode {
  const [open, setOpen] = useState(false);
  const name = folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;
  if (text === null) return <div className="mono muted">{name} (not found)</div>;
  return (
    <div>
      <button type="button" className="link-button mono" onClick={() => setOpen(true)}>
        {name}
      </button>
      {open && (
        <Dialog title={path} wide onClose={() => setOpen(false)}>
          <p className="muted">
            Approving the reflex approves this text too. If it changes, the reflex is suspended.
          </p>
          <Editor path={path} value={text} height={420} />
        </Dialog>
      )}
    </div>
  );
}

export function StepsSection(): ReactNode {
  const { steps, folder, scripts } = useOutlined().outline;
  if (steps.length === 0) {
    return (
      <section className="outline-part" aria-label="Steps">
        <h3>It runs no tool of its own</h3>
      </section>
    );
  }
  return (
    <section className="outline-part" aria-label="Steps">
      <div className="row">
        <h3>It runs</h3>
        {folder.status === 'present' && (
          <span className="muted grow truncate" title={folder.path ?? undefined}>
            in <span className="mono">{folder.path}</span>
          </span>
        )}
      </div>
      <ol className="plain-list reflex-steps">
        {steps.map((step, index) => (
          <StepView
            key={step.id}
            step={step}
            index={index}
            badge={
              step.asks_first ? (
                <Badge tone="accent">asks first</Badge>
              ) : (
                step.confirm === false && <Badge tone="warn">runs unasked</Badge>
              )
            }
          >
            {step.expect && (
              <ChecksView lead="It goes on only if" at={{ branch: null, of: step.id }} checks={step.expect} />
            )}
          </StepView>
        ))}
      </ol>
      {scripts.length > 0 && (
        <div className="row wrap">
          <span className="muted">Approval also covers</span>
          {scripts.map((script) => (
            <Script key={script.path} {...script} folder={folder.path} />
          ))}
        </div>
      )}
    </section>
  );
}
