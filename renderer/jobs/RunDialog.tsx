import type { ReactNode } from 'react';
import type { ReportedRun } from '../../shared/job.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { dateTime } from '../ui/format.tsx';
import { RunBadge } from './marks.tsx';

/** A run that has no episode: a script's, or one that ended before the model. */
export function RunDialog({ run, onClose }: { job: string; run: ReportedRun; onClose: () => void }): ReactNode {
  return (
    <Dialog title={`Run of ${dateTime(run.at)}`} wide onClose={onClose}>
      <div className="row">
        <RunBadge run={run} />
        {run.cause}
      </div>
      {run.report ? <pre>{run.report}</pre> : <p className="muted">It left no output.</p>}
    </Dialog>
  );
}
