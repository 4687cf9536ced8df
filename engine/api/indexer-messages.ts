import type { MessagePort } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/app.ts';
import type { Home } from '../../shared/home.ts';

export interface IndexerStart {
  dataDir: string;
  home: Home;
}

export interface ReaderStart extends IndexerStart {
  /** Shared with the thread that started it: 1 asks it to pause. */
  pause: Int32Array;
  /** Takes the studies of each batch, as JSON by revision. */
  studies: MessagePort;
}

/** Asks for a pass that starts after now. Numbers rise. */
export interface ToIndexer {
  refresh: number;
}

export type FromIndexer =
  | { type: 'scored' }
  | { type: 'progress'; progress: Progress | null }
  /** Every request up to `upTo` is served. */
  | { type: 'refreshed'; upTo: number; error: string | null };

/** With more room than this, V8 lets garbage grow to four times what is in use before it collects. */
export const THREAD_LIMITS = { maxOldGenerationSizeMb: 1024 };
