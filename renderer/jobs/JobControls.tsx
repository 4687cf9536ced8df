import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Pencil, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { EditableJob } from '../../shared/job-edit.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { EditJobDialog } from './EditJobDialog.tsx';

/** Each control makes a proposal and opens it, so nothing is written before its diff has been seen. */
export function JobControls({ job: id }: { job: string }): ReactNode {
  const { data: job } = useQuery(api.jobEdits.editable.queryOptions({ input: { job: id } }));
  // As it was when the dialog opened, so that only what the operator changes there is proposed.
  const [editing, setEditing] = useState<EditableJob>();
  const propose = useMutation(
    api.jobEdits.propose.mutationOptions({ onSuccess: (proposal) => navigate(links.proposal(proposal.id)) }),
  );
  if (!job) return null;
  const [waiting] = job.waiting;
  const paused = job.state === 'paused';
  return (
    <>
      {waiting && (
        <Link href={links.proposal(waiting.id)} title={job.waiting.map(({ summary }) => summary).join('\n')}>
          {plural(job.waiting.length, 'change')} to review
        </Link>
      )}
      {job.state === 'removed' && !waiting && (
        <Link href={`${links.cronJob(id)}?tab=versions`}>Restore…</Link>
      )}
      {(paused || job.state === 'scheduled') && (
        <>
          <Button
            icon={paused ? Play : Pause}
            disabled={propose.isPending}
            onClick={() => propose.mutate({ job: id, edit: { paused: !paused } })}
          >
            {paused ? 'Resume…' : 'Pause…'}
          </Button>
          <Button icon={Pencil} onClick={() => setEditing(job)}>
            Edit…
          </Button>
        </>
      )}
      {editing && <EditJobDialog id={id} job={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
