import type { Progress } from '../../shared/contract/app.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { repairedAfter } from '../store/repair.ts';
import { recordProblems } from './problems.ts';
import type { Stage } from './stage.ts';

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
  onScored(): void;
}

/** What lasts from one round to the next. */
export interface Run {
  desk: Desk;
  onProgress: OnProgress;
  watching?: Watching;
  rounds: number;
  /** Some round has looked at the home's files. */
  sawFiles?: boolean;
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

export async function runStage(run: Run, stage: Stage): Promise<boolean> {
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

export async function runStages(run: Run, stages: Stage[], more = false): Promise<boolean> {
  for (const stage of stages) {
    if (more && stage.when === 'settled') continue;
    if (await runStage(run, stage)) more = true;
  }
  return more;
}
