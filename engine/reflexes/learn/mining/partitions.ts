import type { Desk } from '../../../store/desk.ts';
import { type HistoryRow, WINDOW } from '../../verify/backtest/history.ts';
import { FEWEST_EPISODES } from '../compiling/example.ts';

/** Episodes that are mined together: a cron job's, or one person's with one program. */
export type Bucket = { job: string } | { person: string; head: string };

/** A bucket, or one subcommand's share of a bucket that has outgrown the window. */
export interface Partition {
  bucket: string;
  lead: string;
}

export const bucketName = (bucket: Bucket): string => JSON.stringify(bucket);
export const bucketOf = ({ bucket }: Partition): Bucket => JSON.parse(bucket) as Bucket;

export function enqueue(desk: Desk, { bucket, lead }: Partition): void {
  desk.store.sql('INSERT OR IGNORE INTO mining_queue VALUES (?, ?)').run(bucket, lead);
}

/** The subcommands that get a partition of their own, so that a busy one does not crowd the others out. */
export function ownLeads(desk: Desk, bucket: string): string[] {
  const leads = desk.store
    .sql<{ lead: string; all: number; unsaid: number }>(
      `SELECT lead, count(*) AS "all", sum(NOT lead_said) AS unsaid FROM filed_requests
       WHERE bucket = ? AND outcome = 'success' GROUP BY lead`,
    )
    .all(bucket);
  if (leads.reduce((sum, { all }) => sum + all, 0) <= WINDOW.turn) return [];
  return leads
    .filter(({ lead, all, unsaid }) => lead !== '' && unsaid >= FEWEST_EPISODES && unsaid * 10 >= all)
    .map(({ lead }) => lead);
}

/** The newest episodes in a person's partition, newest first. */
export function rowsIn(desk: Desk, partition: Partition, own: string[]): HistoryRow[] {
  return desk.store
    .sql<HistoryRow>(
      `SELECT episode_id AS id, outcome FROM filed_requests WHERE bucket = @bucket AND outcome = 'success'
       AND iif(@lead = '', lead NOT IN (SELECT value FROM json_each(@own)), lead = @lead)
       ORDER BY at DESC LIMIT @limit`,
    )
    .all({ ...partition, own: JSON.stringify(own), limit: WINDOW.turn });
}
