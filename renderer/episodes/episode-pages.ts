import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { EpisodeFilter, EpisodePage, EpisodeRow } from '../../shared/contract/outcomes.ts';
import type { EpisodeLink } from '../../shared/links.ts';
import { api } from '../api.ts';

interface Pages {
  /** Undefined until the first page has come. */
  rows: EpisodeRow[] | undefined;
  total: number;
  error: Error | null;
  loadMore: () => void;
}

/** The episodes that a link names, a page at a time. The engine refuses a filter that makes no sense. */
export function useEpisodePages(filter: EpisodeLink): Pages {
  const query = useInfiniteQuery(
    api.outcomes.list.infiniteOptions({
      input: (after: EpisodePage['next']) => ({ filter: filter as EpisodeFilter, after }),
      initialPageParam: null,
      getNextPageParam: (page) => page.next,
    }),
  );
  const rows = useMemo(() => query.data?.pages.flatMap((page) => page.episodes), [query.data]);
  // Read while rendering, since only the fields read then cause a render when they change.
  const canLoad = query.hasNextPage && !query.isFetching && !query.error;
  return {
    rows,
    total: query.data?.pages[0]?.total ?? 0,
    error: query.error,
    loadMore: () => void (canLoad && query.fetchNextPage()),
  };
}
