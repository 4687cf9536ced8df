import { type ReactNode, useMemo } from 'react';
import { patternOf, splitAtMatches, searchTerms } from '../../shared/search.ts';
import { useQueryString } from '../shell/location.ts';

/** Finds what the link searches for; null with no search. */
export function useSearchPattern(): RegExp | null {
  const search = new URLSearchParams(useQueryString()).get('search');
  return useMemo(() => (search ? patternOf(searchTerms(search)) : null), [search]);
}

/** Text, with the matches of the search marked. */
export function Marked({ text }: { text: string }): ReactNode {
  const pattern = useSearchPattern();
  const pieces = useMemo(() => (pattern ? splitAtMatches(text, pattern) : [text]), [text, pattern]);
  return pieces.map((piece, n) => (n % 2 ? <mark key={n}>{piece}</mark> : piece));
}
