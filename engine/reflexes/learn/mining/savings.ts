import type { BacktestFigures, Candidate } from '../../../../shared/candidate.ts';
import type { Episode } from '../../../../shared/episode.ts';
import { sum } from '../../../../shared/sum.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import type { JobDraft, JobHistory } from '../jobs/mine-job.ts';

const MONTH_MS = 30 * DAY_MS;
/** Three requests in one afternoon are no promise of ninety a month, nor are three trial runs in a minute of thousands. */
const SHORTEST_SPAN_MS = { job: DAY_MS / 24, requests: 14 * DAY_MS };
/** A week takes in a job's nights and weekends. */
const RECENT = { ms: 7 * DAY_MS, runs: 10 };

/** What a reflex saves: in a month, or in all the requests `since` a time. */
export interface EstimatedSavings {
  calls: number;
  tokens: number;
  since?: string;
}

export type MonthlySavings = Pick<Candidate, 'calls_saved_per_month' | 'tokens_saved_per_month'>;

const mean = (values: number[]): number => sum(values) / Math.max(1, values.length);

function runsPerMonth(runs: Episode[]): number {
  const times = runs.map(({ at }) => Date.parse(at));
  const last = times.at(-1) ?? 0;
  const recent = times.filter((time, i) => last - time <= RECENT.ms || i >= times.length - RECENT.runs);
  return (
    (Math.max(0, recent.length - 1) * MONTH_MS) / Math.max(last - (recent[0] ?? 0), SHORTEST_SPAN_MS.job)
  );
}

/** The share of the job's runs that need no model; for a reflex that only runs steps, the share of its model calls. */
function shareSaved({ answered, runs, calls_saved }: BacktestFigures, callsPerRun: number): number {
  return Math.min(1, (answered || calls_saved / Math.max(1, callsPerRun)) / Math.max(1, runs));
}

/** At the pace of the job's latest runs. A paused job costs nothing. */
export function savingsOfJob({ job, runs }: JobHistory, { episodes, backtest }: JobDraft): EstimatedSavings {
  const byModel = episodes.filter(({ by_reflex }) => !by_reflex);
  const calls = mean(byModel.map(({ api_calls }) => api_calls));
  const served = job.enabled ? runsPerMonth(runs) * shareSaved(backtest, calls) : 0;
  return { calls: served * calls, tokens: served * mean(byModel.flatMap(({ tokens }) => tokens ?? [])) };
}

/** Each request saves the share of its tokens that it saves of its model calls. They come oldest first. */
export function savingsOfRequests(served: { episode: Episode; calls: number }[]): EstimatedSavings {
  return {
    calls: sum(served.map(({ calls }) => calls)),
    tokens: sum(
      served.map(
        ({ episode, calls }) => ((episode.tokens ?? 0) * calls) / Math.max(1, calls, episode.api_calls),
      ),
    ),
    since: served[0]?.episode.at,
  };
}

export function perMonth({ calls, tokens, since }: EstimatedSavings, now: Date): MonthlySavings {
  const months = since
    ? Math.max(now.getTime() - Date.parse(since), SHORTEST_SPAN_MS.requests) / MONTH_MS
    : 1;
  return {
    calls_saved_per_month: Math.round((calls * 10) / months) / 10,
    tokens_saved_per_month: Math.round(tokens / months),
  };
}
