import { groupBy } from '../../../shared/group-by.ts';
import { dropNameIfUnused } from '../../episodes/job-names.ts';
import type { Desk } from '../../store/desk.ts';
import { forgetEntry } from './entries.ts';
import { joinRuns, type KeptEntry, type RunEpisode } from './join.ts';
import { modelErrorOf } from './model-errors.ts';
import { type RecordRow, recordOf } from './record.ts';

/** Something is new, changed or gone at this time in a job's history. */
export interface RecordChange {
  job: string;
  at: number;
}

const COLUMNS: (keyof RecordRow)[] = [
  'job',
  'at',
  'id',
  'until',
  'forgotten',
  'duration_ms',
  'episode_id',
  'output',
  'ending',
  'error',
  'script_error',
  'notices',
  'delivery',
  'delivery_error',
  'by_reflex',
  'api_calls',
  'tokens',
  'cost_usd',
];
const INSERT = `INSERT OR REPLACE INTO run_records (${COLUMNS.join()}) VALUES (${COLUMNS.map(() => '?').join()})`;
const WITHIN = 'job = ? AND at >= ? AND at < ?';
/** So many runs on each side of a change are looked at for a place to stop. */
const NEIGHBOURS = 12;

type Span = Pick<RecordRow, 'at' | 'until'>;

/** The starts of those runs that begin after all before them have ended. Joining can begin or stop at these. */
function breaksIn(spans: Span[]): number[] {
  let reached = spans[0]?.until ?? 0;
  return spans.slice(1).flatMap(({ at, until }) => {
    const isClear = at > reached;
    reached = Math.max(reached, until);
    return isClear ? at : [];
  });
}

/** A stretch that holds those times and two whole runs on each side, since a part may move to the run beside it. */
function stretchAround({ store }: Desk, job: string, first: number, last: number): [number, number] {
  const spans = (where: string, at: number): Span[] =>
    store
      .sql<Span>(`SELECT at, until FROM run_records WHERE job = ? AND ${where} LIMIT ${NEIGHBOURS}`)
      .all(job, at);
  const until = store.sql<number | null>(
    'SELECT max(ended_at) FROM cron_entries WHERE job = ? AND at BETWEEN ? AND ?',
  );
  const end = Math.max(last, until.pluck().get(job, first, last) ?? 0);
  return [
    breaksIn(spans('at < ? ORDER BY at DESC', first).reverse()).at(-2) ?? -Infinity,
    breaksIn(spans('at > ? ORDER BY at', end))[1] ?? Infinity,
  ];
}

function rejoinJob(desk: Desk, job: string, times: number[]): void {
  const { store } = desk;
  const within = [job, ...stretchAround(desk, job, Math.min(...times), Math.max(...times))];
  const runs = joinRuns(
    store.sql<RunEpisode>(`SELECT * FROM run_episodes WHERE ${WITHIN} ORDER BY at, episode_id`).all(within),
    store
      .sql<KeptEntry>(
        `SELECT job, source, key, at, ended_at, ending, prompted, delivery, forgotten, error, delivery_error
         FROM cron_entries WHERE ${WITHIN} ORDER BY at, key`,
      )
      .all(within),
  );
  const kept = store.sql<RecordRow>(`SELECT * FROM run_records WHERE ${WITHIN}`).all(within);
  const stale = new Map(kept.map((row) => [`${row.at} ${row.id}`, row]));
  let since = Infinity;
  for (const run of runs) {
    const record = recordOf(job, run, (session) => modelErrorOf(desk, session));
    if (record.forgotten) {
      for (const entry of run.entries) forgetEntry(desk, entry);
      Object.assign(record, { error: null, script_error: null, delivery_error: null });
    }
    const key = `${record.at} ${record.id}`;
    const before = stale.get(key);
    stale.delete(key);
    if (COLUMNS.every((column) => before?.[column] === record[column])) continue;
    store.sql(INSERT).run(COLUMNS.map((column) => record[column]));
    since = Math.min(since, record.at);
  }
  for (const { at, id } of stale.values()) {
    store.sql('DELETE FROM run_records WHERE job = ? AND at = ? AND id = ?').run(job, at, id);
    since = Math.min(since, at);
  }
  if (runs.some(({ episodes, entries }) => [...episodes, ...entries].some(({ forgotten }) => forgotten)))
    dropNameIfUnused(desk, job);
  if (since < Infinity)
    store
      .sql(
        'INSERT INTO changed_runs VALUES (?, ?) ON CONFLICT DO UPDATE SET since = min(since, excluded.since)',
      )
      .run(job, since);
}

/** Makes the records around these changes again. Call it in a transaction on the history and the index. */
export function rejoin(desk: Desk, changes: RecordChange[]): void {
  for (const [job, own] of groupBy(changes, (change) => change.job))
    rejoinJob(
      desk,
      job,
      own.map(({ at }) => at),
    );
}
