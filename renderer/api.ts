import { createORPCClient } from '@orpc/client';
import type { ContractRouterClient } from '@orpc/contract';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { MutationCache, QueryClient } from '@tanstack/react-query';
import type { contract } from '../shared/contract/index.ts';
import { connect, type Link } from './transport.ts';
import { toast } from './ui/toast.ts';

let link: Promise<Link> | undefined;

/** The engine, called directly: `await client.app.refresh()`. */
export const client: ContractRouterClient<typeof contract> = createORPCClient({
  call: async (...args: Parameters<Link['call']>) => (await (link ??= connect())).call(...args),
});

/** The engine, for hooks: `useQuery(api.app.status.queryOptions())`, `useMutation(api.….mutationOptions())`. */
export const api = createTanstackQueryUtils(client);

/** The next call opens a new line to the engine. */
export function dropConnection(): void {
  link = undefined;
}

export const queryClient = new QueryClient({
  // Answers stay fresh until the engine announces a change, and loopback needs no network.
  defaultOptions: {
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  // A failed change is never silent: it shows as a toast unless its screen handles the error.
  mutationCache: new MutationCache({
    onError: (error, _input, _result, mutation) => {
      if (!mutation.options.onError) toast(error.message, { tone: 'bad' });
    },
  }),
});
