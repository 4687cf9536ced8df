// The thread behind `ReaderThread`: at each message it reads history until it is told to pause.
import { parentPort, workerData } from 'node:worker_threads';
import { readHistory } from '../episodes/read-history.ts';
import { openDesk } from '../store/desk.ts';
import type { ReaderStart } from './indexer-messages.ts';

const { dataDir, home, pause } = workerData as ReaderStart;
const desk = openDesk(dataDir, home);
// Most batches touch the same index pages, which are then copied once and not each time.
desk.store.db.pragma('wal_autocheckpoint = 8000');

parentPort?.on('message', () => {
  const { more } = readHistory(desk, { shouldYield: () => Atomics.load(pause, 0) === 1, progress: () => {} });
  // The other thread reads all the while, so only in this pause can the log be emptied.
  desk.store.db.pragma('history.wal_checkpoint(PASSIVE)');
  parentPort?.postMessage(more);
});
