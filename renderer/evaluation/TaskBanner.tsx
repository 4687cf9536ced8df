import { useMutation, useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { taskLink, taskTitle } from '../../shared/task-names.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { count } from '../ui/format.tsx';
import { Notice } from '../ui/layout.tsx';
import './evaluation.css';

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
        <Link href={taskLink(job)} className="evidence-link">
          {taskTitle(job)}
        </Link>
        <span className={running ? 'grow truncate' : 'grow'} role={running ? undefined : 'status'}>
          {job.note}
        </span>
        {running && <progress aria-label="Runs done" value={job.done} max={job.total} />}
        <span className="number job-cost">
          {running
            ? `${job.done} of ${plural(job.total, 'run')} · ${count(job.tokens)} of ${count(job.budget)} tokens`
            : `${count(job.tokens)} tokens`}
        </span>
      </div>
    </Notice>
  );
}
