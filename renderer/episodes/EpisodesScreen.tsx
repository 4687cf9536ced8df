import { useQuery } from '@tanstack/react-query';
import { CircleAlert, ListTree } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import type { EpisodeRow } from '../../shared/contract/outcomes.ts';
import { type EpisodeLink, links } from '../../shared/links.ts';
import { plural } from '../../shared/words.ts';
import { api } from '../api.ts';
import { StartButton } from '../evaluation/StartButton.tsx';
import { isAt, navigate, useQueryString } from '../shell/location.ts';
import { Segmented } from '../ui/controls.tsx';
import { When } from '../ui/format.tsx';
import { Empty, Loading, Notice, Page } from '../ui/layout.tsx';
import { useListKeys } from '../ui/list-keys.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { ConversationScreen } from './ConversationScreen.tsx';
import { EpisodePane } from './EpisodePane.tsx';
import { useEpisodePages } from './episode-pages.ts';
import { EpisodeFilters } from './EpisodeFilters.tsx';
import { episodeLink, filterIn } from './filter-link.ts';
import { useJobName } from './job-name.ts';
import { Marked } from './Marked.tsx';
import { OutcomeBadge } from './OutcomeBadge.tsx';

const [, QUESTIONS] = links.questions.split('?');

interface BrowserProps {
  rows: (EpisodeRow & { why?: string })[];
  id: string | undefined;
  linkTo: (id: string | undefined) => string;
  onEnd?: () => void;
  /** A verdict moves on to the next row. */
  advance?: boolean;
  search?: string;
  empty: ReactNode;
}

/** Asked for row by row, since only those in view need one and each means reading the whole episode. */
function Match({ id, search }: { id: string; search: string }): ReactNode {
  const { data } = useQuery(api.episodes.matches.queryOptions({ input: { ids: [id], search } }));
  return (
    <span className="truncate small muted">
      <Marked text={data?.[id] ?? '\u00a0'} />
    </span>
  );
}

function Row({ row, link, search }: { row: EpisodeRow; link: string; search?: string }): ReactNode {
  const job = useJobName(row.cron_job);
  return (
    <Link href={link} replace className="list-row">
      <span className="truncate">
        {job && `${job}: `}
        <Marked text={row.request.slice(0, 200) || 'No words'} />
      </span>
      {search && <Match id={row.id} search={search} />}
      <span className="row small">
        <OutcomeBadge outcome={row} />
        <span className="muted truncate grow">{row.skills.join(', ') || row.platform}</span>
        <span className="muted episode-when">
          <When at={row.at} />
        </span>
      </span>
    </Link>
  );
}

function Browser({ rows, id, linkTo, onEnd, advance, search, empty }: BrowserProps): ReactNode {
  const ids = rows.map((row) => row.id);
  const select = (chosen: string): void => navigate(linkTo(chosen), { replace: true });
  const first = ids[0] && linkTo(ids[0]);
  // The open episode is named in the link, so that a turn which arrives cannot slip under a verdict key.
  useEffect(() => {
    if (id === undefined && first && isAt(links.episodes())) navigate(first, { replace: true });
  }, [id, first]);
  const beside = useListKeys(ids, id, select, 'episode');
  if (id === undefined) return rows.length === 0 ? empty : <Loading />;
  const following = beside(1);
  return (
    <div className="split">
      <div>
        {rows.length === 0 ? (
          empty
        ) : (
          <VirtualList
            label="Episodes"
            items={rows}
            itemKey={(row) => row.id}
            key={search ? 'found' : 'listed'}
            rowHeight={search ? 74 : 56}
            selected={id}
            onEnd={onEnd}
          >
            {(row) => <Row row={row} link={linkTo(row.id)} search={search} />}
          </VirtualList>
        )}
      </div>
      <div>
        <EpisodePane
          key={id}
          id={id}
          why={rows.find((row) => row.id === id)?.why}
          linkTo={linkTo}
          onGone={() => navigate(linkTo(following ?? beside(-1)), { replace: true })}
          onVerdict={advance && following ? () => select(following) : undefined}
        />
      </div>
    </div>
  );
}

function SearchBacklog(): ReactNode {
  const backlog = useQuery(api.episodes.summary.queryOptions()).data?.search_backlog ?? 0;
  return (
    backlog > 400 && (
      <Notice tone="warn">
        Search is still being built: it does not yet cover {plural(backlog, 'episode')}.
      </Notice>
    )
  );
}

function ListScreen({ id, filter }: { id?: string; filter: EpisodeLink }): ReactNode {
  const asking = useQueryString() === QUESTIONS;
  const { rows, total, error, loadMore } = useEpisodePages(filter);
  const questions = useQuery(api.outcomes.questions.queryOptions()).data;
  const filtered = Object.keys(filter).length > 0;
  const linkTo = (chosen: string | undefined): string =>
    episodeLink(chosen, filter) + (asking ? `?${QUESTIONS}` : '');
  const views = (
    <Segmented
      label="Show"
      value={asking ? 'questions' : 'all'}
      options={[
        { id: 'all', label: 'All' },
        { id: 'questions', label: 'Worth a verdict', count: questions?.length },
      ]}
      onChange={(view) => navigate(view === 'questions' ? links.questions : links.episodes())}
    />
  );
  const nothing = (
    <Empty
      icon={ListTree}
      title={asking ? 'Nothing needs your verdict' : filtered ? 'No episode matches' : 'No episodes yet'}
    >
      {asking
        ? 'Episodes appear here when one verdict would change a record.'
        : filtered
          ? 'Try fewer words, or clear the filters. Words in quotes must match exactly.'
          : 'Each request that Hermes works on appears here, with its outcome.'}
    </Empty>
  );
  return (
    <Page
      title="Episodes"
      detail={rows && !asking && <span className="muted number">{total.toLocaleString('en')}</span>}
      actions={
        <>
          <StartButton task={{ kind: 'opinion', skill: filter.skill }} label="Second opinions" />
          {views}
        </>
      }
      fill
    >
      {!asking && (
        <EpisodeFilters
          filter={filter}
          onChange={(next) => navigate(episodeLink(undefined, next), { replace: true })}
        />
      )}
      {filter.search && <SearchBacklog />}
      {error ? (
        <Empty icon={CircleAlert} title="These episodes could not be listed">
          {error.message}
        </Empty>
      ) : asking ? (
        <Browser rows={questions ?? []} id={id} linkTo={linkTo} advance empty={nothing} />
      ) : rows ? (
        <Browser
          rows={rows}
          id={id}
          linkTo={linkTo}
          onEnd={loadMore}
          search={filter.search}
          empty={nothing}
        />
      ) : (
        <Loading />
      )}
    </Page>
  );
}

export default function EpisodesScreen({ id }: { id?: string }): ReactNode {
  const query = useQueryString();
  const filter = filterIn(query);
  return id !== undefined && new URLSearchParams(query).get('view') === 'conversation' ? (
    <ConversationScreen key={id} id={id} filter={filter} />
  ) : (
    <ListScreen id={id} filter={filter} />
  );
}
