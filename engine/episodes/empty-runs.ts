import { DAY_MS } from '../../shared/time.ts';
import { cronSessionOf } from '../hermes/cron-output.ts';
import type { SessionRow } from '../hermes/state-reader.ts';
import type { Desk } from '../store/desk.ts';

/** A job's run that stopped before Hermes saved any message. Times are in milliseconds. */
export interface EmptyRun {
  job: string;
  key: string;
  at: number;
  ended_at: number | null;
}

/** For a session with no turn in it. Hermes 0.10 saves a run's messages only at its end. */
export function emptyRunOf(session: SessionRow, now: Date): EmptyRun | undefined {
  const { id: key, started_at, ended_at, input_tokens, output_tokens } = session;
  const job = cronSessionOf(key)?.job;
  // One that used tokens was answered, and has only lost its messages.
  if (!job || !started_at || input_tokens || output_tokens) return undefined;
  const at = Math.round(started_at * 1000);
  if (!ended_at && now.getTime() - at < DAY_MS) return undefined;
  return { job, key, at, ended_at: ended_at ? Math.round(ended_at * 1000) : null };
}

/** It has no episode, so it is kept among the other traces of runs. */
export function saveEmptyRun({ store }: Desk, run: EmptyRun): void {
  store
    .sql(
      `INSERT OR IGNORE INTO cron_entries (job, source, key, at, ended_at, ending, prompted)
       VALUES (@job, 'session', @key, @at, @ended_at, 'no_reply', 1)`,
    )
    .run(run);
}
