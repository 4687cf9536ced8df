import { setImmediate, setTimeout } from 'node:timers/promises';
import { clearAtHand } from '../episodes/at-hand.ts';
import { newestRead, onlyOldRunsWait, queueProgress } from '../episodes/queue.ts';
import { readFromTheEnd } from '../episodes/read-history.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import type { Studied } from '../outcomes/study.ts';
import { fileRequests } from '../reflexes/learn/mining/mine.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { ReaderThread } from './reader-thread.ts';
import { type Run, runStage, runStages } from './run.ts';
import type { Stage } from './stage.ts';
import { candidatesStages, confidenceStages, judgingStage, readingStage, STAGES } from './pipeline.ts';
import { type Notes, studyIn, studying } from './studying.ts';

/** Between two rounds both threads stand still, another process may have its turn, and a window looks at the home's files. */
const ROUND_MS = { watched: 4000, alone: 8000 };
/** How long this thread waits for more to be read. */
const WAIT_MS = 150;
/** Enough for the pages of the index that one batch changes. An engine with a window has no memory to spare for it. */
const CACHE_KB = 20_000;

/** What follows judging at every step. */
const KEEPING_UP = [...confidenceStages, ...candidatesStages].filter(({ when }) => when === 'every');
/** The inbox and the reflexes are looked at in full, which is wasted on rounds that only bring more history. */
const WITH_FILES = STAGES.filter(
  (stage) =>
    ['every', 'files'].includes(stage.when) && ![readingStage, judgingStage, ...KEEPING_UP].includes(stage),
);

/** Each batch is filed as soon as it is judged, while its episodes are at hand and their commands are parsed. */
function judgeAndFile(desk: Desk, pass: Pass, studied: Studied): PassResult {
  const oneBatch = { ...pass, shouldYield: () => true };
  for (;;) {
    const result = judgeHistory(desk, oneBatch, studied);
    if (!result.more || pass.shouldYield()) return result;
    try {
      fileRequests(desk, pass);
    } catch {
      // The filing stage, which follows, meets the same failure and reports it.
      return result;
    }
  }
}

/** Indexing while a second thread reads history: this one works on what has been read. */
export class Beside {
  readonly #run: Run;
  readonly #reader: ReaderThread;
  /** On what this thread has read, and not yet judged. */
  readonly #notes: Notes = new Map();
  readonly #onlooker = studying((notes) =>
    notes.forEach((note, revision) => this.#notes.set(revision, note)),
  );
  readonly #studied: Studied = (revision) => studyIn(this.#notes, revision) ?? this.#reader.studied(revision);
  readonly #judging: Stage = {
    ...judgingStage,
    run: (desk, pass) => judgeAndFile(desk, pass, this.#studied),
  };
  readonly #helping: Stage = {
    ...readingStage,
    run: (desk, pass) => ({ more: readFromTheEnd(desk, pass, this.#onlooker) }),
  };
  /** What is left for this thread once only old cron runs wait. */
  readonly #spare: Stage[] = [...STAGES.filter(({ early }) => early), this.#helping];

  constructor(run: Run) {
    this.#run = run;
    this.#reader = new ReaderThread(run.desk, run.watching !== undefined);
    if (!run.watching) run.desk.store.setCache('derived', CACHE_KB);
    run.desk.store.setCheckpoints('manual');
  }

  /** Says whether the thread is still of use. The caller holds the indexing lock. */
  async round(withFiles: boolean): Promise<boolean> {
    const [run, reader] = [this.#run, this.#reader];
    const until = performance.now() + ROUND_MS[run.watching ? 'watched' : 'alone'];
    const more = await reader.readDuring(async () => {
      if (withFiles) await runStages(run, WITH_FILES);
      do await ((await this.#keepUp(until)) ? setImmediate() : setTimeout(WAIT_MS));
      while (performance.now() < until && reader.isReading);
      for (const part of ['derived', 'history'] as const) run.desk.store.checkpoint(part);
    });
    return more || runStage(run, this.#judging);
  }

  async stop(): Promise<void> {
    await this.#reader.stop();
    this.#run.desk.store.setCache('derived');
    this.#run.desk.store.setCheckpoints('automatic');
  }

  /** Brings what has been read up to date, and then goes on to spare work. Says whether work is left. */
  async #keepUp(until: number): Promise<boolean> {
    const run = this.#run;
    const ready = this.#spare.length > 0 && onlyOldRunsWait(run.desk);
    const newest = newestRead(run.desk);
    const behind = await runStages(run, [this.#judging, ...KEEPING_UP]);
    this.#report();
    if (behind) return true;
    this.#notes.clear();
    if (!ready) return runStage(run, this.#helping);
    await this.#goAhead(until, newest);
    return true;
  }

  /** Old runs pile up meanwhile, and are then taken in with few commits. A new turn does not wait. */
  async #goAhead(until: number, newest: number): Promise<void> {
    // Scoring needs the memory, and few of the episodes that were judged last.
    clearAtHand(this.#run.desk);
    for (let [stage] = this.#spare; stage; [stage] = this.#spare) {
      if (!(await runStage(this.#run, stage))) this.#spare.shift();
      this.#report();
      await setImmediate();
      if (performance.now() > until || this.#isTurnWaiting(newest)) return;
    }
  }

  /** A turn that ended just before the round is no change to the watcher, but may have been read only since. */
  #isTurnWaiting(newest: number): boolean {
    const { desk, watching } = this.#run;
    return watching !== undefined && (watching.historyChanged() || newestRead(desk) > newest);
  }

  #report(): void {
    this.#run.onProgress({ stage: readingStage.name, ...queueProgress(this.#run.desk) });
  }
}
