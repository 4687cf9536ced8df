import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useDeferredValue, useState } from 'react';
import type { Outline } from '../../shared/contract/reflexes.ts';
import { api } from '../api.ts';

interface Outlining {
  /** The latest text without errors: half-typed YAML is broken most of the time, and a panel must not empty itself at each key. */
  valid: { yaml: string; outline: Outline } | undefined;
  isBroken: boolean;
  error: Error | null;
}

export function useOutline(source: { id: string; yaml: string }): Outlining {
  const yaml = useDeferredValue(source.yaml);
  const { data, error, isPlaceholderData } = useQuery(
    api.reflexes.outline.queryOptions({
      input: { id: source.id, yaml },
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const [valid, setValid] = useState<Outlining['valid']>();
  if (data && !isPlaceholderData && (data !== valid?.outline || yaml !== valid.yaml))
    setValid({ yaml, outline: data });
  return { valid, isBroken: data === null, error };
}
