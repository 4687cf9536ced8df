import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Progress } from '../../shared/contract/app.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import { onlyOldRunsWait, queueProgress } from '../episodes/queue.ts';
import { judgeHistory } from '../outcomes/judge-history.ts';
import type { Desk } from '../store/desk.ts';
import { type Release, tryLock } from '../store/lock.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { repairedAfter } from '../store/repair.ts';
import { candidatesStages } from './handlers/candidates.ts';
import { confidenceStages } from './handlers/confidence.ts';
import { episodesStages, readingStage } from './handlers/episodes.ts';
import { inboxStages } from './handlers/inbox.ts';
import { judgingStage } from './handlers/outcomes.ts';
import { pluginStages } from './handlers/plugin.ts';
import { reflexesStages } from './handlers/reflexes.ts';
import { hintsStage, routingStages } from './handlers/routing.ts';
import { provenanceStages, versionsStages } from './handlers/versions.ts';
import { recordProblems } from './problems.ts';
import { isWorthAThread, ReaderThread } from './reader-thread.ts';
import type { Stage } from './stage.ts';

/** What a new turn needs to reach the screen. */
const JUDGING: Stage[] = [...versionsStages, ...episodesStages, ...provenanceStages, judgingStage];
const SCORING: Stage[] = [...JUDGING, ...confidenceStages];
const FOLLOWING: Stage[] = [
  ...candidatesStages,
  ...reflexesStages,
  ...inboxStages,
  ...routingStages,
  ...pluginStages,
];
const STAGES = [...SCORING, ...FOLLOWING];

/** While another thread reads: what follows judging at every step, and what is looked at only if files have changed. */
const KEEPING_UP = [...confidenceStages, ...candidatesStages].filter(({ when }) => when === 'every');
const BESIDE_FILES = STAGES.filter(
  (stage) =>
    ['every', 'files'].includes(stage.when) && ![readingStage, judgingStage, ...KEEPING_UP].includes(stage),
);

/** How long a stage works before it lets later ones show what it has. */
const SLICE_MS = 700;
/** A stage has this long even if Hermes never stops writing. */
const LEAST_SLICE_MS = 100;

/** Between two rounds both threads stand still, and another process may have its turn. */
const ROUND_BESIDE_MS = 4000;

export type OnProgress = (progress: Progress) => void;

/** What a caller that stays running knows, and a command does not. */
export interface Watching {
  /** Called as each round begins. Says whether the home's files may have changed since the last. */
  beginRound(): { files: boolean };
  /** Whether Hermes has written since the round began: slow work then makes way for the new turn. */
  historyChanged(): boolean;
  /** New episodes, or their scores, are written, and what follows may take a while. */
  onScored(): void;
}

/** What lasts from one round to the next. */
interface Run {
  desk: Desk;
  onProgress: OnProgress;
  watching?: Watching;
  reader?: ReaderThread;
  rounds: number;
  /** Some round has looked at the home's files. */
  sawFiles?: boolean;
  /** The early stages that have yet to go ahead of the old cron runs. */
  early: Stage[];
}

function passFor({ onProgress, watching, rounds, sawFiles }: Run, stage: Stage): Pass {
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
    progress: (done, total) => onProgress({ stage: stage.name, done, total }),
  };
}

async function runStage(run: Run, stage: Stage): Promise<boolean> {
  const { desk } = run;
  let result: PassResult;
  try {
    result = (await stage.run(desk, passFor(run, stage))) ?? {};
  } catch (error) {
    if (await repairedAfter(desk, error)) return true;
    const problem: Problem = { file: desk.home.path, message: `${stage.name} failed: ${messageOf(error)}` };
    result = { problems: [problem] };
  }
  recordProblems(desk, stage.name, result.problems ?? []);
  return result.more ?? false;
}

async function indexLock(desk: Desk): Promise<Release> {
  for (;;) {
    const release = tryLock(join(desk.dir, 'index.lock'));
    if (release) return release;
    await setTimeout(25);
  }
}

/** Does `work` under the indexing lock, and says whether any is left. */
async function locked(desk: Desk, work: () => Promise<boolean>): Promise<boolean> {
  const release = await indexLock(desk);
  try {
    return await work();
  } catch (error) {
    if (await repairedAfter(desk, error)) return true;
    throw error;
  } finally {
    release();
  }
}

async function runStages(run: Run, stages: Stage[], more = false): Promise<boolean> {
  for (const stage of stages) {
    if (more && stage.when === 'settled') continue;
    if (await runStage(run, stage)) more = true;
  }
  return more;
}

function judgingBeside({ studied }: ReaderThread): Stage {
  return { ...judgingStage, run: (desk, pass) => judgeHistory(desk, pass, studied) };
}

/** Brings what the other thread has read up to date, or else takes an early stage further. Says whether work is left. */
async function keepUp(run: Run, reader: ReaderThread): Promise<boolean> {
  const [{ desk }, [early]] = [run, run.early];
  const ready = early && onlyOldRunsWait(desk);
  const behind = await runStages(run, [judgingBeside(reader), ...KEEPING_UP]);
  desk.store.checkpoint('history');
  run.onProgress({ stage: readingStage.name, ...queueProgress(desk) });
  if (behind || !ready) return behind;
  if (!(await runStage(run, early))) run.early.shift();
  return true;
}

/** While another thread reads history, this one works on what has been read. */
async function roundBeside(run: Run, reader: ReaderThread, others: Stage[]): Promise<true> {
  const until = performance.now() + ROUND_BESIDE_MS;
  const more = await reader.readDuring(async () => {
    for (const stage of others) await runStage(run, stage);
    do {
      await ((await keepUp(run, reader)) ? setImmediate() : reader.waitForMore());
    } while (performance.now() < until && reader.isReading);
  });
  if (more || (await runStage(run, judgingBeside(reader)))) return true;
  run.reader = undefined;
  await reader.stop();
  return true;
}

async function round(run: Run, withFiles: boolean): Promise<boolean> {
  const due = ({ when }: Stage) => when !== 'background' && (when !== 'files' || withFiles);
  // The inbox and the reflexes are looked at in full, which is wasted on rounds that only bring more history.
  if (run.reader) return roundBeside(run, run.reader, withFiles ? BESIDE_FILES : []);
  let more = false;
  for (const stages of [JUDGING, confidenceStages]) {
    more = await runStages(run, stages.filter(due), more);
    run.watching?.onScored();
  }
  return runStages(run, FOLLOWING.filter(due), more);
}

/** Brings everything that a report reads up to date. One process at a time does so; the others wait their turn. */
export async function indexHome(
  desk: Desk,
  onProgress: OnProgress = () => {},
  watching?: Watching,
): Promise<void> {
  const run: Run = { desk, onProgress, watching, rounds: 0, early: STAGES.filter(({ early }) => early) };
  let tried = false;
  const next = (): Promise<boolean> => {
    // One thread is tried, once. Whatever stops it is met again here, and reported.
    if (++run.rounds > 1 && !tried && isWorthAThread(desk))
      [run.reader, tried] = [new ReaderThread(desk), true];
    const withFiles = watching?.beginRound().files ?? run.rounds === 1;
    run.sawFiles ||= withFiles;
    return round(run, withFiles);
  };
  try {
    while (await locked(desk, next)) await setImmediate();
  } finally {
    await run.reader?.stop();
  }
}

/** Hermes's plugin needs hints even where no window is ever open to do the background work. */
export async function catchUpOnHints(desk: Desk): Promise<void> {
  while (await locked(desk, () => runStage({ desk, onProgress: () => {}, rounds: 0, early: [] }, hintsStage)))
    await setImmediate();
}

/** Does one slice of the work that no report waits for, and says whether any is left. */
export function indexInBackground(
  desk: Desk,
  onProgress: OnProgress = () => {},
  watching?: Watching,
): Promise<boolean> {
  const stages = STAGES.filter(({ when }) => when === 'background');
  return locked(desk, () => runStages({ desk, onProgress, watching, rounds: 0, early: [] }, stages));
}
