import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';

/** A step of indexing. It runs under the indexing lock, and writes nothing when nothing has changed. */
export interface Stage {
  /** Shown as progress: "Reading history". */
  name: string;
  /**
   * `every` round, or only those in which the home's `files` may have changed;
   * once earlier stages have no `more` and things have `settled`;
   * or in the `background`, after that, where no report waits for it.
   */
  when: 'every' | 'files' | 'settled' | 'background';
  /** It needs only the latest runs of each cron job, so it can go ahead while the older ones are read. */
  early?: true;
  run(desk: Desk, pass: Pass): PassResult | void | Promise<PassResult | void>;
}
