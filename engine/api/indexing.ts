import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Progress } from '../../shared/contract/app.ts';
import { messageOf, type Problem } from '../../shared/reason.ts';
import type { Desk } from '../store/desk.ts';
import { type Release, tryLock } from '../store/lock.ts';
import type { PassResult } from '../store/pass.ts';
import { repairedAfter } from '../store/repair.ts';
import { candidatesStages } from './handlers/candidates.ts';
import { confidenceStages } from './handlers/confidence.ts';
import { episodesStages } from './handlers/episodes.ts';
import { evaluationStages } from './handlers/evaluation.ts';
import { inboxStages } from './handlers/inbox.ts';
import { outcomesStages } from './handlers/outcomes.ts';
import { pluginStages } from './handlers/plugin.ts';
import { reflexesStages } from './handlers/reflexes.ts';
import { routingStages } from './handlers/routing.ts';
import { provenanceStages, versionsStages } from './handlers/versions.ts';
import { recordProblems } from './problems.ts';
import type { Stage } from './stage.ts';

const STAGES: Stage[] = [
  ...versionsStages,
  ...episodesStages,
  ...provenanceStages,
  ...outcomesStages,
  ...confidenceStages,
  ...candidatesStages,
  ...reflexesStages,
  ...inboxStages,
  ...routingStages,
  ...pluginStages,
  ...evaluationStages,
];

/** How long a stage works before it lets later ones show what it has. */
const SLICE_MS = 700;

export type OnProgress = (progress: Progress) => void;

async function runStage(desk: Desk, stage: Stage, onProgress: OnProgress): Promise<boolean> {
  const deadline = performance.now() + SLICE_MS;
  let result: PassResult;
  try {
    result =
      (await stage.run(desk, {
        shouldYield: () => performance.now() > deadline,
        progress: (done, total) => onProgress({ stage: stage.name, done, total }),
      })) ?? {};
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

/** Runs the chosen stages once under the indexing lock, and says whether work is left. */
async function round(desk: Desk, chosen: Stage['when'][], onProgress: OnProgress): Promise<boolean> {
  const release = await indexLock(desk);
  try {
    let more = false;
    for (const stage of STAGES) {
      if (!chosen.includes(stage.when) || (more && stage.when === 'settled')) continue;
      if (await runStage(desk, stage, onProgress)) more = true;
    }
    return more;
  } catch (error) {
    if (await repairedAfter(desk, error)) return true;
    throw error;
  } finally {
    release();
  }
}

/** Brings everything that a report reads up to date. One process at a time does so; the others wait their turn. */
export async function indexHome(desk: Desk, onProgress: OnProgress = () => {}): Promise<void> {
  while (await round(desk, ['every', 'settled'], onProgress)) await setImmediate();
}

/** Does one slice of the work that no report waits for, and says whether any is left. */
export function indexInBackground(desk: Desk, onProgress: OnProgress = () => {}): Promise<boolean> {
  return round(desk, ['background'], onProgress);
}
