import { type Actor, THE_DESK } from '../../../shared/actor.ts';
import type { Forgetting } from '../../../shared/contract/episodes.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { plural } from '../../../shared/words.ts';
import { ageingTime } from '../../episodes/counted-time.ts';
import { retention } from '../../episodes/forget.ts';
import { audit } from '../../store/audit.ts';
import type { Desk } from '../../store/desk.ts';
import { forgetEntry } from './entries.ts';
import type { KeptEntry } from './join.ts';
import type { RecordRow } from './record.ts';

type Span = Pick<RecordRow, 'job' | 'at' | 'until'>;

const WITHOUT_EPISODE = 'SELECT job, at, until FROM run_records r WHERE episode_id IS NULL AND NOT forgotten';

/** The runs with no episode of which Hermes has had nothing since that time. */
function prunedBy({ store }: Desk, time: number): Span[] {
  const select = `${WITHOUT_EPISODE} AND r.at <= @time AND NOT EXISTS (
    SELECT 1 FROM cron_entries e WHERE e.job = r.job AND e.at BETWEEN r.at AND r.until AND NOT ifnull(pruned_at <= @time, 0))`;
  return store.sql<Span>(select).all({ time });
}

/** The runs that have no episode to be forgotten with. The others go when their episodes do. */
export function runsToForget(desk: Desk, which: Forgetting): Span[] {
  if ('before' in which)
    return desk.store.sql<Span>(`${WITHOUT_EPISODE} AND at < ?`).all(Date.parse(which.before));
  return 'pruned' in which ? prunedBy(desk, Infinity) : [];
}

export function forgetRuns(desk: Desk, actor: Actor, runs: Span[], reason: string): void {
  if (runs.length === 0) return;
  const entries = desk.store.sql<KeptEntry>(
    'SELECT job, source, key FROM cron_entries WHERE job = ? AND at BETWEEN ? AND ?',
  );
  desk.store.transaction('history', () => {
    for (const { job, at, until } of runs)
      for (const entry of entries.all(job, at, until)) forgetEntry(desk, entry);
  });
  audit(desk, actor, { action: 'forget', subject: 'history', reason, detail: { runs: runs.length } });
}

/** Forgets the runs with no episode that Hermes pruned longer ago than the operator wants them kept. */
export function expireRuns(desk: Desk): boolean {
  if (!desk.store.sql(`${WITHOUT_EPISODE} LIMIT 1`).get()) return false;
  const { keep_days } = retention.read(desk);
  if (keep_days === null) return false;
  const runs = prunedBy(desk, ageingTime(desk).sure - keep_days * DAY_MS);
  forgetRuns(desk, THE_DESK, runs, `Job runs pruned by Hermes at least ${plural(keep_days, 'day')} ago`);
  return runs.length > 0;
}
