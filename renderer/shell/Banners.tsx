import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Status } from '../../shared/contract/app.ts';
import { links } from '../../shared/links.ts';
import { concernsOneSkill, describeProblem } from '../../shared/reason.ts';
import { api } from '../api.ts';
import { TaskBanner } from '../evaluation/TaskBanner.tsx';
import { useEngine } from '../live.ts';
import { desktop } from '../transport.ts';
import { Button } from '../ui/controls.tsx';
import { DecisionButton } from '../ui/DecisionButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/layout.tsx';
import { Prose } from '../ui/Prose.tsx';
import { closeOverlay, openOverlay } from './overlays.ts';
import { answerMove } from './switch-home.ts';

function MovedHome({ question }: { question: string }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: answerMove });
  return (
    <Notice
      tone="warn"
      action={
        <>
          <DecisionButton label="Yes, bring its history" busy={isPending} run={() => mutate(true)} />
          <DecisionButton label="No, keep them apart" busy={isPending} run={() => mutate(false)} />
        </>
      }
    >
      {question}
    </Notice>
  );
}

/** What holds for every screen: a lost engine, files that cannot be read, the sample home. */
export function Banners({ status }: { status: Status | undefined }): ReactNode {
  const { lost } = useEngine();
  const [path] = useLocation();
  // The overview has lines of its own for these.
  const unread = path === links.overview ? null : status?.history_problem;
  const [problem] =
    status && path !== links.overview
      ? status.problems.filter(
          (each) => each.file !== unread?.file && !concernsOneSkill(each, status.home.path),
        )
      : [];
  return (
    <div className="banners">
      {lost && (
        <Notice tone="bad">
          {desktop
            ? 'The engine stopped and is starting again. Nothing was lost.'
            : 'The engine cannot be reached; trying again. If reflex-desk serve was restarted, open the new address that it printed.'}
        </Notice>
      )}
      {status?.home.sample && (
        <Notice
          tone="accent"
          action={
            <Button variant="quiet" onClick={() => openOverlay('choose-home')}>
              Open your own home…
            </Button>
          }
        >
          <strong>Sample home.</strong> Sixty days of a made-up design studio. Try anything: it is a copy.
        </Notice>
      )}
      {status?.maybe_moved && <MovedHome question={status.maybe_moved} />}
      <TaskBanner />
      {unread && (
        <Notice tone="bad">
          <strong>Hermes's history cannot be read in full, so what you see may be out of date.</strong>{' '}
          <Prose text={describeProblem(unread)} />
        </Notice>
      )}
      {problem && (
        <Notice
          tone="warn"
          action={
            <Button variant="quiet" onClick={() => openOverlay('problems')}>
              Details
            </Button>
          }
        >
          <div className="truncate" title={describeProblem(problem)}>
            {describeProblem(problem)}
          </div>
        </Notice>
      )}
    </div>
  );
}

export function ProblemsDialog(): ReactNode {
  const { data: status } = useQuery(api.app.status.queryOptions());
  return (
    <Dialog title="What the desk could not read" onClose={closeOverlay}>
      <p className="muted">Everything else still works, and each is read again as soon as it changes.</p>
      {status?.problems.map((problem) => (
        <Notice key={describeProblem(problem)} tone="warn">
          <Prose text={describeProblem(problem)} />
        </Notice>
      ))}
    </Dialog>
  );
}
