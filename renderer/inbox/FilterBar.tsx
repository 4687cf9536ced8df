import type { ReactNode } from 'react';
import type { Proposal } from '../../shared/proposal.ts';
import { Segmented } from '../ui/controls.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { type InboxFilters, filtered, KINDS, useFilters, VIEWS } from './filters.ts';

const VIEW_IDS = Object.keys(VIEWS) as InboxFilters['view'][];

function after<T>(values: readonly T[], value: T): T {
  return values[(values.indexOf(value) + 1) % values.length] as T;
}

export function FilterBar({
  proposals,
  onChange,
}: {
  proposals: Proposal[];
  onChange: (change: Partial<InboxFilters>) => void;
}): ReactNode {
  const filters = useFilters();
  const countWith = (change: Partial<InboxFilters>): number =>
    filtered(proposals, { ...filters, ...change }).length;
  useShortcut('f', 'Next kind', () =>
    onChange({
      kind: after(
        KINDS.map(({ id }) => id),
        filters.kind,
      ),
    }),
  );
  useShortcut('shift+f', 'Next state', () => onChange({ view: after(VIEW_IDS, filters.view) }));
  return (
    <>
      <Segmented
        label="Kind"
        value={filters.kind}
        options={KINDS.map((kind) => ({ ...kind, count: countWith({ kind: kind.id }) }))}
        onChange={(kind) => onChange({ kind })}
      />
      <select
        aria-label="State"
        value={filters.view}
        onChange={(event) => onChange({ view: event.target.value as InboxFilters['view'] })}
      >
        {VIEW_IDS.map((view) => (
          <option key={view} value={view}>
            {VIEWS[view].label} ({countWith({ view })})
          </option>
        ))}
      </select>
      <SearchBox
        className="inbox-search"
        label="Filter proposals"
        placeholder="Filter"
        value={filters.search}
        onChange={(search) => onChange({ search })}
      />
    </>
  );
}
