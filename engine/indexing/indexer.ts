import { Worker } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/app.ts';
import { messageOf } from '../../shared/reason.ts';
import { installed } from '../install.ts';
import { type FromIndexer, type IndexerStart, type ToIndexer } from './indexer-messages.ts';

const RESTART_MS = 2000;

interface Listener {
  onProgress(progress: Progress | null): void;
  /** There may be new episodes to show, though the pass goes on. */
  onWritten(): void;
  /** A pass ended; `error` says why if it could not run at all. */
  onPass(error: string | null): void;
}

/** The indexing thread, as the rest of the engine sees it. It is started again if it dies. */
export class Indexer {
  readonly #start: IndexerStart;
  readonly #listener: Listener;
  readonly #waiting = new Map<number, (error: string | null) => void>();
  #worker: Worker;
  #asked = 0;
  #stopped = false;

  constructor(start: IndexerStart, listener: Listener) {
    this.#start = start;
    this.#listener = listener;
    this.#worker = this.#spawn();
  }

  refresh(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#asked, (error) => (error === null ? resolve() : reject(new Error(error))));
      this.#ask();
    });
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.#settle(this.#asked, 'The home was closed.');
    await this.#worker.terminate();
  }

  #ask(): void {
    this.#worker.postMessage({ refresh: this.#asked } satisfies ToIndexer);
  }

  #settle(upTo: number, error: string | null): void {
    for (const [request, settle] of this.#waiting) {
      if (request > upTo) break;
      this.#waiting.delete(request);
      settle(error);
    }
  }

  #spawn(): Worker {
    return new Worker(installed.worker, { workerData: this.#start })
      .on('message', (message: FromIndexer) => {
        if (this.#stopped) return;
        if (message.type === 'progress') return this.#listener.onProgress(message.progress);
        if (message.type === 'written') return this.#listener.onWritten();
        this.#listener.onPass(message.error);
        this.#settle(message.upTo, message.error);
      })
      .on('error', (error) => {
        this.#listener.onProgress(null);
        this.#listener.onPass(messageOf(error));
        this.#settle(this.#asked, messageOf(error));
        setTimeout(() => this.#restart(), RESTART_MS).unref();
      });
  }

  #restart(): void {
    if (this.#stopped) return;
    this.#worker = this.#spawn();
    this.#ask();
  }
}
