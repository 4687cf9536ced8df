// The indexing thread: it watches one home and keeps its index current, off the thread that answers the UI.
import { setImmediate } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/app.ts';
import { messageOf } from '../../shared/reason.ts';
import { openDesk } from '../store/desk.ts';
import type { FromIndexer, IndexerStart, ToIndexer } from './indexer-messages.ts';
import { indexHome, indexInBackground } from './indexing.ts';
import { watchHome } from './watch.ts';

/** A pass shorter than this shows no progress, and a longer one reports this often. */
const PROGRESS_MS = 250;

const { dataDir, home } = workerData as IndexerStart;
const desk = openDesk(dataDir, home);
const state = { stale: false, running: false, asked: 0, reportedAt: 0 };

function post(message: FromIndexer): void {
  parentPort?.postMessage(message);
}

function onProgress(progress: Progress): void {
  if (performance.now() - state.reportedAt < PROGRESS_MS) return;
  state.reportedAt = performance.now();
  post({ type: 'progress', progress });
}

async function pass(): Promise<void> {
  const upTo = state.asked;
  state.stale = false;
  const error = await indexHome(desk, onProgress).then(() => null, messageOf);
  post({ type: 'refreshed', upTo, error });
}

async function work(): Promise<void> {
  state.stale = true;
  if (state.running) return;
  state.running = true;
  state.reportedAt = performance.now();
  let more = true;
  while (more || state.stale) {
    if (state.stale) await pass();
    await setImmediate();
    // What stops background work, such as a full disk, stops the next pass too, which reports it.
    more = await indexInBackground(desk, onProgress).catch(() => false);
  }
  state.running = false;
  post({ type: 'progress', progress: null });
}

parentPort?.on('message', ({ refresh }: ToIndexer) => {
  state.asked = refresh;
  void work();
});
watchHome(desk, () => void work());
void work();
