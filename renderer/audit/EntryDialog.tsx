import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { AuditEntry } from '../../shared/audit.ts';
import { links } from '../../shared/links.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { dateTime } from '../ui/format.tsx';
import { SnapshotDiff } from '../versions/SnapshotDiff.tsx';

const text = (value: unknown): string | null => (typeof value === 'string' ? value : null);

function Value({ name, value }: { name: string; value: unknown }): ReactNode {
  const shown = text(value) ?? JSON.stringify(value);
  if (name === 'proposal') return <Link href={links.proposal(shown)}>{shown}</Link>;
  if (name === 'subject_id') return <Link href={links.history(shown)}>Open its versions</Link>;
  if (typeof value === 'object') return <pre>{JSON.stringify(value, null, 2)}</pre>;
  return <span className="mono small">{shown}</span>;
}

export function EntryDialog({ entry, onClose }: { entry: AuditEntry; onClose: () => void }): ReactNode {
  const { detail } = entry;
  const facts = Object.entries({ ...detail, 'entry hash': entry.hash }).filter(([, value]) => value !== null);
  return (
    <Dialog
      wide
      title={`Entry ${entry.seq}: ${entry.action.replaceAll('_', ' ')} ${entry.subject}`}
      onClose={onClose}
    >
      <p>
        <span className="muted">
          {dateTime(entry.at)} · {entry.actor}
        </span>{' '}
        {entry.reason && `· ${entry.reason}`}
      </p>
      {'subject_id' in detail && detail.before !== detail.after && (
        <div className="audit-diff">
          <SnapshotDiff before={text(detail.before)} after={text(detail.after)} />
        </div>
      )}
      <dl className="facts">
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name === 'subject_id' ? 'history' : name.replaceAll('_', ' ')}</dt>
            <dd>
              <Value name={name} value={value} />
            </dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
