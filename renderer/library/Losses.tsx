import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type client } from '../api.ts';
import { Notice } from '../ui/layout.tsx';

/** Warns of the skills that a change would take from jobs and bundles. */
export function Losses({ of }: { of: Parameters<typeof client.library.losses>[0] }): ReactNode {
  const { data = [] } = useQuery(api.library.losses.queryOptions({ input: of }));
  return data.length > 0 && <Notice tone="warn">{data.join(' ')}</Notice>;
}
