import { useLocation, useSearch } from 'wouter';

/** The chosen tab lives in the link, so that Back and a shared link both land on it. */
export function useTab<Id extends string>(ids: readonly [Id, ...Id[]]): [Id, (id: Id) => void] {
  const [path, navigate] = useLocation();
  const asked = new URLSearchParams(useSearch()).get('tab');
  const choose = (id: Id): void => navigate(id === ids[0] ? path : `${path}?tab=${id}`, { replace: true });
  return [ids.find((id) => id === asked) ?? ids[0], choose];
}
