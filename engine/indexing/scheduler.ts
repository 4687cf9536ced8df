import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Desk } from '../store/desk.ts';
import { type Release, tryLock } from '../store/lock.ts';
import { repairedAfter } from '../store/repair.ts';
import { Beside } from './beside.ts';
import { isWorthAThread } from './reader-thread.ts';
import { type OnProgress, type Run, runStage, runStages, type Watching } from './run.ts';
import type { Stage } from './stage.ts';
import { confidenceStages, FOLLOWING, hintsStage, JUDGING, STAGES } from './pipeline.ts';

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

/** A log lasts for as long as any process, such as the plugin's bridge, has its file open. */
const trimming: Stage = {
  name: 'Trimming logs',
  when: 'settled',
  run({ store }) {
    for (const part of ['history', 'derived'] as const) store.trimLog(part);
  },
};

async function round(run: Run, withFiles: boolean): Promise<boolean> {
  const due = ({ when }: Stage) => when !== 'background' && (when !== 'files' || withFiles);
  let more = false;
  for (const stages of [JUDGING, confidenceStages]) {
    more = await runStages(run, stages.filter(due), more);
    run.watching?.onScored();
  }
  more = await runStages(run, FOLLOWING.filter(due), more);
  // A window trims after its background work, which a command leaves out.
  return run.watching ? more : runStages(run, [trimming], more);
}

/** Brings everything that a report reads up to date. One process at a time does so; the others wait their turn. */
export async function indexHome(
  desk: Desk,
  onProgress: OnProgress = () => {},
  watching?: Watching,
): Promise<void> {
  const run: Run = { desk, onProgress, watching, rounds: 0 };
  const thread: { tried: boolean; beside?: Beside } = { tried: false };
  const next = async (): Promise<boolean> => {
    // A window's first round is short, and gives it something to show.
    const mayShare = ++run.rounds > 1 || !watching;
    // One thread is tried, once. Whatever stops it is met again here, and reported.
    if (mayShare && !thread.tried && isWorthAThread(desk))
      [thread.beside, thread.tried] = [new Beside(run), true];
    const withFiles = watching?.beginRound().files ?? run.rounds === 1;
    run.sawFiles ||= withFiles;
    if (!thread.beside) return round(run, withFiles);
    if (await thread.beside.round(withFiles)) return true;
    await thread.beside.stop();
    thread.beside = undefined;
    return true;
  };
  try {
    while (await locked(desk, next)) await setImmediate();
  } finally {
    await thread.beside?.stop();
  }
}

/** Hermes's plugin needs hints even where no window is ever open to do the background work. */
export async function catchUpOnHints(desk: Desk): Promise<void> {
  while (await locked(desk, () => runStage({ desk, onProgress: () => {}, rounds: 0 }, hintsStage)))
    await setImmediate();
}

/** Does one slice of the work that no report waits for, and says whether any is left. */
export function indexInBackground(
  desk: Desk,
  onProgress: OnProgress = () => {},
  watching?: Watching,
): Promise<boolean> {
  const stages = STAGES.filter(({ when }) => when === 'background');
  return locked(desk, () => runStages({ desk, onProgress, watching, rounds: 0 }, [...stages, trimming]));
}
