import type { Evidence, Outcome } from '../../shared/outcome.ts';
import { once } from '../../shared/once.ts';
import { HOUR_MS } from '../../shared/time.ts';
import { getEpisode, getEpisodes } from '../episodes/episodes.ts';
import type { Failure } from '../outcomes/failure.ts';
import { UNANSWERED } from '../outcomes/listing.ts';
import { isHousekeeping } from '../steps/role.ts';
import { type Follower, followToTheEnd } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { classifyRun, lineOf, type RunFacts } from './classify.ts';
import { callsOf, SAMPLED_RUNS } from './usual-work.ts';
import { type RunRecord, runRecords, takeChangedRuns } from './records/runs.ts';

const MARK = `INSERT INTO job_summaries (job, unjudged_from) VALUES (?, ?)
  ON CONFLICT DO UPDATE SET unjudged_from = min(coalesce(unjudged_from, excluded.unjudged_from), excluded.unjudged_from)`;
const IN_REVISIONS = 'revision > @after AND revision <= @through';
/** A run may begin this long before its episode does: its script runs first. */
const SCRIPT_MS = HOUR_MS;

/** An outcome can change while the run's record does not, as by a verdict. */
const judged: Follower = {
  cursor: 'jobs:outcomes',
  table: 'outcomes',
  take({ store }, revisions) {
    const jobs = store.sql<{ job: string; at: number }>(
      `SELECT job, min(r.at) AS at FROM outcomes CROSS JOIN run_episodes r USING (episode_id) WHERE ${IN_REVISIONS} GROUP BY job`,
    );
    for (const { job, at } of jobs.all(revisions)) store.sql(MARK).run(job, at - SCRIPT_MS);
    store
      .sql(
        `DELETE FROM unanswered_chats WHERE episode_id IN (SELECT episode_id FROM outcomes WHERE ${IN_REVISIONS})`,
      )
      .run(revisions);
    store
      .sql(
        `INSERT INTO unanswered_chats
         SELECT e.id, round(unixepoch(e.at, 'subsec') * 1000), session_id, model
         FROM outcomes o INDEXED BY outcomes_by_revision CROSS JOIN episode_rows e ON e.id = o.episode_id
         WHERE o.revision > @after AND o.revision <= @through AND ${UNANSWERED} AND e.kind = 'turn'`,
      )
      .run(revisions);
  },
};

const forgotten: Follower = {
  cursor: 'jobs:forgotten',
  table: 'forgotten_episodes',
  take({ store }, revisions) {
    store
      .sql(
        `DELETE FROM unanswered_chats WHERE episode_id IN (SELECT id FROM forgotten_episodes WHERE ${IN_REVISIONS})`,
      )
      .run(revisions);
  },
};

/** The jobs that have runs to be judged, each with the time of the first. */
export function unjudgedJobs(desk: Desk): Map<string, number> {
  followToTheEnd(desk, [forgotten, judged]);
  desk.store.transaction('derived', () => {
    for (const { job, since } of takeChangedRuns(desk)) desk.store.sql(MARK).run(job, since);
  });
  const marked = desk.store.sql<[string, number]>(
    'SELECT job, unjudged_from FROM job_summaries WHERE unjudged_from IS NOT NULL',
  );
  return new Map(marked.raw().all());
}

interface EpisodeRow extends Pick<Outcome, 'outcome' | 'judged_by'> {
  evidence: string;
  failure: string | null;
  tools: string;
  model: string | null;
  request_id: number;
}

const EPISODE = `SELECT outcome, judged_by, evidence, failure, tools, model, request_id
  FROM episode_rows CROSS JOIN outcomes ON episode_id = id WHERE id = ?`;
const EARLIER = `SELECT episode_id FROM (SELECT episode_id, prompt FROM judged_runs WHERE job = ? AND answered
  ORDER BY at DESC LIMIT ${SAMPLED_RUNS}) WHERE prompt = ?`;
const INSERT = `INSERT INTO judged_runs (job, at, id, episode_id, status, status_alone, cause, silent, answered, delivered,
  undelivered, worked, prompt, model, by_reflex, duration_ms, calls, tokens, cost_usd) VALUES (${'?, '.repeat(18)}?)`;
const JUDGED = `UPDATE job_summaries SET unjudged_from = NULL, unsummarised_from = min(coalesce(unsummarised_from, @from), @from)
  WHERE job = @job`;

/** A run that was handed a script's output has looked at something, and a reflex does just what was approved. */
function worked(record: RunRecord, row: EpisodeRow | undefined, facts: RunFacts): boolean | null {
  if (!row || record.by_reflex || row.judged_by === 'operator') return null;
  if ((JSON.parse(row.tools) as string[]).some((tool) => !isHousekeeping({ tool, args: {} }))) return true;
  return facts.episode()?.inputs.some(({ name }) => name === 'script' || name === 'monitor_change')
    ? null
    : false;
}

/** Judges a job's runs from a time on. Call it in a transaction. */
export function judgeRuns(desk: Desk, job: string, from: number, skills: readonly string[]): void {
  const { store } = desk;
  store.sql('DELETE FROM judged_runs WHERE job = ? AND at >= ?').run(job, from);
  const [insert, episodeRow] = [store.sql(INSERT), store.sql<EpisodeRow>(EPISODE)];
  const known = new Map<string, string[]>();
  const callsIn = (id: string): string[] => {
    const calls = known.get(id) ?? getEpisodes(desk, [id]).flatMap(callsOf);
    known.set(id, calls);
    return calls;
  };
  for (const record of runRecords(desk, job, { from })) {
    const { episode_id, ending } = record;
    const row = episodeRow.get(episode_id);
    const facts: RunFacts = {
      record,
      outcome: row
        ? {
            outcome: row.outcome,
            judged_by: row.judged_by,
            evidence: JSON.parse(row.evidence) as Evidence[],
            failure: JSON.parse(row.failure ?? 'null') as Failure | null,
          }
        : null,
      episode: once(() => (episode_id === null ? undefined : getEpisode(desk, episode_id))),
      earlier: () =>
        store
          .sql<string>(EARLIER)
          .pluck()
          .all(job, row?.request_id ?? null)
          .map(callsIn),
      skills,
    };
    const { status, cause } = classifyRun(facts);
    const answered = (ending === 'reported' || ending === 'silent') && status !== 'no_reply';
    const effort = answered && (status === 'ok' || status === 'unknown') ? worked(record, row, facts) : null;
    // Hermes also tries to deliver word of a failure, which is no report.
    const undelivered = record.delivery === 'failed' && (answered || status === 'undelivered');
    insert.run(
      [job, record.at, record.id, episode_id, status, status, cause],
      [ending === 'silent' || ending === 'skipped', answered, record.delivery === 'delivered'].map(Number),
      undelivered ? (lineOf(record.delivery_error) ?? '') : null,
      [effort === null ? null : Number(effort), row?.request_id ?? null, row?.model ?? null],
      [Number(record.by_reflex), record.duration_ms, record.api_calls, record.tokens, record.cost_usd],
    );
  }
  store.sql(JUDGED).run({ job, from });
}
