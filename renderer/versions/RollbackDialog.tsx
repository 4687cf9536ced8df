import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../shared/reason.ts';
import type { Rollback, Subject, Version } from '../../shared/version.ts';
import { plural } from '../../shared/words.ts';
import { api, client } from '../api.ts';
import { Losses } from '../library/Losses.tsx';
import { ReasonDialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/layout.tsx';
import { toast } from '../ui/toast.ts';
import { fileChange } from './SnapshotDiff.tsx';

function announce(what: string, { versions: [first], notes }: Rollback): void {
  const undo = (): Promise<unknown> =>
    client.versions.rollbackBatch({ batch: first?.batch ?? '', reason: 'Undid the rollback' }).then(
      () => toast('The rollback is undone.'),
      (error: unknown) => toast(messageOf(error), { tone: 'bad' }),
    );
  toast([what, ...notes].join(' '), { tone: 'good', undo });
}

function Changes({ label, rows }: { label: string; rows: [name: string, change: string][] }): ReactNode {
  return (
    <ul className="plain-list dialog-list" aria-label={label} tabIndex={0}>
      {rows.map(([name, change]) => (
        <li key={name + change} className="row">
          <span className="mono truncate grow">{name}</span>
          <span className="muted">{change}</span>
        </li>
      ))}
    </ul>
  );
}

export function RollbackDialog(props: { subject: Subject; to: Version; onClose: () => void }): ReactNode {
  // As it was when the dialog opened: a change that arrives meanwhile makes the rollback refuse.
  const [{ subject, to }] = useState(props);
  const diff = useQuery(
    api.versions.diff.queryOptions({ input: { before: subject.snapshot, after: to.snapshot } }),
  );
  const { data: lost = [] } = useQuery(
    api.versions.notRestorable.queryOptions({ input: { subject: subject.id, snapshot: to.snapshot } }),
  );
  const verb = subject.present ? 'Roll back' : 'Restore';
  const confirm = async (reason: string): Promise<void> => {
    const result = await client.versions.rollback({
      subject: subject.id,
      to: to.version,
      expect: subject.version,
      reason,
    });
    announce(`${subject.name} is back at version ${to.version}.`, result);
  };
  return (
    <ReasonDialog
      title={`${verb} ${subject.name} to version ${to.version}`}
      confirm={verb}
      danger={to.snapshot === null}
      onConfirm={confirm}
      onClose={props.onClose}
    >
      <p>
        This becomes version {subject.version + 1}, so it can be undone.
        {to.snapshot === null && ` It removes ${subject.path}.`}
      </p>
      {!!diff.data?.length && (
        <Changes label="Files that change" rows={diff.data.map((file) => [file.path, fileChange(file)])} />
      )}
      <Losses of={{ subject: subject.id, version: to.version }} />
      {lost.length > 0 && <Notice tone="warn">{lost.join(' ')}</Notice>}
    </ReasonDialog>
  );
}

export function BatchDialog({ batch, onClose }: { batch: string; onClose: () => void }): ReactNode {
  const { data = [] } = useQuery(api.versions.batch.queryOptions({ input: { batch } }));
  const confirm = async (reason: string): Promise<void> => {
    const result = await client.versions.rollbackBatch({ batch, reason });
    announce(`Undid ${plural(result.versions.length, 'change')}.`, result);
  };
  return (
    <ReasonDialog
      title={`Undo ${plural(data.length, 'change')}`}
      confirm="Undo all"
      onConfirm={confirm}
      onClose={onClose}
    >
      <p>Each goes back to what it was before. If one cannot, none does.</p>
      <Losses of={{ undo_batch: batch }} />
      <Changes
        label="Changes to undo"
        rows={data.map((version) => [
          version.path,
          version.change === 'created' ? 'is new, and will be removed' : `was ${version.change}`,
        ])}
      />
    </ReasonDialog>
  );
}
