import type { Problem } from '../../shared/reason.ts';

/** One round of indexing, as a stage sees it. */
export interface Pass {
  /** Nothing but Hermes's history has changed: no file, and no decision of the operator's. */
  onlyHistory?: boolean;
  /** A window shows what is there so far. */
  watched?: boolean;
  /** True once the stage should commit what it has and return `more`, so that later stages can show it. */
  shouldYield(): boolean;
  progress(done: number, total: number): void;
}

/** For a caller that waits until the work is done. */
export const WHOLE_PASS: Pass = { shouldYield: () => false, progress: () => {} };

export interface PassResult {
  /** Everything that is wrong now; it replaces what the stage reported before. */
  problems?: Problem[];
  more?: boolean;
}
