import type { Seen } from '../../shared/reflex/checks.ts';
import type { ReflexFile } from '../../shared/reflex/file.ts';
import { seenInHistory } from '../reflexes/verify/backtest/job-runs.ts';
import type { Desk } from '../store/desk.ts';
import type { Bytes } from './evidence.ts';

/**
 * What a job's previous run left for these checks: kept with the last live run, or else worked out from the runs that
 * the model has had since. A change that was handed to a model which never replied is still news, so that run is
 * passed over. `bytes` is null for a candidate.
 */
export function lastSeen(
  desk: Desk,
  file: ReflexFile,
  bytes: Bytes | null,
  before = desk.now().toISOString(),
): Seen | null {
  if (file.when.scope.cron_job === undefined) return null;
  const run =
    bytes &&
    desk.store
      .sql<{ at: string; session_id: string; seen: string }>(
        `SELECT runs.at, session_id, seen FROM runs JOIN decisions USING (seq)
         WHERE reflex_id = ? AND hash = ? AND seen IS NOT NULL AND runs.at <= ?
           AND (state = 'answered' OR model_calls > 0) ORDER BY seq DESC LIMIT 1`,
      )
      .get(bytes.id, bytes.hash, before);
  const kept = run ? (JSON.parse(run.seen) as Seen) : null;
  return seenInHistory(desk, file, { after: run?.at, except: run?.session_id, before }, kept);
}
