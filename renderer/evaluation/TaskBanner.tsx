import { useMutation, useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { TaskRun } from '../../shared/evaluation.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import { Notice } from '../ui/layout.tsx';
import './evaluation.css';

const TITLES = {
  evaluate: 'Evaluation of',
  improve: 'Improve',
  opinion: 'Second opinion on',
  draft: 'Draft for',
};

function linkOf({ kind, subject, proposal_id, improvement }: TaskRun): string {
  if (kind === 'opinion') return links.episodes();
  const id = proposal_id ?? improvement?.variants.find((variant) => variant.proposal_id)?.proposal_id;
  if (kind === 'draft' && !id) return links.reflexes;
  return id ? links.proposal(id) : `${links.skill(subject)}?tab=tests`;
}

/** The running job on every screen, and then how it ended. */
export function TaskBanner(): ReactNode {
  // A command that is killed announces nothing.
  const { data: job } = useQuery(
    api.evaluation.latestTask.queryOptions({
      refetchInterval: ({ state }) => state.data?.state === 'running' && 3000,
    }),
  );
  const cancel = useMutation(api.evaluation.cancel.mutationOptions());
  const [watched, setWatched] = useState<string>();
  const running = job?.state === 'running';
  if (running && watched !== job.id) setWatched(job.id);
  if (!job || watched !== job.id) return null;
  const action = running ? (
    <Button variant="quiet" onClick={() => cancel.mutate({ id: job.id })}>
      Cancel
    </Button>
  ) : (
    <Button variant="quiet" icon={X} aria-label="Dismiss" onClick={() => setWatched(undefined)} />
  );
  return (
    <Notice
      tone={running ? 'accent' : job.state === 'done' || job.state === 'cancelled' ? 'neutral' : 'warn'}
      action={action}
    >
      <div className="row job-line">
        <Link href={linkOf(job)} className="evidence-link">
          {TITLES[job.kind]} {job.subject}
        </Link>
        <span className={running ? 'grow truncate' : 'grow'} role={running ? undefined : 'status'}>
          {job.note}
        </span>
        {running && <progress aria-label="Runs done" value={job.done} max={job.total} />}
        <span className="number job-cost">
          {running
            ? `${job.done} of ${job.total} runs · ${count(job.tokens)} of ${count(job.budget)} tokens`
            : `${count(job.tokens)} tokens`}
        </span>
      </div>
    </Notice>
  );
}
