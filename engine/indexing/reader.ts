// The thread behind `ReaderThread`: at each message it reads history for that many milliseconds, and says whether more waits.
import { parentPort, workerData } from 'node:worker_threads';
import { readHistory } from '../episodes/read-history.ts';
import { openDesk } from '../store/desk.ts';
import type { IndexerStart } from './indexer-messages.ts';

const { dataDir, home } = workerData as IndexerStart;
const desk = openDesk(dataDir, home);

parentPort?.on('message', (sliceMs: number) => {
  const until = performance.now() + sliceMs;
  const { more } = readHistory(desk, { shouldYield: () => performance.now() > until, progress: () => {} });
  // The log starts again only if all of it has been copied, which takes a pause in the writing.
  desk.store.checkpoint('history');
  parentPort?.postMessage(more);
});
