import type { RunNotice } from '../../../shared/episode.ts';
import { getEpisode } from '../../episodes/episodes.ts';
import type { RunEnding } from '../../hermes/cron-entries.ts';
import type { Desk } from '../../store/desk.ts';

/** One run of a job, from all that Hermes wrote of it. It holds facts and no judgement. Its texts are masked. */
export interface RunRecord {
  /** Its episode's id if it has one. Otherwise it is made of the job and the time. */
  id: string;
  job: string;
  /** When it began, in milliseconds; where only its end is known, that. */
  at: number;
  duration_ms: number | null;
  /** Null for a run with no session: script-only, skipped, refused, or pruned before the desk saw it. */
  episode_id: string | null;
  /** The name of its output file. */
  output: string | null;
  ending: RunEnding;
  /** Why it failed, was refused or got no answer, where Hermes says. It may be many lines. */
  error: string | null;
  /** The error of the script before the prompt. Hermes calls the model all the same, and the run may end well. */
  script_error: string | null;
  notices: RunNotice[];
  /** Null if there was nothing to deliver, nowhere to deliver it, or nothing is known. */
  delivery: 'delivered' | 'failed' | null;
  delivery_error: string | null;
  by_reflex: boolean;
  api_calls: number;
  tokens: number | null;
  cost_usd: number | null;
}

type Row = Omit<RunRecord, 'notices' | 'by_reflex'> & { notices: string; by_reflex: number };

const SELECT = `
  SELECT id, job, at, duration_ms, episode_id, output, ending, error, script_error, notices, delivery, delivery_error,
    by_reflex, api_calls, tokens, cost_usd
  FROM run_records WHERE job = ? AND at >= ? AND at < ? AND NOT forgotten ORDER BY at DESC, id DESC LIMIT ?`;

/** A job's runs from `from` and before `to`, oldest first; with `last`, only so many of the latest. */
export function runRecords(
  desk: Desk,
  job: string,
  { from = -Infinity, to = Infinity, last = -1 }: { from?: number; to?: number; last?: number } = {},
): RunRecord[] {
  return desk.store
    .sql<Row>(SELECT)
    .all(job, from, to, last)
    .reverse()
    .map((row) => ({
      ...row,
      notices: JSON.parse(row.notices) as RunNotice[],
      by_reflex: row.by_reflex === 1,
    }));
}

/** What a run gave Hermes to deliver; null if it had nothing to say. */
export function runReport(
  desk: Desk,
  run: Pick<RunRecord, 'job' | 'ending' | 'episode_id' | 'output'>,
): string | null {
  if (run.ending !== 'reported') return null;
  const kept = desk.store.sql<string | null>(
    "SELECT report FROM cron_entries WHERE source = 'output' AND job = ? AND key = ?",
  );
  return (
    (run.episode_id && getEpisode(desk, run.episode_id)?.reply) ||
    (kept.pluck().get(run.job, run.output) ?? null)
  );
}

/**
 * The jobs whose records have changed since this was last called, each with the earliest time that a change touched.
 * Call it in the transaction that takes the changes in.
 */
export function takeChangedRuns(desk: Desk): { job: string; since: number }[] {
  if (!desk.store.sql('SELECT 1 FROM changed_runs').get()) return [];
  return desk.store
    .sql<{ job: string; since: number }>('DELETE FROM changed_runs RETURNING job, since')
    .all();
}
