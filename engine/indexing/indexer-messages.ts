import type { MessagePort, ResourceLimits } from 'node:worker_threads';
import type { Progress } from '../../shared/contract/app.ts';
import type { Home } from '../../shared/home.ts';

export interface IndexerStart {
  dataDir: string;
  home: Home;
}

export interface ReaderStart extends IndexerStart {
  /** Shared with the thread that started it: 1 asks it to pause. */
  pause: Int32Array;
  /** Whether its process also serves a window, and so has no memory to spare. */
  watched: boolean;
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

export const threadLimits = (watched: boolean): ResourceLimits => ({
  // With more room than this, V8 lets garbage grow to four times what is in use before it collects.
  maxOldGenerationSizeMb: 1024,
  // V8's usual 48 MB for new objects is more than indexing needs. A server has two such threads, so each gets half.
  maxYoungGenerationSizeMb: watched ? 12 : 24,
});
