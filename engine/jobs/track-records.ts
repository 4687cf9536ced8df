import type { CronRow } from '../../shared/record.ts';
import type { Window } from '../../shared/time.ts';
import { byUrgency, cronRows } from '../confidence/records.ts';
import { jobNames } from '../episodes/job-names.ts';
import type { Desk } from '../store/desk.ts';
import { incidentCause, troubleSince } from './incidents.ts';
import { openStretches } from './listing.ts';

const NO_SCORE = { confidence_score: null, confidence_low: null, confidence_high: null };
const DOUBTFUL = 0.5;

const NEVER_RECOVERED = `SELECT DISTINCT job FROM job_summaries, json_each(stretches) WHERE value ->> 'to' IS NULL AND value ->> 'kind' <> 'undelivered'`;

/**
 * The jobs' track records. A job with an open incident is failing, and a score from its better days is withheld. So is
 * that of a job that was paused or removed in its trouble.
 */
export function jobRecords(desk: Desk, window: Window): CronRow[] {
  const open = openStretches(desk);
  const stopped = new Set(desk.store.sql<string>(NEVER_RECOVERED).pluck().all());
  const names = jobNames(desk);
  return cronRows(desk, window)
    .map((record) => {
      const row = { ...record, name: names.get(record.id) ?? record.name };
      const troubles = open.get(row.id);
      if (!troubles && !stopped.has(row.id)) return row;
      const failing = troubles
        ?.map((each) => `has ${troubleSince(each)}: ${incidentCause(each).replace(/\.$/, '')}`)
        .join('; and ');
      return {
        ...row,
        failing: failing ?? row.failing,
        ...((row.confidence_score ?? 0) >= DOUBTFUL && NO_SCORE),
      };
    })
    .sort(byUrgency);
}
