import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { EpisodeRow } from '../../shared/contract/outcomes.ts';
import type { EpisodeLink } from '../../shared/links.ts';
import { navigate } from '../shell/location.ts';
import { When } from '../ui/format.tsx';
import { Empty, Loading, Notice } from '../ui/layout.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { useEpisodePages } from './episode-pages.ts';
import { episodeLink } from './filter-link.ts';
import { OutcomeBadge } from './OutcomeBadge.tsx';
import { Prose } from '../ui/Prose.tsx';

/** Episodes as a table, for another screen to embed. */
export function EpisodeList({ filter }: { filter: EpisodeLink }): ReactNode {
  const { rows, error, loadMore } = useEpisodePages(filter);
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  if (!rows) return <Loading />;
  if (rows.length === 0)
    return <Empty title="No episodes yet">They appear here as Hermes finishes its turns.</Empty>;
  const columns: Column<EpisodeRow>[] = [
    { title: 'When', width: 120, cell: ({ at }) => <When at={at} /> },
    { title: 'Outcome', width: 160, cell: (row) => <OutcomeBadge outcome={row} /> },
    {
      title: 'Request',
      cell: ({ id, request }) => (
        <Link href={episodeLink(id, filter)}>{request.slice(0, 200) || 'No words'}</Link>
      ),
    },
    {
      title: 'Evidence',
      cell: ({ evidence }) => <Prose className="muted" text={evidence[0]?.detail ?? ''} />,
    },
  ];
  return (
    <Table
      label="Episodes"
      rows={rows}
      columns={columns}
      rowKey={({ id }) => id}
      onRow={({ id }) => navigate(episodeLink(id, filter))}
      onEnd={loadMore}
    />
  );
}
