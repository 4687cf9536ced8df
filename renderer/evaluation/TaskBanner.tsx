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

/** The running task on every screen, and then how it ended. */
export function TaskBanner(): ReactNode {
  // A command that is killed announces nothing.
  const { data: task } = useQuery(
    api.evaluation.latestTask.queryOptions({
      refetchInterval: ({ state }) => state.data?.state === 'running' && 3000,
    }),
  );
  const cancel = useMutation(api.evaluation.cancel.mutationOptions());
  const [watched, setWatched] = useState<string>();
  const running = task?.state === 'running';
  if (running && watched !== task.id) setWatched(task.id);
  if (!task || watched !== task.id) return null;
  const action = running ? (
    <Button variant="quiet" onClick={() => cancel.mutate({ id: task.id })}>
      Cancel
    </Button>
  ) : (
    <Button variant="quiet" icon={X} aria-label="Dismiss" onClick={() => setWatched(undefined)} />
  );
  return (
    <Notice
      tone={running ? 'accent' : task.state === 'done' || task.state === 'cancelled' ? 'neutral' : 'warn'}
      action={action}
    >
      <div className="row task-line">
        <Link href={taskLink(task)} className="evidence-link">
          {taskTitle(task)}
        </Link>
        <span className={running ? 'grow truncate' : 'grow'} role={running ? undefined : 'status'}>
          {task.note}
        </span>
        {running && <progress aria-label="Runs done" value={task.done} max={task.total} />}
        <span className="number task-cost">
          {running
            ? `${task.done} of ${plural(task.total, 'run')} · ${count(task.tokens)} of ${count(task.budget)} tokens`
            : `${count(task.tokens)} tokens`}
        </span>
      </div>
    </Notice>
  );
}
