// The indexing thread: it watches one home and keeps its index current, off the thread that answers the UI.
import { setImmediate } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/app.ts';
import { messageOf } from '../../shared/reason.ts';
import { historyStamp } from '../hermes/homes.ts';
import { openDesk } from '../store/desk.ts';
import type { FromIndexer, IndexerStart, ToIndexer } from './indexer-messages.ts';
import { indexHome, indexInBackground, type Watching } from './scheduler.ts';
import { type HomeChange, subjectCount, watchHome } from './watch.ts';

/** A pass shorter than this shows no progress, and a longer one reports this often. */
const PROGRESS_MS = 250;
/** While Hermes works, skills are looked at this often even with no event: some mounts send none. */
const RESCAN_MS = 5000;
/** A look takes in every skill, so a home with hundreds waits longer for the next. */
const RESCAN_MS_PER_SUBJECT = 60;

const { dataDir, home } = workerData as IndexerStart;
const desk = openDesk(dataDir, home);
const state = { stale: false, running: false, asked: 0, served: 0, reportedAt: 0, scanAt: 0, history: '' };

function post(message: FromIndexer): void {
  parentPort?.postMessage(message);
}

function onProgress(progress: Progress): void {
  if (performance.now() - state.reportedAt < PROGRESS_MS) return;
  state.reportedAt = performance.now();
  post({ type: 'progress', progress });
}

const watching: Watching = {
  beginRound() {
    state.history = historyStamp(home.path);
    const files = performance.now() >= state.scanAt;
    if (files)
      state.scanAt = performance.now() + Math.max(RESCAN_MS, subjectCount(desk) * RESCAN_MS_PER_SUBJECT);
    return { files };
  },
  // Someone who asked for a refresh waits for every stage, so none makes way then.
  historyChanged: () => state.served === state.asked && historyStamp(home.path) !== state.history,
  announce: () => post({ type: 'written' }),
};

async function pass(): Promise<void> {
  const upTo = state.asked;
  const { reportedAt } = state;
  state.stale = false;
  const error = await indexHome(desk, onProgress, watching).then(() => null, messageOf);
  state.served = upTo;
  post({ type: 'refreshed', upTo, error });
  // Background work reports nothing, so the last stage would stay on screen for as long as it takes.
  if (state.reportedAt !== reportedAt)
    post({ type: 'progress', progress: { stage: 'Finishing up', done: 0, total: 0 } });
}

async function work(change: HomeChange): Promise<void> {
  if (change === 'any') state.scanAt = 0;
  state.stale = true;
  if (state.running) return;
  state.running = true;
  state.reportedAt = performance.now();
  let more = true;
  while (more || state.stale) {
    if (state.stale || watching.historyChanged()) await pass();
    await setImmediate();
    // What stops background work, such as a full disk, stops the next pass too, which reports it.
    more = await indexInBackground(desk, onProgress, watching).catch(() => false);
  }
  state.running = false;
  post({ type: 'progress', progress: null });
}

parentPort?.on('message', ({ refresh }: ToIndexer) => {
  state.asked = refresh;
  void work('any');
});
watchHome(desk, (change) => void work(change));
void work('any');
