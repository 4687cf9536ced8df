import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { latestRevision } from '../episodes/episodes.ts';
import { nextUnread } from '../episodes/queue.ts';
import { stateDbPath } from '../hermes/state-db.ts';
import { installed } from '../install.ts';
import type { Studied } from '../outcomes/study.ts';
import type { Desk } from '../store/desk.ts';
import { type ReaderStart, threadLimits } from './indexer-messages.ts';
import { type Notes, studyIn } from './studying.ts';

/** Fewer sessions are read sooner than a thread starts and warms up. */
const FEWEST_SESSIONS = 1500;
/** About what as many take in `state.db`. */
const FEWEST_BYTES = 250e6;

function hasMuchToRead(desk: Desk): boolean {
  if (nextUnread(desk, FEWEST_SESSIONS).length === FEWEST_SESSIONS) return true;
  // A first index has no queue yet.
  if (latestRevision(desk) > 0) return false;
  try {
    return statSync(stateDbPath(desk.home.path)).size >= FEWEST_BYTES;
  } catch {
    return false;
  }
}

export function isWorthAThread(desk: Desk): boolean {
  return hasMuchToRead(desk) && availableParallelism() > 1 && existsSync(installed.reader);
}

/** A second thread for a long reading of history. It writes episodes.db alone, so it holds up no later stage. */
export class ReaderThread {
  readonly #worker: Worker;
  readonly #pause = new Int32Array(new SharedArrayBuffer(4));
  readonly #ended: Promise<false>;
  readonly #studies = new MessageChannel();
  #reading = false;
  #batch = { notes: new Map<number, string>(), last: 0 };

  constructor({ dataDir, home }: Desk, watched = false) {
    const studies = this.#studies.port2;
    const workerData: ReaderStart = { dataDir, home, pause: this.#pause, watched, studies };
    this.#worker = new Worker(installed.reader, {
      workerData,
      transferList: [studies],
      resourceLimits: threadLimits(watched),
    });
    this.#ended = new Promise((resolve) => {
      for (const event of ['error', 'exit']) this.#worker.on(event, () => resolve(false));
    });
  }

  /** Revisions must be asked for in rising order. The thread has studied the cron runs, while it had them in hand. */
  readonly studied: Studied = (revision) => {
    while (this.#batch.last < revision) {
      const notes = receiveMessageOnPort(this.#studies.port1)?.message as Notes | undefined;
      if (!notes) break;
      this.#batch = { notes, last: Math.max(0, ...notes.keys()) };
    }
    return studyIn(this.#batch.notes, revision);
  };

  /** False once it has run out of sessions, or died. */
  get isReading(): boolean {
    return this.#reading;
  }

  /** Reads for as long as `work` takes, and says whether it can go on. The caller holds the indexing lock. */
  async readDuring(work: () => Promise<unknown>): Promise<boolean> {
    const answer = once(this.#worker, 'message').then(
      ([more]) => more === true,
      () => false,
    );
    this.#reading = true;
    const over = Promise.race([answer, this.#ended]).finally(() => (this.#reading = false));
    Atomics.store(this.#pause, 0, 0);
    this.#worker.postMessage(null);
    try {
      await work();
    } finally {
      Atomics.store(this.#pause, 0, 1);
      await over;
    }
    return over;
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
    this.#studies.port1.close();
  }
}
