import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { BackupRow } from '../../shared/contract/app.ts';
import { api } from '../api.ts';
import { Button } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { dateTime, megabytes } from '../ui/format.tsx';
import { Loaded, Section } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { toast } from '../ui/toast.ts';

const PARTS = {
  desk: {
    holds: 'Versions, approvals, verdicts and settings',
    afterwards: 'What you decided since then is undone, and routing and every reflex are switched off.',
  },
  history: {
    holds: 'Episodes',
    afterwards: 'Later episodes are read again, except those that Hermes has pruned meanwhile.',
  },
};

function RestoreDialog({ backup, onClose }: { backup: BackupRow; onClose: () => void }): ReactNode {
  const onSuccess = (): void => {
    toast(`Restored the backup of ${dateTime(backup.at)}`);
    onClose();
  };
  const restore = useMutation(api.app.restore.mutationOptions({ onSuccess, onError: () => {} }));
  const { holds, afterwards } = PARTS[backup.part];
  return (
    <Dialog
      title="Go back to a backup"
      onClose={onClose}
      error={restore.error}
      submit={{
        label: 'Restore',
        danger: true,
        disabled: restore.isPending,
        onSubmit: () => restore.mutate({ name: backup.name }),
      }}
    >
      <p>
        {holds} go back to {dateTime(backup.at)}. {afterwards}
      </p>
      <p className="muted">The present file is set aside, not deleted. Your Hermes home is not touched.</p>
    </Dialog>
  );
}

export function BackupsSection(): ReactNode {
  // A backup changes no database, so the engine announces none.
  const query = useQuery(api.app.backups.queryOptions({ staleTime: 0, refetchInterval: 30_000 }));
  const now = useMutation(
    api.app.backUp.mutationOptions({ onSuccess: () => query.refetch().then(() => toast('Backed up')) }),
  );
  const [chosen, setChosen] = useState<BackupRow>();
  const columns: Column<BackupRow>[] = [
    { title: 'Made', width: 180, cell: ({ at }) => dateTime(at) },
    { title: 'Holds', cell: ({ part }) => PARTS[part].holds },
    { title: 'Size', width: 84, align: 'right', cell: ({ bytes }) => megabytes(bytes) },
    {
      title: 'Go back',
      width: 90,
      align: 'right',
      cell: (backup) => (
        <button type="button" className="link-button" onClick={() => setChosen(backup)}>
          Restore…
        </button>
      ),
    },
  ];
  const action = (
    <Button disabled={now.isPending} onClick={() => now.mutate(undefined)}>
      Back up now
    </Button>
  );
  return (
    <Section title="Backups" actions={action}>
      <Loaded query={query}>
        {({ folder, backups }) => (
          <>
            <p className="muted">
              While it runs, the desk backs up your decisions hourly and its episodes daily, if they have
              changed. Your Hermes home is no part of that. The copies are on the same disk, in{' '}
              <code>{folder}</code>.
            </p>
            {backups.length === 0 ? (
              <p>There is no backup yet.</p>
            ) : (
              <Table label="Backups" rows={backups} columns={columns} rowKey={({ name }) => name} />
            )}
          </>
        )}
      </Loaded>
      {chosen && <RestoreDialog backup={chosen} onClose={() => setChosen(undefined)} />}
    </Section>
  );
}
