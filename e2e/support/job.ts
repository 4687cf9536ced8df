import { unlistedJob } from '../../engine/hermes/cron.ts';
import { type JobDraft, type JobHistory, mineJob } from '../../engine/reflexes/learn/jobs/mine-job.ts';
import { requireReflex } from '../../engine/reflexes/program/file/parse.ts';
import { printReflex } from '../../engine/reflexes/program/file/print.ts';
import type { Ending } from '../../engine/reflexes/program/interpreter.ts';
import { retrace } from '../../engine/reflexes/verify/backtest/retrace.ts';
import type { Episode, Step } from '../../shared/episode.ts';
import type { Seen } from '../../shared/reflex/checks.ts';
import { episode } from './episode.ts';

export type JobRun = Partial<Episode> & { steps: Step[] };

export interface TaughtJob {
  draft: JobDraft | null;
  /** Why there is no draft. */
  refused: string | null;
  /** How the reflex ends on the run that comes next, given what its calls return. */
  next(make: (at: Date, n: number) => JobRun): Ending | null;
}

/** Mines a job from `count` runs, half an hour apart. The model is silent unless a run gives its reply. */
export function taughtJob(
  prompt: string,
  count: number,
  make: (n: number, at: Date) => JobRun,
  history: Partial<JobHistory> = {},
): TaughtJob {
  const timeOf = (n: number): Date => new Date(Date.UTC(2026, 2, 2) + n * 1_800_000);
  const runOf = (n: number, { steps, ...rest }: JobRun): Episode =>
    episode(prompt, steps, {
      kind: 'cron',
      cron_job: 'job1',
      at: timeOf(n).toISOString(),
      reply: '[SILENT]',
      ...rest,
    });
  const runs = Array.from({ length: count }, (_, n) => runOf(n, make(n, timeOf(n))));
  const job = { ...unlistedJob('job1'), prompt };
  const mined = mineJob({ job, runs, earlier: [], failed: () => false, timeZone: 'UTC', ...history });
  if ('reason' in mined) return { draft: null, refused: mined.reason.code, next: () => null };
  const file = requireReflex(printReflex(mined.file), 'job.yaml');
  const last = runs.reduce<Seen | null>((seen, run) => retrace(file, {}, run, 'UTC', seen).ending.seen, null);
  const next: TaughtJob['next'] = (run) =>
    retrace(file, {}, runOf(count, run(timeOf(count), count)), 'UTC', last).ending;
  return { draft: mined, refused: null, next };
}
