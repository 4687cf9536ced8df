import type { Progress } from '../../shared/contract/app.ts';
import type { Home } from '../../shared/home.ts';

export interface IndexerStart {
  dataDir: string;
  home: Home;
}

/** Asks for a pass that starts after now. Numbers rise. */
export interface ToIndexer {
  refresh: number;
}

export type FromIndexer =
  | { type: 'written' }
  | { type: 'progress'; progress: Progress | null }
  /** Every request up to `upTo` is served. */
  | { type: 'refreshed'; upTo: number; error: string | null };
