import type {
  EpisodeFacets,
  EpisodeFilter,
  EpisodePage,
  EpisodeRow,
} from '../../shared/contract/outcomes.ts';
import { boundsOf } from '../../shared/date-range.ts';
import { listSenders, personCondition } from '../episodes/people.ts';
import { type Condition, searchCondition } from '../episodes/search.ts';
import { jobNames } from '../episodes/job-names.ts';
import type { Desk } from '../store/desk.ts';
import { type OutcomeRow, outcomeFromRow } from './outcomes.ts';

/** In SQL, of the outcome `o`: the model never answered. */
export const UNANSWERED = "o.outcome = 'unknown' AND o.evidence ->> '$[0].code' IS 'provider_error'";

const OUTCOME_CONDITIONS = {
  success: "o.outcome = 'success'",
  confirmed: "o.outcome = 'success' AND o.confirmed",
  clean: "o.outcome = 'success' AND NOT o.confirmed",
  failure: "o.outcome = 'failure'",
  unknown: "o.outcome = 'unknown'",
  unanswered: UNANSWERED,
};

/** From this many, a page of a skill's episodes is found sooner by going back through time than by sorting them all. */
const MANY_USES = 1500;

function usesOfSkill(desk: Desk, skill: string): number {
  return (
    desk.store.sql<number>('SELECT count(*) FROM episode_skills WHERE skill = ?').pluck().get(skill) ?? 0
  );
}

/** For a skill, an episode that it had no part in is `unknown`, as in its record. */
function outcomeCondition({ outcome, skill }: EpisodeFilter): Condition {
  if (!outcome || skill === undefined)
    return { sql: outcome ? OUTCOME_CONDITIONS[outcome] : '1', params: [] };
  const aside =
    "+e.id IN (SELECT episode_id FROM uses WHERE kind = 'skill' AND name = ? AND outcome = 'unknown')";
  return {
    sql: `(${OUTCOME_CONDITIONS[outcome]} ${outcome === 'unknown' ? 'OR' : 'AND NOT'} ${aside})`,
    params: [skill],
  };
}

function conditionsOf(desk: Desk, filter: EpisodeFilter): Condition[] {
  const { skill, cron_job, model, platform, person, search, ids } = filter;
  const { since, until } = boundsOf(filter, desk.now());
  const where = (sql: string, value: string | undefined): Condition[] =>
    value === undefined ? [] : [{ sql, params: [value] }];
  // A sub-agent's work is part of the turn that asked for it, but it counts for the skills that it loads.
  const withSubagents = [skill, ids, platform, filter.subagents].some((each) => each !== undefined);
  return [
    { sql: withSubagents ? '1' : "e.kind <> 'subagent'", params: [] },
    outcomeCondition(filter),
    ...where(
      skill !== undefined && usesOfSkill(desk, skill) >= MANY_USES
        ? 'EXISTS (SELECT 1 FROM episode_skills WHERE episode_id = +e.id AND skill = ? LIMIT 1)'
        : 'e.id IN (SELECT episode_id FROM episode_skills WHERE skill = ?)',
      skill,
    ),
    ...where('e.cron_job = ?', cron_job),
    ...where('e.model = ?', model),
    ...where('e.platform = ?', platform),
    ...where('e.at >= ?', since || undefined),
    ...where('e.at < ?', filter.until && until),
    ...where('e.id IN (SELECT value FROM json_each(?))', ids && JSON.stringify(ids)),
    ...(person === undefined ? [] : [personCondition(desk, person, 'e')]),
    ...(search ? [searchCondition(desk, search, 'e')] : []),
  ];
}

type Row = Omit<EpisodeRow, 'skills' | keyof OutcomeRow> & OutcomeRow & { skills: string; seq: number };

function rowOf({ seq: _seq, skills, ...row }: Row): EpisodeRow {
  return { ...row, skills: JSON.parse(skills) as string[], ...outcomeFromRow(row) };
}

const JOIN = 'CROSS JOIN outcomes o ON o.episode_id = e.id';

const isBlank = (filter: EpisodeFilter): boolean =>
  Object.values(filter).every((value) => value === undefined);

function countOf(desk: Desk, { outcome, ...rest }: EpisodeFilter, { sql, params }: Condition): number {
  const { skill, ...others } = rest;
  if (skill !== undefined && !outcome && isBlank(others)) return usesOfSkill(desk, skill);
  // An outcome alone is counted from its index, with no look at each episode.
  const from =
    outcome && isBlank(rest)
      ? `outcomes o WHERE ${OUTCOME_CONDITIONS[outcome]} AND episode_id NOT IN (SELECT +id FROM episodes WHERE kind = 'subagent')`
      : `episodes e ${outcome ? JOIN : ''} WHERE ${sql}`;
  return (
    desk.store
      .sql<number>(`SELECT count(*) FROM ${from}`)
      .pluck()
      .get(...params) ?? 0
  );
}

/** Newest first. `after` is the `next` of the page before. */
export function listEpisodes(
  desk: Desk,
  filter: EpisodeFilter,
  limit: number,
  after?: EpisodePage['next'],
): EpisodePage {
  const conditions = conditionsOf(desk, filter);
  const where = conditions.map(({ sql }) => `(${sql})`).join(' AND ');
  const params = conditions.flatMap((condition) => condition.params);
  // The page is chosen first: SQLite would fetch every match's request and skills before it sorted them.
  const rows = desk.store
    .sql<Row>(
      `SELECT e.seq, e.id, session_id, message_id, e.at, platform, cron_job, request,
         outcome, confirmed, probability, evidence, judged_by,
         (SELECT json_group_array(skill ORDER BY position) FROM episode_skills WHERE episode_id = e.id) AS skills
       FROM episodes e ${JOIN} WHERE e.seq IN (
         SELECT e.seq FROM episodes e ${JOIN} WHERE ${where} AND (e.at, e.seq) < (?, ?)
         ORDER BY e.at DESC, e.seq DESC LIMIT ?)
       ORDER BY e.at DESC, e.seq DESC`,
    )
    .all(...params, after?.at ?? '~', after?.seq ?? 0, limit + 1);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    episodes: rows.slice(0, limit).map(rowOf),
    next: last ? { at: last.at, seq: last.seq } : null,
    total: after ? null : last ? countOf(desk, filter, { sql: where, params }) : rows.length,
  };
}

type Facet = EpisodeFacets['model'][number];

/** The values that each filter can take. */
export function episodeFacets(desk: Desk): EpisodeFacets {
  // From each value to the next in the column's index, with no pass over the episodes.
  const distinct = (column: string, table = 'episode_rows'): Facet[] =>
    desk.store
      .sql<Facet>(
        `WITH RECURSIVE found(value) AS (
           SELECT min(${column}) FROM ${table} WHERE ${column} IS NOT NULL
           UNION ALL SELECT (SELECT min(${column}) FROM ${table} WHERE ${column} > value) FROM found WHERE value IS NOT NULL)
         SELECT value AS id, value AS label FROM found WHERE value IS NOT NULL`,
      )
      .all();
  const senders = listSenders(desk);
  const delegated = desk.store
    .sql<{ platform: string }>("SELECT platform FROM episode_rows WHERE kind = 'subagent' LIMIT 1")
    .all();
  const platforms = new Set([...senders, ...delegated].map(({ platform }) => platform));
  const jobs = jobNames(desk);
  const people = new Map(
    senders.flatMap(({ person, name }) =>
      person ? [[person, person === 'owner' ? 'You' : (name ?? person)] as const] : [],
    ),
  );
  return {
    skill: distinct('skill', 'episode_skills'),
    cron_job: distinct('cron_job').map(({ id }) => ({ id, label: jobs.get(id) || id })),
    model: distinct('model'),
    platform: [...platforms].sort().map((id) => ({ id, label: id })),
    person: [...people].map(([id, label]) => ({ id, label })),
  };
}
