import { useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { Review } from '../../shared/contract/inbox.ts';
import { isWaiting } from '../../shared/proposal.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { download } from '../ui/download.ts';
import { Notice } from '../ui/layout.tsx';
import { Cases } from './Cases.tsx';
import { TotalsTable } from './Figures.tsx';
import { FirstSuiteButton } from './FirstSuiteButton.tsx';
import { StartButton } from './StartButton.tsx';

// Most proposals have no plot, and the inbox should not wait for the chart library.
const Front = lazy(async () => ({ default: (await import('./Front.tsx')).Front }));
const FrontPlot = lazy(async () => ({ default: (await import('./Front.tsx')).FrontPlot }));

export function PatchButton({ id }: { id: string }): ReactNode {
  const patch = useMutation(
    api.evaluation.patch.mutationOptions({ onSuccess: ({ name, text }) => download(name, text) }),
  );
  return (
    <Button variant="quiet" icon={Download} onClick={() => patch.mutate({ id })}>
      Export as a git patch
    </Button>
  );
}

/** A proposal's figures, in the inbox's narrow column. */
export function ProposalResults({
  review: { proposal, skills },
  dirty,
}: {
  review: Review;
  dirty: boolean;
}): ReactNode {
  const { id } = proposal;
  const { data } = useQuery(api.evaluation.ofProposal.queryOptions({ input: { id } }));
  const [open, setOpen] = useState(false);
  const { evaluation, outdated, task, improve, first_suite } = data ?? {};
  const regressed = evaluation?.cases.filter(({ change }) => change === 'regressed') ?? [];
  const stopped =
    task && task.state !== 'running' && (task.state !== 'done' || evaluation?.verdict === 'incomplete');
  const blocked = dirty ? 'Save your edit first' : task?.state === 'running' && 'It is running';
  const lacksSuite = !!first_suite && first_suite.state !== 'approved' && 'Approve its suite first';
  return (
    <>
      {stopped && <Notice tone="warn">{task.note}</Notice>}
      {outdated && <Notice tone="warn">{outdated}</Notice>}
      {evaluation && <TotalsTable evaluation={evaluation} />}
      {regressed.length > 0 && (
        <p className="bad">
          {plural(regressed.length, 'regression')}: {regressed.map(({ name }) => name).join(', ')}
        </p>
      )}
      <div className="row wrap">
        {evaluation && <Button onClick={() => setOpen(true)}>Case by case</Button>}
        {first_suite && <FirstSuiteButton proposal={proposal} suite={first_suite} blocked={blocked} />}
        {(isWaiting(proposal) || proposal.state === 'rejected') && (
          <StartButton
            skill={skills[0]?.name}
            task={{ kind: 'evaluate', id }}
            blocked={blocked || lacksSuite}
          />
        )}
      </div>
      <Suspense>
        {improve?.improvement && <FrontPlot proposalId={id} improvement={improve.improvement} />}
      </Suspense>
      {open && evaluation && (
        <Dialog
          wide
          title={`Evaluation of ${evaluation.skill} on ${evaluation.model}`}
          onClose={() => setOpen(false)}
        >
          <p>{evaluation.detail}</p>
          <Cases evaluation={evaluation} />
          {improve?.improvement && (
            <Suspense>
              <h3>The search that found it</h3>
              <Front improvement={improve.improvement} />
            </Suspense>
          )}
        </Dialog>
      )}
    </>
  );
}
