import { setImmediate } from 'node:timers/promises';
import { onlyOldRunsWait, queueProgress } from '../episodes/queue.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import { candidatesStages } from './handlers/candidates.ts';
import { confidenceStages } from './handlers/confidence.ts';
import { readingStage } from './handlers/episodes.ts';
import { judgingStage } from './handlers/outcomes.ts';
import { ReaderThread } from './reader-thread.ts';
import { type Run, runStage, runStages } from './run.ts';
import type { Stage } from './stage.ts';
import { STAGES } from './stages.ts';

/** Between two rounds both threads stand still, and another process may have its turn. */
const ROUND_MS = 4000;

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
    run: (desk, pass) => judgeHistory(desk, pass, this.#reader.studied),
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
      do await ((await this.#keepUp()) ? setImmediate() : reader.waitForMore());
      while (performance.now() < until && reader.isReading);
    });
    return more || runStage(this.#run, this.#judging);
  }

  stop(): Promise<void> {
    return this.#reader.stop();
  }

  /** Brings what has been read up to date, or else takes an early stage further. Says whether work is left. */
  async #keepUp(): Promise<boolean> {
    const [run, [early]] = [this.#run, this.#early];
    const ready = early && onlyOldRunsWait(run.desk);
    const behind = await runStages(run, [this.#judging, ...KEEPING_UP]);
    run.desk.store.checkpoint('history');
    run.onProgress({ stage: readingStage.name, ...queueProgress(run.desk) });
    if (behind || !ready) return behind;
    if (!(await runStage(run, early))) this.#early.shift();
    return true;
  }
}
