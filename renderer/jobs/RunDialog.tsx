import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ReportedRun } from '../../shared/job.ts';
import { api } from '../api.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { dateTime } from '../ui/format.tsx';
import { Loaded } from '../ui/layout.tsx';
import { RunBadge } from './marks.tsx';

/** A run that has no episode: a script's, or one that ended before the model. */
export function RunDialog({
  job,
  run,
  onClose,
}: {
  job: string;
  run: ReportedRun;
  onClose: () => void;
}): ReactNode {
  const query = useQuery(api.jobPage.output.queryOptions({ input: { id: job, run: run.id, at: run.at } }));
  return (
    <Dialog title={`Run of ${dateTime(run.at)}`} wide onClose={onClose}>
      <div className="row">
        <RunBadge run={run} />
      </div>
      <Loaded query={query}>
        {({ report, error }) => (
          <>
            {(error ?? run.cause) && <pre>{error ?? run.cause}</pre>}
            {report && <pre>{report}</pre>}
            {!report && !error && !run.cause && <p className="muted">It left no output.</p>}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
