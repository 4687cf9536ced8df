import { useQuery } from '@tanstack/react-query';
import { ChevronDown, ChevronUp, Inbox, PanelLeft, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useState } from 'react';
import { Link, useSearch } from 'wouter';
import { links } from '../../shared/links.ts';
import type { Proposal } from '../../shared/proposal.ts';
import { api } from '../api.ts';
import { ImportButton } from '../evaluation/ImportButton.tsx';
import { isAt, navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { Empty, Loaded, Page } from '../ui/layout.tsx';
import { useListKeys } from '../ui/list-keys.ts';
import { useShortcut } from '../ui/shortcuts.ts';
import { BulkPane } from './BulkPane.tsx';
import { FilterBar } from './FilterBar.tsx';
import { type InboxFilters, filtered, kindIn, NO_FILTERS, type Candidates, useFilters } from './filters.ts';
import './inbox.css';
import { NotOfferedButton } from './NotOfferedButton.tsx';
import { ProposalList } from './ProposalList.tsx';
import { ProposalPane } from './ProposalPane.tsx';
import { usePreferences } from './preferences.ts';

const DECIDED_SHOWN = 500;

const open = (id: string | undefined): void =>
  navigate(id ? links.proposal(id) : links.inbox, { replace: true });

function NothingListed({ filters }: { filters: InboxFilters }): ReactNode {
  if (filters.view === 'waiting' && filters.kind === 'all' && filters.search === '') {
    return (
      <Empty
        icon={Inbox}
        title="Nothing waits for you"
        action={
          <div className="row">
            <Link className="button" href={links.settings('guard')}>
              Guard settings
            </Link>
            <NotOfferedButton />
            <ImportButton />
          </div>
        }
      >
        Staged writes, changes that went live without review and new reflexes arrive here. With the guard on,
        Hermes asks before it changes a skill.
      </Empty>
    );
  }
  const clear = (
    <div className="row">
      <Button onClick={() => useFilters.setState(NO_FILTERS)}>Show all that waits</Button>
      {filters.kind === 'reflex' && <NotOfferedButton />}
    </div>
  );
  return <Empty icon={SearchX} title="No proposal fits these filters" action={clear} />;
}

function Proposals({
  listed,
  candidates,
  id,
}: {
  listed: Proposal[];
  candidates: Candidates;
  id: string | undefined;
}): ReactNode {
  const filters = useFilters();
  const listHidden = usePreferences((preferences) => preferences.listHidden);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const chosen = listed.filter((one) => ticked.has(one.id));
  const ids = listed.map((one) => one.id);
  const at = ids.indexOf(id ?? '');
  const choose = (one: string): void =>
    setTicked((was) => new Set(was.has(one) ? [...was].filter((other) => other !== one) : [...was, one]));
  const toggleList = (): unknown => usePreferences.setState({ listHidden: !listHidden });
  // The operator may have moved on, to another proposal or screen, while the decision was being written.
  const openNext = (): unknown => id && isAt(links.proposal(id)) && open(ids[at + 1] ?? ids[at - 1]);

  useListKeys(ids, id, open, 'proposal');
  useShortcut('x', 'Select this proposal', () => id && choose(id), { role: 'moves' });
  useShortcut(
    'shift+x',
    'Select all that are listed',
    () => setTicked(new Set(chosen.length < ids.length ? ids : [])),
    { role: 'moves' },
  );
  useShortcut('escape', 'Clear the selection', () => setTicked(new Set()), { enabled: chosen.length > 0 });
  useShortcut('l', 'Show or hide the list', toggleList);

  if (listed.length === 0 && !id) return <NothingListed filters={filters} />;
  const stepper = (
    <span className="row inbox-stepper">
      <Button
        variant="quiet"
        icon={ChevronUp}
        data-repeats
        aria-label="Previous proposal (K)"
        disabled={at <= 0}
        onClick={() => open(ids[at - 1])}
      />
      <Button
        variant="quiet"
        icon={ChevronDown}
        data-repeats
        aria-label="Next proposal (J)"
        disabled={at === ids.length - 1}
        onClick={() => open(ids[at + 1])}
      />
      <Button variant="quiet" icon={PanelLeft} aria-label="Show or hide the list (L)" onClick={toggleList} />
    </span>
  );
  const showList = chosen.length > 0 || (!listHidden && listed.length > 0);
  return (
    <div className="inbox">
      {showList && (
        <div className="inbox-list">
          <ProposalList
            proposals={listed}
            candidates={candidates}
            current={id}
            chosen={new Set(chosen.map((one) => one.id))}
            onChoose={choose}
          />
          <div className="inbox-list-foot">
            <NotOfferedButton />
            <ImportButton />
          </div>
        </div>
      )}
      {chosen.length > 0 ? (
        <BulkPane
          chosen={chosen}
          onChoose={(kept) => setTicked(new Set(kept))}
          onEmptied={() => open(undefined)}
        />
      ) : (
        id && <ProposalPane key={id} id={id} stepper={stepper} onDecided={openNext} />
      )}
    </div>
  );
}

export default function InboxScreen({ id }: { id?: string }): ReactNode {
  const query = useQuery(api.inbox.list.queryOptions({ input: { decided: DECIDED_SHOWN } }));
  const filters = useFilters();
  const mined = useQuery(api.candidates.list.queryOptions()).data;
  const candidates = useMemo(() => new Map(mined?.map((one) => [one.id, one])), [mined]);
  const listed = useMemo(
    () => filtered(query.data ?? [], filters, candidates),
    [query.data, filters, candidates],
  );
  const asked = kindIn(useSearch());
  useLayoutEffect(() => {
    if (!asked) return;
    useFilters.setState({ ...NO_FILTERS, kind: asked });
    open(undefined);
  }, [asked]);
  // A list that is being fetched again may still hold the proposal that was just decided.
  const first = query.isFetching || asked ? undefined : listed[0]?.id;
  useEffect(() => {
    if (!id && first && isAt(links.inbox)) open(first);
  }, [id, first]);
  const changeFilters = (change: Partial<InboxFilters>): void => {
    useFilters.setState(change);
    const next = filtered(query.data ?? [], { ...filters, ...change }, candidates);
    if (!next.some((one) => one.id === id)) open(next[0]?.id);
  };
  return (
    <Page title="Inbox" fill actions={<FilterBar proposals={query.data ?? []} onChange={changeFilters} />}>
      <Loaded query={query}>{() => <Proposals listed={listed} candidates={candidates} id={id} />}</Loaded>
    </Page>
  );
}
