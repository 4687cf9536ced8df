import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type MissingJobs, restoredInWords } from '../../shared/job-edit.ts';
import { links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';

function RestoreDialog({ jobs, onClose }: { jobs: number; onClose: () => void }): ReactNode {
  const restore = useMutation(
    api.jobEdits.restore.mutationOptions({
      onSuccess: (restored) => {
        toast(restoredInWords(restored));
        onClose();
      },
      // The dialog shows it.
      onError: () => {},
    }),
  );
  return (
    <Dialog
      title={`Restore ${plural(jobs, 'job')}`}
      onClose={onClose}
      error={restore.error}
      submit={{ label: 'Restore', disabled: restore.isPending, onSubmit: () => restore.mutate(undefined) }}
    >
      <p>
        The jobs go back to their last versions. The damaged file is kept beside the new one, with anything
        that was added to it since.
      </p>
    </Dialog>
  );
}

/** Jobs that cannot run because they are gone, or their file is damaged. They open no incident at once. */
export function MissingJobsNotice({
  missing: { in_damaged_file, losses },
}: {
  missing: MissingJobs;
}): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {in_damaged_file > 0 && (
        <Notice tone="bad" action={<Button onClick={() => setAsking(true)}>Restore…</Button>}>
          <strong>cron/jobs.json is damaged, so Hermes runs no job.</strong> Correct the file, or restore the
          last versions.
        </Notice>
      )}
      {losses.map(({ id, subject }) => (
        <Notice key={id} tone="bad" action={<Link href={links.proposal(id)}>Review</Link>}>
          <strong>{subject} went missing, and will not run.</strong> Restore from the last version, or confirm
          the removal.
        </Notice>
      ))}
      {asking && <RestoreDialog jobs={in_damaged_file} onClose={() => setAsking(false)} />}
    </>
  );
}
