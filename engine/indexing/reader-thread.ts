import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { nextUnread } from '../episodes/queue.ts';
import { installed } from '../install.ts';
import type { Desk } from '../store/desk.ts';
import type { IndexerStart } from './indexer-messages.ts';

/** Fewer sessions are read sooner than a thread starts and warms up. */
const FEWEST_SESSIONS = 1500;

export function isWorthAThread(desk: Desk): boolean {
  return availableParallelism() > 1 && nextUnread(desk, FEWEST_SESSIONS).length === FEWEST_SESSIONS;
}

/** A second thread for a long reading of history. It writes episodes.db alone, so it holds up no later stage. */
export class ReaderThread {
  readonly #worker: Worker;
  readonly #ended: Promise<void>;
  /** False once it has run out of sessions, died or been stopped. */
  isRunning = true;

  constructor({ dataDir, home }: Desk) {
    this.#worker = new Worker(installed.reader, { workerData: { dataDir, home } satisfies IndexerStart });
    this.#ended = new Promise((resolve) => {
      this.#worker.on('error', () => {}).on('exit', () => resolve());
    });
  }

  /** Reads for a slice of time while this thread does `work`. The caller holds the indexing lock. */
  async readDuring(sliceMs: number, work: () => Promise<unknown>): Promise<void> {
    const answer = once(this.#worker, 'message').then(
      ([more]) => more === true,
      () => false,
    );
    this.#worker.postMessage(sliceMs);
    try {
      await work();
    } finally {
      if (!(await Promise.race([answer, this.#ended]))) await this.stop();
    }
  }

  async stop(): Promise<void> {
    this.isRunning = false;
    await this.#worker.terminate();
  }
}
