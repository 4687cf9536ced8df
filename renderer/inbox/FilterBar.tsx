import { type ReactNode, useRef } from 'react';
import type { Proposal } from '../../shared/proposal.ts';
import { Segmented } from '../ui/controls.tsx';
import { useShortcut } from '../ui/shortcuts.ts';
import { type Filters, filtered, useFilters, VIEWS } from './filters.ts';

const KINDS = [
  { id: 'all', label: 'All' },
  { id: 'skill', label: 'Skills' },
  { id: 'reflex', label: 'Reflexes' },
  { id: 'memory', label: 'Memory' },
] as const;

const VIEW_IDS = Object.keys(VIEWS) as Filters['view'][];

function after<T>(values: readonly T[], value: T): T {
  return values[(values.indexOf(value) + 1) % values.length] as T;
}

export function FilterBar({
  proposals,
  onChange,
}: {
  proposals: Proposal[];
  onChange: (change: Partial<Filters>) => void;
}): ReactNode {
  const filters = useFilters();
  const search = useRef<HTMLInputElement>(null);
  const countWith = (change: Partial<Filters>): number =>
    filtered(proposals, { ...filters, ...change }).length;
  useShortcut('slash', 'Filter the list', () => search.current?.focus());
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
        onChange={(event) => onChange({ view: event.target.value as Filters['view'] })}
      >
        {VIEW_IDS.map((view) => (
          <option key={view} value={view}>
            {VIEWS[view].label} ({countWith({ view })})
          </option>
        ))}
      </select>
      <input
        ref={search}
        className="inbox-search"
        type="search"
        aria-label="Filter proposals"
        placeholder="Filter"
        value={filters.search}
        onChange={(event) => onChange({ search: event.target.value })}
        onKeyDown={(event) => ['Enter', 'Escape'].includes(event.key) && event.currentTarget.blur()}
      />
    </>
  );
}
