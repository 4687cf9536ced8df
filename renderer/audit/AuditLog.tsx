import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AuditEntry, AuditFilter } from '../../shared/audit.ts';
import { api } from '../api.ts';
import { Badge, type Tone } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loaded } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import './audit.css';
import { EntryDialog } from './EntryDialog.tsx';

const PAGE = 300;
const TONES: Record<string, Tone> = {
  approve: 'good',
  reject: 'bad',
  rollback: 'accent',
  observe: 'warn',
  recover: 'warn',
};

function columns(open: (entry: AuditEntry) => void): Column<AuditEntry>[] {
  return [
    {
      title: 'Entry',
      width: 68,
      cell: (entry) => (
        <button
          type="button"
          className="link-button audit-entry"
          aria-label={`Open entry ${entry.seq}`}
          onClick={() => open(entry)}
        >
          {entry.seq}
        </button>
      ),
    },
    { title: 'When', width: 90, cell: (entry) => <When at={entry.at} /> },
    {
      title: 'Who',
      width: '12%',
      cell: ({ actor }) => <span title={actor}>{actor.replace(/^agent:/, '')}</span>,
    },
    {
      title: 'Action',
      width: 116,
      cell: ({ action }) => <Badge tone={TONES[action]}>{action.replaceAll('_', ' ')}</Badge>,
    },
    { title: 'Subject', width: '22%', cell: (entry) => <span title={entry.subject}>{entry.subject}</span> },
    { title: 'Reason', cell: (entry) => <span title={entry.reason}>{entry.reason}</span> },
  ];
}

/** The audit log, newest first; for one skill with `subject`. */
export function AuditLog({ fill, ...filter }: AuditFilter & { fill?: boolean }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const [opened, setOpened] = useState<AuditEntry>();
  const log = useQuery(
    api.versions.audit.queryOptions({ input: { ...filter, limit }, placeholderData: keepPreviousData }),
  );
  const empty =
    filter.search || filter.action ? (
      <Empty title="No entry fits">Clear the search, or choose another action.</Empty>
    ) : (
      <Empty icon={ScrollText} title="Nothing is recorded yet">
        Every change to a skill, and every proposal, approval, rollback and switch, will appear here.
      </Empty>
    );
  return (
    <>
      <Loaded query={log}>
        {(entries) =>
          entries.length === 0 ? (
            empty
          ) : (
            <Table
              label="Audit log"
              noun={fill ? 'entry' : undefined}
              rows={entries}
              columns={columns(setOpened)}
              rowKey={(entry) => String(entry.seq)}
              onRow={setOpened}
              onEnd={() => entries.length === limit && setLimit(limit * 2)}
              fill={fill}
            />
          )
        }
      </Loaded>
      {opened && <EntryDialog entry={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
