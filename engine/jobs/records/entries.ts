import { countedTime } from '../../episodes/counted-time.ts';
import { CRON_LIMITS, keptText } from '../../episodes/kept-text.ts';
import type { CronEntry } from '../../hermes/cron-entries.ts';
import type { Desk } from '../../store/desk.ts';

/** Enough for the head of an error and the end of its traceback. */
const ERROR_LIMIT = 1200;

export const keptError = (error: string | null | undefined): string | null =>
  error ? keptText(error, ERROR_LIMIT) : null;

/** Masks and stores an entry, in place of any that had its key. */
export function saveEntry({ store }: Desk, entry: CronEntry): void {
  if (Number.isNaN(entry.at)) return;
  store
    .sql(
      `INSERT OR REPLACE INTO cron_entries (job, source, key, at, ended_at, ending, prompted, delivery, error, delivery_error, report)
       SELECT @job, @source, @key, @at, @ended_at, @ending, @prompted, @delivery, @error, @delivery_error, @report
       WHERE NOT EXISTS (SELECT 1 FROM cron_entries WHERE source = @source AND job = @job AND key = @key AND forgotten)`,
    )
    .run({
      ended_at: null,
      delivery: null,
      ...entry,
      prompted: Number(entry.prompted === true),
      error: keptError(entry.error),
      delivery_error: keptError(entry.delivery_error),
      report: entry.report ? keptText(entry.report, CRON_LIMITS.reply) : null,
    });
}

export interface HeldEntry extends Pick<CronEntry, 'job' | 'key' | 'ending' | 'error' | 'delivery'> {
  revision: number;
}

/** The entries of a source, or of one job in it, that Hermes still had at the last look. */
export function heldEntries({ store }: Desk, source: CronEntry['source'], job?: string): HeldEntry[] {
  const select = `SELECT revision, job, key, ending, error, delivery FROM cron_entries INDEXED BY cron_entries_in_hermes
                  WHERE pruned_at IS NULL AND source = ?`;
  return job === undefined
    ? store.sql<HeldEntry>(select).all(source)
    : store.sql<HeldEntry>(`${select} AND job = ?`).all(source, job);
}

/** From now on these age, as pruned sessions do. */
export function markPruned(desk: Desk, entries: HeldEntry[]): void {
  if (entries.length === 0) return;
  const now = countedTime(desk).getTime();
  for (const { revision } of entries)
    desk.store.sql('UPDATE cron_entries SET pruned_at = ? WHERE revision = ?').run(Math.round(now), revision);
}

/** Erases an entry's text for good. Its new revision has its run joined again. */
export function forgetEntry(
  { store }: Desk,
  { job, source, key }: Pick<CronEntry, 'job' | 'source' | 'key'>,
): void {
  store
    .sql(
      `INSERT OR REPLACE INTO cron_entries (job, source, key, at, ended_at, ending, prompted, pruned_at, forgotten)
       SELECT job, source, key, at, ended_at, ending, prompted, pruned_at, 1 FROM cron_entries
       WHERE source = ? AND job = ? AND key = ? AND NOT forgotten`,
    )
    .run(source, job, key);
}
