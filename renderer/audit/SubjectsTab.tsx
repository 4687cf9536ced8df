import { History as HistoryIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Subject, Version } from '../../shared/version.ts';
import { contains } from '../../shared/search.ts';
import { EditButton } from '../inbox/EditButton.tsx';
import { navigate } from '../shell/location.ts';
import { When } from '../ui/format.tsx';
import { Empty } from '../ui/layout.tsx';
import { useListKeys } from '../ui/list-keys.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { VersionHistory } from '../versions/VersionHistory.tsx';

type Row = Subject & Pick<Version, 'at' | 'change'>;

interface Props {
  /** Those that belong to this tab. */
  subjects: Row[];
  selected: Row | undefined;
  linkTo: (id: string) => string;
  empty: { title: string; text: string };
}

/** Subjects beside the history of the one chosen. */
export function SubjectsTab({ subjects, selected, linkTo, empty }: Props): ReactNode {
  const [search, setSearch] = useState('');
  const rows = subjects.filter(({ name, path }) => contains(`${name} ${path}`, search));
  // One that changes or arrives must not take the place of the one that is open.
  const [firstId, setFirstId] = useState<string>();
  const shown = selected ?? rows.find(({ id }) => id === firstId) ?? rows[0];
  if (!selected && shown?.id !== firstId) setFirstId(shown?.id);
  useListKeys(
    rows.map(({ id }) => id),
    shown?.id,
    (id) => navigate(linkTo(id), { replace: true }),
    'item',
  );
  if (subjects.length === 0 && !selected)
    return (
      <Empty icon={HistoryIcon} title={empty.title}>
        {empty.text}
      </Empty>
    );
  return (
    <div className="split audit-subjects">
      <div>
        <div className="toolbar">
          <SearchBox label="Filter by name" value={search} onChange={setSearch} />
        </div>
        <VirtualList
          label="Subjects"
          items={rows}
          itemKey={({ id }) => id}
          rowHeight={52}
          selected={shown?.id}
        >
          {(row) => (
            <Link href={linkTo(row.id)} className="list-row" title={row.path}>
              <strong className="truncate">{row.name}</strong>
              <span className="muted small truncate">
                {row.kind === 'skill' || row.kind === 'memory' ? '' : `${row.kind} · `}
                {row.change === 'created' ? 'first seen' : row.change} <When at={row.at} />
              </span>
            </Link>
          )}
        </VirtualList>
      </div>
      <div>
        {shown ? (
          <>
            <div className="toolbar">
              <span className="mono truncate grow">{shown.path}</span>
              {shown.kind === 'memory' && shown.present && <EditButton subject={shown.name} />}
            </div>
            <VersionHistory subject={shown.id} fill />
          </>
        ) : (
          <Empty title="Nothing has that name">Clear the filter to see them all.</Empty>
        )}
      </div>
    </div>
  );
}
