import { setImmediate, setTimeout } from 'node:timers/promises';
import { onlyOldRunsWait, queueProgress } from '../episodes/queue.ts';
import { readFromTheEnd } from '../episodes/read-history.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { candidatesStages } from './handlers/candidates.ts';
import { confidenceStages } from './handlers/confidence.ts';
import { readingStage } from './handlers/episodes.ts';
import { judgingStage } from './handlers/outcomes.ts';
import { ReaderThread } from './reader-thread.ts';
import { type Run, runStage, runStages } from './run.ts';
import type { Stage } from './stage.ts';
import { STAGES } from './stages.ts';
import { type Notes, studying, studyIn } from './studying.ts';

/** Between two rounds both threads stand still, and another process may have its turn. */
const ROUND_MS = 4000;
/** How long this thread waits for more to be read. */
const WAIT_MS = 150;

/** What follows judging at every step. */
const KEEPING_UP = [...confidenceStages, ...candidatesStages].filter(({ when }) => when === 'every');
/** The inbox and the reflexes are looked at in full, which is wasted on rounds that only bring more history. */
const WITH_FILES = STAGES.filter(
  (stage) =>
    ['every', 'files'].includes(stage.when) && ![readingStage, judgingStage, ...KEEPING_UP].includes(stage),
);

/** Indexing while a second thread reads history: this one works on what has been read. */
export class Beside {
  readonly #run: Run;
  readonly #reader: ReaderThread;
  /** Those that have yet to go ahead of the old cron runs. */
  readonly #early = STAGES.filter(({ early }) => early);
  readonly #judging: Stage = {
    ...judgingStage,
    run: (desk, pass) =>
      judgeHistory(
        desk,
        pass,
        (revision) => studyIn(this.#notes, revision) ?? this.#reader.studied(revision),
      ),
  };
  /** On the batch that this thread read last. */
  #notes: Notes = new Map();
  readonly #onlooker = studying((notes) => (this.#notes = notes));
  readonly #helping: Stage = {
    ...readingStage,
    run: (desk, pass) => ({ more: readFromTheEnd(desk, pass, this.#onlooker) }),
  };

  constructor(run: Run) {
    this.#run = run;
    this.#reader = new ReaderThread(run.desk);
  }

  /** Says whether the thread is still of use. The caller holds the indexing lock. */
  async round(withFiles: boolean): Promise<boolean> {
    const [reader, until] = [this.#reader, performance.now() + ROUND_MS];
    const more = await reader.readDuring(async () => {
      if (withFiles) await runStages(this.#run, WITH_FILES);
      do await ((await this.#keepUp(until)) ? setImmediate() : setTimeout(WAIT_MS));
      while (performance.now() < until && reader.isReading);
      this.#run.desk.store.checkpoint('history');
    });
    return more || runStage(this.#run, this.#judging);
  }

  stop(): Promise<void> {
    return this.#reader.stop();
  }

  /** Brings what has been read up to date, and then takes the early stages further, or else helps to read. Says whether work is left. */
  async #keepUp(until: number): Promise<boolean> {
    const run = this.#run;
    const ready = this.#early.length > 0 && onlyOldRunsWait(run.desk);
    const behind = await runStages(run, [this.#judging, ...KEEPING_UP]);
    run.onProgress({ stage: readingStage.name, ...queueProgress(run.desk) });
    if (behind) return true;
    if (!ready) return runStage(run, this.#helping);
    await this.#goAhead(until);
    return true;
  }

  /** Old runs pile up meanwhile, and are then taken in with few commits. A new turn does not wait. */
  async #goAhead(until: number): Promise<void> {
    for (let [stage] = this.#early; stage; [stage] = this.#early) {
      if (!(await runStage(this.#run, stage))) this.#early.shift();
      await setImmediate();
      if (performance.now() > until || this.#run.watching?.historyChanged()) return;
    }
  }
}
