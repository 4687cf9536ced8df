import { join } from 'node:path';
import { z } from 'zod';
import { type Problem, Refusal } from '../../shared/reason.ts';
import { type CronEntry, endingOfError, type RunEnding } from './cron-entries.ts';
import { markOf, readDatabase } from './database.ts';

const instant = z.string().transform(Date.parse).pipe(z.number());
const text = z.string().nullable().catch(null);

const Execution = z.object({
  id: z.string(),
  job_id: z.string(),
  status: z.string(),
  claimed_at: instant,
  started_at: instant.nullable().catch(null),
  finished_at: instant.nullable().catch(null),
  error: text,
  delivery_outcome: text,
});

/** A row that stands for no run: a one-shot had been run by another process. */
const NOT_STARTED = /^Dispatch claim rejected/;

const ENDINGS: Partial<Record<string, RunEnding>> = {
  claimed: 'running',
  running: 'running',
  completed: 'completed',
  unknown: 'interrupted',
};

function entryOf(row: z.output<typeof Execution>): CronEntry {
  const { status, error, delivery_outcome: delivery } = row;
  return {
    job: row.job_id,
    source: 'execution',
    key: row.id,
    at: row.started_at ?? row.claimed_at,
    // An abandoned run is "finished" whenever the scheduler next starts.
    ended_at: status === 'unknown' ? null : row.finished_at,
    ending: status === 'failed' ? endingOfError(error) : (ENDINGS[status] ?? 'unknown'),
    error,
    delivery: delivery === 'delivered' || delivery === 'failed' ? delivery : null,
  };
}

export const executionsFile = (homePath: string): string => join(homePath, 'cron', 'executions.db');

export function executionsStamp(homePath: string): string {
  try {
    return ['', '-wal'].map((suffix) => markOf(executionsFile(homePath) + suffix)).join(' ');
  } catch {
    // Reading it reports the cause.
    return 'unreadable';
  }
}

/** Hermes keeps its last 1,000 finished runs, across all jobs. Throws a `Refusal` if the file cannot be read. */
export function readExecutions(homePath: string): { entries: CronEntry[]; problems: Problem[] } {
  const file = executionsFile(homePath);
  try {
    const rows = readDatabase(file, (db) => db.prepare('SELECT * FROM executions').all());
    const read = rows.flatMap((row) => Execution.safeParse(row).data ?? []);
    const message = `${rows.length - read.length} of its rows have no job or no time, and are left out.`;
    return {
      entries: read.filter(({ error }) => !NOT_STARTED.test(error ?? '')).map(entryOf),
      problems: read.length < rows.length ? [{ file, message }] : [],
    };
  } catch (error) {
    if (error instanceof Refusal && /_(missing|empty)$/.test(error.code))
      return { entries: [], problems: [] };
    throw error;
  }
}
