import { useLocation, useSearch } from 'wouter';
import { useQueryString } from '../shell/location.ts';

/** The chosen tab lives in the link, so that Back and a shared link both land on it. */
export function useTab<Id extends string>(ids: readonly [Id, ...Id[]]): [Id, (id: Id) => void] {
  const [path, navigate] = useLocation();
  const asked = new URLSearchParams(useSearch()).get('tab');
  const choose = (id: Id): void => navigate(id === ids[0] ? path : `${path}?tab=${id}`, { replace: true });
  return [ids.find((id) => id === asked) ?? ids[0], choose];
}

/** The link's query, and a way to change some of it: `undefined` removes a name. */
export function useLinkQuery(): [
  URLSearchParams,
  (change: Record<string, string | number | undefined>) => void,
] {
  const [path, navigate] = useLocation();
  const params = new URLSearchParams(useQueryString());
  const change = (values: Record<string, string | number | undefined>): void => {
    const next = new URLSearchParams(params);
    for (const [name, value] of Object.entries(values))
      if (value === undefined) next.delete(name);
      else next.set(name, String(value));
    navigate(next.size > 0 ? `${path}?${next}` : path, { replace: true });
  };
  return [params, change];
}

/** One more choice that lives in the link, beside the others. */
export function useLinkChoice<Id extends string>(
  name: string,
  ids: readonly Id[],
  first: Id,
): [Id, (id: Id) => void] {
  const [params, change] = useLinkQuery();
  return [
    ids.find((id) => id === params.get(name)) ?? first,
    (id) => change({ [name]: id === first ? undefined : id }),
  ];
}
