import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Route as RouteIcon } from 'lucide-react';
import { type ReactNode, useCallback, useEffect } from 'react';
import { Link, useSearch } from 'wouter';
import { DecisionFilter, type DecisionRow } from '../../shared/decision.ts';
import { endingText } from '../../shared/explanation.ts';
import { links } from '../../shared/links.ts';
import { api } from '../api.ts';
import { isAt, navigate } from '../shell/location.ts';
import { Button } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loaded, Page } from '../ui/layout.tsx';
import { useListKeys } from '../ui/list-keys.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { DecisionDetail } from './DecisionDetail.tsx';
import { RouteBadge, StateBadge } from './marks.tsx';
import { TryRequest } from './TryRequest.tsx';

const PAGE = 100;

const SHOWN: Record<DecisionFilter['show'], string> = {
  all: 'All requests',
  ran: 'A reflex ran',
  answered: 'Served with no model',
  handed_over: 'Handed to the model',
  compared: 'Compared with the model',
  declined: 'A reflex did not fire',
  hinted: 'Hinted',
};

type Filter = Pick<DecisionFilter, 'show' | 'reflex' | 'search'>;

function useFilter(): Filter {
  const { show, reflex, search } =
    DecisionFilter.safeParse(Object.fromEntries(new URLSearchParams(useSearch()))).data ?? {};
  return { show: show ?? 'all', reflex, search };
}

function Filters({ filter }: { filter: Filter }): ReactNode {
  const change = (changed: Partial<Filter>): void =>
    navigate(links.decisionsWhere({ ...filter, ...changed }), { replace: true });
  return (
    <div className="decision-filters">
      <div className="row">
        <SearchBox
          label="Search requests"
          maxLength={500}
          value={filter.search ?? ''}
          onChange={(text) => change({ search: text || undefined })}
        />
      </div>
      <select
        aria-label="Show"
        value={filter.show}
        onChange={(event) => change({ show: event.target.value as Filter['show'] })}
      >
        {Object.entries(SHOWN).map(([id, label]) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
      {filter.reflex && (
        <div className="row">
          <span className="muted truncate grow">Only {filter.reflex}</span>
          <Button variant="quiet" onClick={() => change({ reflex: undefined })}>
            Clear
          </Button>
        </div>
      )}
    </div>
  );
}

function Row({ row, href }: { row: DecisionRow; href: string }): ReactNode {
  // Every run of a job has the same prompt, so what tells them apart is how they ended.
  const job = row.platform === 'cron' && row.result !== null && row.reflex;
  return (
    <Link href={href} className="list-row" replace>
      <span className="truncate">{job ? endingText(row) : row.request || '(no words)'}</span>
      <span className="row small muted">
        {!job && <RouteBadge route={row.route} />}
        {row.result && <StateBadge state={row.result} />}
        <span className="truncate grow">
          <When at={row.at} />
          {job && ` · ${job}`}
        </span>
      </span>
    </Link>
  );
}

function NoneYet(): ReactNode {
  return (
    <Empty
      icon={RouteIcon}
      title="No decisions yet"
      action={<Link href={links.settings('plugin')}>Check the plugin</Link>}
    >
      Once the plugin is installed, every request that Hermes gets shows here, with the route that it took and
      why.
    </Empty>
  );
}

export default function DecisionsScreen({ id }: { id?: string }): ReactNode {
  const filter = useFilter();
  const query = useInfiniteQuery(
    api.routing.decisions.infiniteOptions({
      input: (before: number | undefined) => ({ ...filter, before, limit: PAGE }),
      initialPageParam: undefined,
      getNextPageParam: (page) => (page.length === PAGE ? page.at(-1)?.seq : undefined),
      placeholderData: keepPreviousData,
    }),
  );
  const { hasNextPage, fetchNextPage } = query;
  const loadMore = useCallback(
    () => void (hasNextPage && fetchNextPage({ cancelRefetch: false })),
    [hasNextPage, fetchNextPage],
  );
  const rows = query.data?.pages.flat() ?? [];
  const selected = id ?? rows[0]?.id;
  const linkTo = (decision: string): string => links.decisionsWhere(filter, decision);
  // The open decision is named in the link, so that a request which arrives cannot take its place.
  const first = id === undefined && !query.isPlaceholderData && selected && linkTo(selected);
  useEffect(() => {
    if (first && isAt(links.decisions)) navigate(first, { replace: true });
  }, [first]);
  useListKeys(
    rows.map((row) => row.id),
    selected,
    (next) => navigate(linkTo(next), { replace: true }),
    'decision',
  );
  const isNarrowed = filter.show !== 'all' || filter.reflex !== undefined || filter.search !== undefined;

  return (
    <Page title="Decisions" actions={<TryRequest />} fill>
      <Loaded query={query}>
        {() =>
          selected === undefined && !isNarrowed && !query.isPlaceholderData ? (
            <NoneYet />
          ) : (
            <div className="split">
              <div>
                <Filters filter={filter} />
                <VirtualList
                  label="Decisions"
                  items={rows}
                  itemKey={(row) => row.id}
                  rowHeight={58}
                  selected={selected}
                  onEnd={loadMore}
                >
                  {(row) => <Row row={row} href={linkTo(row.id)} />}
                </VirtualList>
              </div>
              <div>
                {selected ? (
                  <DecisionDetail key={selected} id={selected} />
                ) : (
                  <Empty title="No decision fits">Clear the search, or show all requests.</Empty>
                )}
              </div>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
