import { create } from 'zustand';
import type { Progress } from '../shared/contract/app.ts';
import { client, dropConnection, queryClient } from './api.ts';

const RECONNECT_MS = 1000;
/** The least time between two rounds of refetching, while changes keep coming. */
const REFETCH_GAP_MS = 100;

/** Catching up on fewer items than this ends before a message about it could be read. */
const LONG_WORK = 100;

interface Engine {
  lost: boolean;
  progress: Progress | null;
  /** From the first long stage to the last: the short stages after it change the figures too. */
  catchingUp: boolean;
}

export const useEngine = create<Engine>(() => ({ lost: false, progress: null, catchingUp: false }));

function showProgress(progress: Progress | null): void {
  useEngine.setState(({ catchingUp }) => ({
    progress,
    catchingUp: progress !== null && progress.total > (catchingUp ? 0 : LONG_WORK),
  }));
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

const refetch = { wanted: false, running: false };

async function refetchAll(): Promise<void> {
  refetch.wanted = true;
  if (refetch.running) return;
  refetch.running = true;
  while (refetch.wanted) {
    // A first load that is under way cannot be restarted, and may have missed the change: go round again after it.
    refetch.wanted = queryClient.isFetching() > 0;
    await queryClient.invalidateQueries(undefined, { cancelRefetch: false });
    await pause(REFETCH_GAP_MS);
  }
  refetch.running = false;
}

/** Keeps every screen current for as long as the page lives, and reconnects when the engine goes away. */
export async function followEngine(): Promise<never> {
  for (;;) {
    try {
      for await (const event of await client.app.events()) {
        useEngine.setState({ lost: false });
        if (event.type === 'progress') showProgress(event.progress);
        else void refetchAll();
      }
    } catch {
      // However the stream ends, the engine is gone; the banner says so.
    }
    useEngine.setState({ lost: true, progress: null, catchingUp: false });
    await pause(RECONNECT_MS);
    dropConnection();
  }
}
