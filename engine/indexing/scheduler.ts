import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Progress } from '../../shared/contract/app.ts';
import { messageOf } from '../../shared/reason.ts';
import { queueProgress } from '../episodes/queue.ts';
import type { Desk } from '../store/desk.ts';
import { type Release, tryLock } from '../store/lock.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { repairedAfter } from '../store/repair.ts';
import { HINTS, PIPELINE, READING, type Stage } from './pipeline.ts';
import { recordProblems } from './problems.ts';
import { isWorthAThread, ReaderThread } from './reader-thread.ts';

/** How long a stage works before it lets later ones show what it has. */
const SLICE_MS = 700;
/** A stage has this long even if Hermes never stops writing. */
const LEAST_SLICE_MS = 100;

export type OnProgress = (progress: Progress) => void;

/** What a caller that stays running knows, and a command does not. */
export interface Watching {
  /** Called as each round begins. Says whether the home's files may have changed since the last. */
  beginRound(): { files: boolean };
  /** Whether Hermes has written since the round began: slow work then makes way for the new turn. */
  historyChanged(): boolean;
  /** New episodes, or their scores, are written, and what follows may take a while. */
  announce(): void;
}

/** What lasts from one round to the next. */
interface Indexing {
  desk: Desk;
  onProgress?: OnProgress;
  watching?: Watching;
  rounds: number;
  /** Some round has looked at the home's files. */
  sawFiles?: boolean;
  reader?: ReaderThread;
}

function passFor({ onProgress, watching, rounds, sawFiles }: Indexing, stage: Stage): Pass {
  const began = performance.now();
  const makesWay = stage.when === 'settled' || stage.when === 'background';
  // A window may have nothing to show until the first round ends.
  const slice = watching && rounds === 1 && stage.when === 'every' ? LEAST_SLICE_MS : SLICE_MS;
  return {
    watched: watching !== undefined,
    onlyHistory: !sawFiles,
    shouldYield() {
      const spent = performance.now() - began;
      return spent > slice || (makesWay && spent > LEAST_SLICE_MS && watching?.historyChanged() === true);
    },
    progress: (done, total) => onProgress?.({ stage: stage.name, done, total }),
  };
}

/** Gives a stage one slice, and says whether it has more to do. Its failure is reported, and stops no other stage. */
async function runStage(indexing: Indexing, stage: Stage): Promise<boolean> {
  const { desk } = indexing;
  let result: PassResult;
  try {
    result = (await stage.run(desk, passFor(indexing, stage))) ?? {};
  } catch (error) {
    if (await repairedAfter(desk, error)) return true;
    result = { problems: [{ file: desk.home.path, message: `${stage.name} failed: ${messageOf(error)}` }] };
  }
  recordProblems(desk, stage.name, result.problems ?? []);
  return result.more ?? false;
}

async function runStages(indexing: Indexing, stages: Stage[], more = false): Promise<boolean> {
  for (const stage of stages) {
    if (!(more && stage.when === 'settled') && (await runStage(indexing, stage))) more = true;
    if (stage.announce) indexing.watching?.announce();
  }
  return more;
}

/** One slice of each stage that is due. With a reader thread, the others work meanwhile on what it read before. */
async function round(indexing: Indexing): Promise<boolean> {
  const { desk, watching } = indexing;
  indexing.rounds++;
  const withFiles = watching?.beginRound().files ?? indexing.rounds === 1;
  indexing.sawFiles ||= withFiles;
  const due = PIPELINE.filter(({ when }) => when !== 'background' && (when !== 'files' || withFiles));
  const [before, after] = [due.slice(0, due.indexOf(READING)), due.slice(due.indexOf(READING) + 1)];
  // Purging rewrites episodes.db, which no reader may have open meanwhile.
  const more = await runStages(indexing, before);
  // One thread is tried, once. Whatever stops it is met again by this one, and reported.
  if (!indexing.reader && isWorthAThread(desk)) indexing.reader = new ReaderThread(desk);
  if (!indexing.reader?.isRunning) return runStages(indexing, [READING, ...after], more);
  await indexing.reader.readDuring(SLICE_MS, () => runStages(indexing, after, true));
  indexing.onProgress?.({ stage: READING.name, ...queueProgress(desk) });
  return true;
}

async function lockWhenFree(path: string): Promise<Release> {
  let release = tryLock(path);
  for (; !release; release = tryLock(path)) await setTimeout(25);
  return release;
}

/** Does `work` under the indexing lock, and says whether any is left. */
async function locked(desk: Desk, work: () => Promise<boolean>): Promise<boolean> {
  // Whoever waits holds the first lock, so a process with more to do cannot take the second again at once.
  const leaveQueue = await lockWhenFree(join(desk.dir, 'index-queue.lock'));
  const release = await lockWhenFree(join(desk.dir, 'index.lock')).finally(leaveQueue);
  try {
    return await work();
  } catch (error) {
    if (await repairedAfter(desk, error)) return true;
    throw error;
  } finally {
    release();
  }
}

/** Brings everything that a report reads up to date. One process at a time has a round; the others wait their turn. */
export async function indexHome(desk: Desk, onProgress?: OnProgress, watching?: Watching): Promise<void> {
  const indexing: Indexing = { desk, onProgress, watching, rounds: 0 };
  try {
    while (await locked(desk, () => round(indexing))) await setImmediate();
  } finally {
    await indexing.reader?.stop();
  }
}

/** Does one slice of the work that no report waits for, and says whether any is left. */
export function indexInBackground(
  desk: Desk,
  onProgress?: OnProgress,
  watching?: Watching,
): Promise<boolean> {
  const stages = PIPELINE.filter(({ when }) => when === 'background');
  return locked(desk, () => runStages({ desk, onProgress, watching, rounds: 0 }, stages));
}

export async function catchUpOnHints(desk: Desk): Promise<void> {
  while (await locked(desk, () => runStage({ desk, rounds: 0 }, HINTS))) await setImmediate();
}
