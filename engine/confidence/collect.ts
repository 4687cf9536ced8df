import { DAY_MS } from '../../shared/time.ts';
import { getEpisodes } from '../episodes/episodes.ts';
import { UNANSWERED } from '../outcomes/listing.ts';
import { type Follower, follow } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass, PassResult } from '../store/pass.ts';
import { type RecordDay, retotalDays } from './day-totals.ts';
import { setAsideBystanders } from './set-aside.ts';
import { recordSkillCalls } from './skill-calls.ts';

const COPIED = `episode_id, session_id, outcome, confirmed, model, platform, sender, shared_chat, cron_job, by_reflex,
  api_calls, tool_calls, errors, tokens, cost_usd, usage_exact, duration_ms`;

/** Every statement here is about one batch of episodes, whose ids are its parameter. */
const IN_BATCH = 'IN (SELECT value FROM json_each(?))';

/** A job's instructions are its prompt and the skills that it loads. */
const INSTRUCTIONS = `short_hash((SELECT hash FROM requests WHERE id = request_id) ||
  (SELECT json_group_array(json_array(skill, text_hash, via)) FROM episode_skills WHERE episode_id = batch.episode_id))`;

/** An episode is a use of the whole home, of each of its skills and of its cron job. One pass looks each up once. */
const ADD = `
  WITH batch AS MATERIALIZED (
    SELECT round(unixepoch(e.at, 'subsec') * 1000) AS at, position, ${COPIED}, tools, failure, request_id,
      ${UNANSWERED} AS unanswered
    FROM json_each(?) ids CROSS JOIN episode_rows e ON e.id = ids.value CROSS JOIN outcomes o ON episode_id = e.id)
  INSERT INTO uses (kind, name, text_hash, carried, tools, failure, unanswered, at, position, ${COPIED})
  SELECT 'all', '', NULL, 0, '', NULL, unanswered, at, position, ${COPIED} FROM batch
  UNION ALL
  SELECT 'skill', skill, text_hash, via = 'carried', tools, failure, unanswered, at, batch.position, ${COPIED}
  FROM batch CROSS JOIN episode_skills USING (episode_id)
  UNION ALL
  SELECT 'cron', cron_job, ${INSTRUCTIONS}, 0, tools, failure, unanswered, at, position, ${COPIED} FROM batch WHERE cron_job <> ''`;

const SEVERAL_SKILLS = '(SELECT count(*) FROM episode_skills WHERE episode_id = episode_rows.id) > 1';

function addUses(desk: Desk, ids: string): void {
  desk.store.sql(ADD).run(ids);
  const calling = desk.store
    .sql<string>(
      `SELECT id FROM episode_rows WHERE id ${IN_BATCH} AND (instr(tools, '"skill_') OR ${SEVERAL_SKILLS})`,
    )
    .pluck()
    .all(ids);
  for (const episode of getEpisodes(desk, calling)) {
    recordSkillCalls(desk, episode);
    setAsideBystanders(desk, episode);
  }
}

/** Counts the batch's present uses as changes to their records, and returns their days. */
function noteUses({ store }: Desk, ids: string): RecordDay[] {
  const days = store
    .sql<RecordDay & { count: number }>(
      `SELECT kind, name, at - at % ${DAY_MS} AS day, count(*) AS count
       FROM uses INDEXED BY uses_by_episode WHERE episode_id ${IN_BATCH} GROUP BY 1, 2, 3`,
    )
    .all(ids);
  const note = store.sql(
    'INSERT INTO records (kind, name, changes) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET changes = changes + excluded.changes',
  );
  for (const { kind, name, count } of days) if (kind !== 'all') note.run(kind, name, count);
  return days.map(({ kind, name, day }) => ({ kind, name, day }));
}

/** Gives these episodes the uses that they have now: none, if they are forgotten. */
function replaceUses(desk: Desk, episodeIds: string[]): void {
  const ids = JSON.stringify(episodeIds);
  const before = noteUses(desk, ids);
  for (const table of before.length > 0 ? ['uses', 'skill_calls'] : [])
    desk.store.sql(`DELETE FROM ${table} WHERE episode_id ${IN_BATCH}`).run(ids);
  addUses(desk, ids);
  retotalDays(desk, [...before, ...noteUses(desk, ids)]);
}

function usesFollowing(table: Follower['table'], idColumn: string, cursor: string): Follower {
  const select = `SELECT ${idColumn} FROM ${table} WHERE revision > @after AND revision <= @through ORDER BY revision`;
  return {
    cursor,
    table,
    batch: 4000,
    take: (desk, revisions) => replaceUses(desk, desk.store.sql<string>(select).pluck().all(revisions)),
  };
}

/** An outcome's revision rises with its episode's. */
const FOLLOWERS = [
  usesFollowing('forgotten_episodes', 'id', 'uses:forgotten'),
  usesFollowing('outcomes', 'episode_id', 'uses:judged'),
];

/** Brings the `uses` table up to date. */
export function collectUses(desk: Desk, pass: Pass): PassResult {
  return follow(desk, pass, FOLLOWERS);
}
