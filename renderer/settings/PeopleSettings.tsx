import { useMutation, useQuery } from '@tanstack/react-query';
import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Sender } from '../../shared/contract/episodes.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { Badge, Switch } from '../ui/controls.tsx';
import { count, When } from '../ui/format.tsx';
import { Empty, Loaded, Section } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';

function nameOf({ shared_chat, markable, name, sender }: Sender): string {
  if (shared_chat) return 'Shared chats';
  if (!markable) return 'This machine';
  return name && sender ? `${name} (${sender})` : (sender ?? 'Sender not recorded');
}

function ThisIsMe({ row }: { row: Sender }): ReactNode {
  const mark = useMutation(api.episodes.markSender.mutationOptions());
  if (!row.markable) return null;
  return (
    <div className="row">
      <Switch
        label={`${nameOf(row)} on ${row.platform} is me`}
        checked={row.person === 'owner'}
        onChange={(owner) => mark.mutate({ platform: row.platform, sender: row.sender, owner })}
      />
    </div>
  );
}

function CountsAs({ person }: Sender): ReactNode {
  if (person === 'owner') return <Badge tone="good">You</Badge>;
  return <Badge>{person ? 'Someone else' : 'Nobody'}</Badge>;
}

const COLUMNS: Column<Sender>[] = [
  { title: 'Platform', width: 100, cell: (row) => row.platform, sortBy: (row) => row.platform },
  { title: 'Sender', cell: nameOf, sortBy: nameOf },
  {
    title: 'Episodes',
    width: 90,
    align: 'right',
    cell: (row) => (
      <Link href={links.episodes({ platform: row.platform, person: row.person ?? 'nobody' })}>
        {count(row.episodes)}
      </Link>
    ),
    sortBy: (row) => row.episodes,
  },
  { title: 'Last', width: 110, cell: (row) => <When at={row.last_at} />, sortBy: (row) => row.last_at },
  { title: 'Counts as', width: 120, cell: (row) => <CountsAs {...row} /> },
  { title: 'This is me', width: 90, cell: (row) => <ThisIsMe row={row} /> },
];

export function PeopleSettings(): ReactNode {
  const senders = useQuery(api.episodes.senders.queryOptions());
  return (
    <Section title="People">
      <p className="muted">
        One person's history never serves another person's request, nor a shared chat. Mark your own chat
        accounts, so that your reflexes answer you there too.
      </p>
      <Loaded query={senders}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty icon={Users} title="Nobody has spoken to the agent yet">
              Send Hermes a message, and the sender appears here.
            </Empty>
          ) : (
            <Table
              label="Senders"
              rows={rows}
              columns={COLUMNS}
              rowKey={(row) => `${row.platform}:${row.shared_chat}:${row.sender}`}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
