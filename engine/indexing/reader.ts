// The thread behind `ReaderThread`: at each message it reads history until it is told to pause.
import { parentPort, workerData } from 'node:worker_threads';
import { readHistory } from '../episodes/read-history.ts';
import { openDesk } from '../store/desk.ts';
import type { Pass } from '../store/pass.ts';
import type { ReaderStart } from './indexer-messages.ts';
import { studying } from './studying.ts';

const { dataDir, home, pause, watched, studies } = workerData as ReaderStart;
const desk = openDesk(dataDir, home);
// The other thread copies the log into the database, and waits for the disk in this one's stead.
desk.store.setCheckpoints('manual');

if (!watched) desk.store.setCache('history', 16_000);

/** How often it stops to look for new turns. */
const SLICE_MS = 700;

const isPaused = (): boolean => Atomics.load(pause, 0) === 1;

function slice(): Pass {
  const until = performance.now() + SLICE_MS;
  return { shouldYield: () => isPaused() || performance.now() > until, progress: () => {} };
}

const onlooker = studying((notes) => studies.postMessage(notes));

parentPort?.on('message', () => {
  let more: boolean | undefined;
  do ({ more } = readHistory(desk, slice(), onlooker));
  while (more && !isPaused());
  // The log starts again only if all of it has been copied, which takes a pause in the writing.
  desk.store.checkpoint('history');
  parentPort?.postMessage(more);
});
