import { getEpisodes } from '../episodes/episodes.ts';
import { skillTexts } from '../episodes/skill-texts.ts';
import { isBrokenRun } from '../reflexes/learn/mining/broken.ts';
import { type Follower, follow } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { type WastePattern, wastePatterns } from './patterns.ts';

const SAMPLE = 200;
/** A sample is read again once this share of it is new. */
const RENEWAL = 0.1;

/** What a job's latest runs under its present prompt showed. */
export interface WasteSample {
  job: string;
  runs: number;
  patterns: WastePattern[];
}

function latestRuns(desk: Desk, job: string): { ids: string[]; failed: string[] } {
  const runs = desk.store
    .sql<{ id: string; request_id: number; outcome: string }>(
      `SELECT id, request_id, outcome FROM episode_rows e CROSS JOIN outcomes ON episode_id = id
       WHERE cron_job = ? AND kind = 'cron' AND NOT by_reflex AND ending = 'replied' ORDER BY e.at DESC LIMIT ${SAMPLE}`,
    )
    .all(job);
  // A failure is an incident's business, and looking into one is no waste.
  const own = runs.filter(({ request_id }) => request_id === runs[0]?.request_id).reverse();
  const idsOf = (failed: boolean): string[] =>
    own.filter(({ outcome }) => (outcome === 'failure') === failed).map(({ id }) => id);
  return { ids: idsOf(false), failed: idsOf(true) };
}

function readSample(desk: Desk, job: string, before: string[]): void {
  const { ids, failed } = latestRuns(desk, job);
  const kept = ids.filter((id) => before.includes(id)).length;
  if (Math.max(ids.length, before.length) - kept < Math.max(1, ids.length * RENEWAL)) {
    desk.store.sql('UPDATE waste_samples SET stale = 0 WHERE job = ?').run(job);
    return;
  }
  const episodes = getEpisodes(desk, ids).filter((episode) => !isBrokenRun(episode));
  const patterns = wastePatterns(
    episodes,
    getEpisodes(desk, failed),
    ({ name, text_hash }) =>
      skillTexts(desk, name).findLast(({ hash }) => !text_hash || hash === text_hash)?.text ?? '',
  );
  desk.store
    .sql('UPDATE waste_samples SET stale = 0, episodes = ?, runs = ?, patterns = ? WHERE job = ?')
    .run(JSON.stringify(ids), episodes.length, JSON.stringify(patterns), job);
}

const marking = (cursor: string, table: Follower['table'], sql: string): Follower => ({
  cursor,
  table,
  take: (desk, revisions) => void desk.store.sql(sql).run(revisions),
});

const FOLLOWERS = [
  marking(
    'waste:judged',
    'outcomes',
    `INSERT INTO waste_samples (job) SELECT DISTINCT cron_job FROM outcomes o CROSS JOIN episode_rows ON id = episode_id
     WHERE o.revision > @after AND o.revision <= @through AND cron_job <> '' ON CONFLICT DO UPDATE SET stale = 1`,
  ),
  marking('waste:forgotten', 'forgotten_episodes', 'UPDATE waste_samples SET stale = @through > @after'),
];

/** Looks for waste in the jobs whose runs have changed. */
export function findWaste(desk: Desk, pass: Pass): PassResult {
  if (follow(desk, pass, FOLLOWERS).more) return { more: true };
  const stale = desk.store
    .sql<{ job: string; episodes: string }>('SELECT job, episodes FROM waste_samples WHERE stale')
    .all();
  for (const [done, { job, episodes }] of stale.entries()) {
    if (done > 0 && pass.shouldYield()) return { more: true };
    readSample(desk, job, JSON.parse(episodes) as string[]);
  }
  return {};
}

export function wasteSamples(desk: Desk): WasteSample[] {
  return desk.store
    .sql<Omit<WasteSample, 'patterns'> & { patterns: string }>(
      "SELECT job, runs, patterns FROM waste_samples WHERE patterns <> '[]'",
    )
    .all()
    .map((row) => ({ ...row, patterns: JSON.parse(row.patterns) as WastePattern[] }));
}
