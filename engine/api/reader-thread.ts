import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { newestUnread } from '../episodes/queue.ts';
import { installed } from '../install.ts';
import type { Desk } from '../store/desk.ts';
import { type ReaderStart, THREAD_LIMITS } from './indexer-messages.ts';

/** Fewer sessions are read sooner than a thread starts and warms up. */
const FEWEST_SESSIONS = 1500;

export function isWorthAThread(desk: Desk): boolean {
  return (
    availableParallelism() > 1 &&
    newestUnread(desk, FEWEST_SESSIONS).length === FEWEST_SESSIONS &&
    existsSync(installed.reader)
  );
}

/** A second thread for a long reading of history. It writes episodes.db alone, so it holds up no later stage. */
export class ReaderThread {
  readonly #worker: Worker;
  readonly #pause = new Int32Array(new SharedArrayBuffer(4));
  readonly #ended: Promise<false>;

  constructor({ dataDir, home }: Desk) {
    const workerData: ReaderStart = { dataDir, home, pause: this.#pause };
    this.#worker = new Worker(installed.reader, { workerData, resourceLimits: THREAD_LIMITS });
    this.#ended = new Promise((resolve) => {
      for (const event of ['error', 'exit']) this.#worker.on(event, () => resolve(false));
    });
  }

  /** Reads for as long as `work` takes, and says whether it can go on. The caller holds the indexing lock. */
  async readDuring(work: () => Promise<unknown>): Promise<boolean> {
    const answer = once(this.#worker, 'message').then(
      ([more]) => more === true,
      () => false,
    );
    Atomics.store(this.#pause, 0, 0);
    this.#worker.postMessage(null);
    try {
      await work();
    } finally {
      Atomics.store(this.#pause, 0, 1);
      await Promise.race([answer, this.#ended]);
    }
    return Promise.race([answer, this.#ended]);
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}
