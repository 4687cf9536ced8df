import type { UsualOutput } from '../../shared/contract/job-page.ts';
import type { Job } from '../../shared/job.ts';
import { Refusal } from '../../shared/reason.ts';
import type { Time } from '../../shared/time.ts';
import { getEpisodes } from '../episodes/episodes.ts';
import { runReport, type RunRecord, runRecords } from '../jobs/records/runs.ts';
import { scriptOutputOf, usualOutputsOf } from '../reflexes/learn/jobs/usual-outputs.ts';
import { timeZoneOf } from '../reflexes/verify/backtest/history.ts';
import type { Desk } from '../store/desk.ts';

const RECENT_RUNS = 100;

/** A job's latest runs that came to an end of their own, oldest first, however long it has been failing since. */
function finishedRuns(desk: Desk, job: string): RunRecord[] {
  const finished: RunRecord[] = [];
  for (let to = Infinity; finished.length < RECENT_RUNS; ) {
    const page = runRecords(desk, job, { to, last: 2 * RECENT_RUNS });
    if (!page[0]) break;
    finished.unshift(...page.filter(({ ending }) => ending === 'reported' || ending === 'silent'));
    to = page[0].at;
  }
  return finished.slice(-RECENT_RUNS);
}

export function usualOutputsOfJob(desk: Desk, job: Job): UsualOutput[] {
  const runs = finishedRuns(desk, job.id);
  if (job.script_only) {
    const printed = runs.map((run) => ({ at: new Date(run.at), output: runReport(desk, run) }));
    return scriptOutputOf(printed, timeZoneOf(desk));
  }
  const episodes = getEpisodes(
    desk,
    runs.flatMap(({ episode_id }) => episode_id ?? []),
  );
  const prompt = episodes.at(-1)?.request ?? '';
  const underPrompt = episodes.filter(({ request }) => request === prompt);
  return usualOutputsOf(underPrompt, prompt, timeZoneOf(desk));
}

export function outputOfRun(desk: Desk, job: string, id: string, at: Time) {
  const from = Date.parse(at);
  const run = runRecords(desk, job, { from: from - 1, to: from + 1 }).find((each) => each.id === id);
  if (!run) throw new Refusal('no_run', 'The desk no longer has this run.');
  return { report: runReport(desk, run), error: run.error ?? run.script_error ?? run.delivery_error };
}
