import type { DeskEvent } from '../../shared/contract/app.ts';
import type { Home } from '../../shared/home.ts';
import type { Problem } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';

/** What a handler may ask of the running engine. */
export interface Session {
  desk(): Desk;
  /** Resolves when the index, and the versions of what is on disk, are up to date. */
  refresh(): Promise<void>;
  homes(): Home[];
  /** What is wrong with the engine itself, as against a file in the home. */
  problems(): Problem[];
  /** False until indexing has been through the open home once, since it was opened. */
  hasCaughtUp(): boolean;
  openHome(path: string): Promise<Home>;
  /** Takes a home and its profiles off the list, opening another if need be. Nothing is deleted. */
  closeHome(path: string): Promise<void>;
  /** Runs `work` while the desk's databases are closed, and opens the home again. */
  whileClosed(work: () => void): Promise<void>;
  events(signal?: AbortSignal): AsyncIterable<DeskEvent>;
  /** Tells listeners now, not at the next poll, if anything was written. */
  announce(): void;
}
