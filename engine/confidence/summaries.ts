import type { Alert } from '../../shared/alert.ts';
import { links } from '../../shared/links.ts';
import { type Drift, driftInWords, type RecordKey } from '../../shared/record.ts';
import { remembered } from '../store/remembered.ts';
import { getEpisodes } from '../episodes/episodes.ts';
import { readCronJobs } from '../hermes/cron.ts';
import { replaceAlerts } from '../store/alerts.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass } from '../store/pass.ts';
import { DRIFT_WINDOW } from './drift.ts';
import { lineageOf } from './lineage.ts';
import { loadLineage } from './skill-versions.ts';
import { type Detail, type Summary, summarise } from './summary.ts';
import { isTypical } from './use.ts';

/** The summary of something that was never used. */
export const UNUSED = summarise('skill', lineageOf([], []), []);

/** Rises with each new version of a skill of the record's name. */
const LATEST_VERSION = `(SELECT max(seq) FROM subjects JOIN versions ON subject_id = subjects.id
  WHERE records.kind = 'skill' AND subjects.kind = 'skill' AND subjects.name = records.name)`;

function rebuild(desk: Desk, key: RecordKey): void {
  const version = desk.store
    .sql(`SELECT ${LATEST_VERSION} FROM records WHERE kind = @kind AND name = @name`)
    .pluck()
    .get(key);
  const lineage = loadLineage(desk, key);
  if (lineage.placed.length === 0) {
    desk.store.sql('DELETE FROM records WHERE kind = @kind AND name = @name').run(key);
    return;
  }
  const successes = lineage.placed.slice(-DRIFT_WINDOW).filter(({ use }) => isTypical(use));
  const { summary, detail } = summarise(
    key.kind,
    lineage,
    getEpisodes(
      desk,
      successes.map(({ use }) => use.episode_id),
    ),
  );
  desk.store
    .sql(
      'UPDATE records SET changes = 0, use_count = ?, version = ?, drift = ?, summary = ?, detail = ? WHERE kind = ? AND name = ?',
    )
    .run(
      lineage.placed.length,
      version,
      summary.drift && JSON.stringify(summary.drift),
      JSON.stringify(summary),
      JSON.stringify(detail),
      key.kind,
      key.name,
    );
}

/**
 * Summarises the records that have changed, and says whether any is left. While history is still being read, only those that have
 * `multiplied` are, which shows something early and keeps the total work linear.
 */
export function summariseRecords(desk: Desk, pass: Pass, which: 'multiplied' | 'changed'): boolean {
  const where =
    which === 'multiplied'
      ? 'changes > 0 AND changes >= 8 * use_count'
      : `changes > 0 OR version IS NOT ${LATEST_VERSION}`;
  const keys = desk.store.sql<RecordKey>(`SELECT kind, name FROM records WHERE ${where}`).all();
  for (const [done, key] of keys.entries()) {
    if (done > 0 && pass.shouldYield()) {
      const total = desk.store.sql<number>('SELECT count(*) FROM records').pluck().get() ?? 0;
      pass.progress(total - (keys.length - done), total);
      return true;
    }
    rebuild(desk, key);
  }
  return false;
}

/**
 * A shift that began in a job's run is the job's, however many skills it loads: a skill speaks for it only where
 * the job's own record shows none. A deleted skill needs no alert.
 */
const DRIFTING = `
  SELECT kind, name, drift, min(kind = 'skill') FROM (
    SELECT * FROM records WHERE drift IS NOT NULL
      AND (kind = 'cron' OR name IN (SELECT name FROM subjects WHERE kind = 'skill' AND snapshot IS NOT NULL))
    ORDER BY name)
  GROUP BY coalesce((SELECT nullif(cron_job, '') FROM episode_rows WHERE id = drift ->> 'episode_id'), kind || ':' || name)`;

export function raiseDriftAlerts(desk: Desk): void {
  const drifting = desk.store.sql<RecordKey & { drift: string }>(DRIFTING).all();
  const jobs = drifting.some(({ kind }) => kind === 'cron') ? readCronJobs(desk.home.path).jobs : [];
  const alerts = drifting.map(({ kind, name, drift: text }): Alert => {
    const drift = JSON.parse(text) as Drift;
    const subject = kind === 'skill' ? name : (jobs.find((job) => job.id === name)?.name ?? name);
    return {
      id: `behavior_drift:${kind}:${name}:${drift.episode_id}`,
      alert_type: 'behavior_drift',
      subject,
      message: `${subject}: ${driftInWords(drift)}.`,
      at: drift.at,
      link: kind === 'skill' ? links.skill(name) : links.cronJob(name),
    };
  });
  replaceAlerts(desk, 'behavior_drift', alerts);
}

const parsed = new WeakMap<Desk, Map<string, { text: string; summary: Summary }>>();

/** Every screen reads all the summaries after each turn, which changes one or two. */
function summaryIn(desk: Desk, key: string, text: string): Summary {
  const known = parsed.get(desk) ?? new Map<string, { text: string; summary: Summary }>();
  const last = known.get(key);
  if (last?.text === text) return last.summary;
  const summary = JSON.parse(text) as Summary;
  parsed.set(desk, known.set(key, { text, summary }));
  return summary;
}

const everySummary = remembered('derived', (desk) => {
  const all = { skill: new Map<string, Summary>(), cron: new Map<string, Summary>() };
  const rows = desk.store
    .sql<[RecordKey['kind'], string, string]>(
      'SELECT kind, name, summary FROM records WHERE summary IS NOT NULL',
    )
    .raw()
    .all();
  for (const [kind, name, text] of rows) all[kind].set(name, summaryIn(desk, `${kind}:${name}`, text));
  return all;
});

/** Every summary of a kind, by name. One that has not changed is the same object as before, so none may be altered. */
export function summariesOf(desk: Desk, kind: RecordKey['kind']): ReadonlyMap<string, Summary> {
  return everySummary(desk)[kind];
}

export function storedRecord(desk: Desk, key: RecordKey): { summary: Summary; detail: Detail } {
  const row = desk.store
    .sql<{ summary: string; detail: string }>(
      'SELECT summary, detail FROM records WHERE kind = @kind AND name = @name AND summary IS NOT NULL',
    )
    .get(key);
  return row
    ? { summary: JSON.parse(row.summary) as Summary, detail: JSON.parse(row.detail) as Detail }
    : UNUSED;
}
