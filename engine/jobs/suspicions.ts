import { isTrouble, type RunStatus } from '../../shared/job.ts';
import { BAD_RUNS_TO_OPEN } from './stretches.ts';

/** What `classifyRun` made of a run. */
interface Alone {
  alone: RunStatus;
  cause: string | null;
}

/** The runs suspected of failing that stand in a row of bad or suspected runs too long to be chance. */
export function borneOut<Run extends Alone>(runs: readonly Run[]): Set<Run> {
  const failed = new Set<Run>();
  let row: Run[] = [];
  for (const run of runs) {
    // An outage says nothing of how the work goes.
    if (run.alone === 'no_reply') continue;
    const isSuspected = run.alone === 'unknown' && run.cause !== null;
    if (isSuspected || (isTrouble(run.alone) && run.alone !== 'undelivered')) row.push(run);
    else row = [];
    if (row.length < BAD_RUNS_TO_OPEN) continue;
    for (const each of row.slice(-BAD_RUNS_TO_OPEN)) if (each.alone === 'unknown') failed.add(each);
  }
  return failed;
}
