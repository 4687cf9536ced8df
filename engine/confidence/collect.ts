import { createHash } from 'node:crypto';
import type { Episode } from '../../shared/episode.ts';
import { episodesForgottenSince, getEpisode } from '../episodes/episodes.ts';
import { outcomeOf } from '../outcomes/outcomes.ts';
import { readCursor, writeCursor } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import type { Pass } from '../store/pass.ts';
import { incidentOf } from './incident.ts';
import { recordSkillCalls } from './skill-calls.ts';

const BATCH = 500;

interface Change {
  id: string;
  revision: number;
}

/** What an episode's row needs besides the columns that SQLite copies itself. */
interface Known extends Pick<Episode, 'request' | 'cron_job' | 'at'> {
  tools: string;
  troubled: number;
  skills: string;
}

function touch(desk: Desk, kind: string, name: string): void {
  if (kind === 'all') return;
  desk.store
    .sql(
      'INSERT INTO records (kind, name, changes) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET changes = changes + 1',
    )
    .run(kind, name);
}

function removeUses(desk: Desk, id: string): void {
  const removed = desk.store
    .sql<{ kind: string; name: string }>('SELECT kind, name FROM uses WHERE episode_id = ?')
    .all(id);
  if (removed.length === 0) return;
  desk.store.sql('DELETE FROM uses WHERE episode_id = ?').run(id);
  desk.store.sql('DELETE FROM skill_calls WHERE episode_id = ?').run(id);
  for (const { kind, name } of removed) touch(desk, kind, name);
}

/** Most episodes are clean cron runs, whose steps need not be unpacked. */
function incidentFrom(desk: Desk, id: string, { tools, troubled }: Known): string | null {
  const episode = troubled || tools.includes('"skill_') ? getEpisode(desk, id) : undefined;
  if (!episode) return null;
  recordSkillCalls(desk, episode);
  const outcome = troubled ? outcomeOf(desk, id) : null;
  const incident = outcome && incidentOf(episode, outcome);
  return incident && JSON.stringify(incident);
}

function addUses(desk: Desk, id: string): void {
  const known = desk.store
    .sql<Known>(
      `SELECT e.at, cron_job, tools, iif(cron_job IS NULL, '', request) AS request, outcome = 'failure' OR errors > 0 AS troubled,
         (SELECT json_group_array(json_array(skill, text_hash, via)) FROM episode_skills WHERE episode_id = e.id) AS skills
       FROM episodes e JOIN outcomes o ON o.episode_id = e.id WHERE e.id = ?`,
    )
    .get(id);
  if (!known) return;
  const incident = incidentFrom(desk, id, known);
  const add = (kind: string, name: string, text_hash: string | null, carried = false): void => {
    desk.store
      .sql(
        `INSERT INTO uses SELECT ?, ?, ?, position, e.id, session_id, outcome, confirmed, ?, ?, model, platform, sender,
           shared_chat, by_reflex, api_calls, tool_calls, ?, errors, tokens, cost_usd, usage_exact, duration_ms, ?
         FROM episodes e JOIN outcomes o ON o.episode_id = e.id WHERE e.id = ?`,
      )
      .run(
        kind,
        name,
        Date.parse(known.at),
        text_hash,
        Number(carried),
        kind === 'all' ? '' : known.tools,
        kind === 'all' ? null : incident,
        id,
      );
    touch(desk, kind, name);
  };
  add('all', '', null);
  for (const [skill, hash, via] of JSON.parse(known.skills) as [string, string | null, string][])
    add('skill', skill, hash, via === 'carried');
  // A job's instructions are its prompt and the skills that it loads.
  if (known.cron_job)
    add(
      'cron',
      known.cron_job,
      createHash('sha256')
        .update(known.request + known.skills)
        .digest('hex')
        .slice(0, 16),
    );
}

/** Applies what changed after a cursor, a batch to a transaction, and says whether any is left. */
function follow(
  desk: Desk,
  pass: Pass,
  cursor: string,
  after: (revision: number) => Change[],
  apply: (id: string) => void,
): boolean {
  for (;;) {
    const changes = after(Number(readCursor(desk, cursor) ?? 0));
    const last = changes.at(-1);
    if (!last) return false;
    desk.store.transaction('derived', () => {
      for (const { id } of changes) apply(id);
      writeCursor(desk, cursor, `${last.revision}`);
    });
    if (pass.shouldYield()) return true;
  }
}

/** Brings the `uses` table up to date, and says whether work is left. An outcome's revision rises with its episode's. */
export function collectUses(desk: Desk, pass: Pass): boolean {
  const forgotten = (revision: number) => episodesForgottenSince(desk, revision, BATCH);
  const judged = (revision: number) =>
    desk.store
      .sql<Change>(
        'SELECT episode_id AS id, revision FROM outcomes WHERE revision > ? ORDER BY revision LIMIT ?',
      )
      .all(revision, BATCH);
  const replace = (id: string): void => {
    removeUses(desk, id);
    addUses(desk, id);
  };
  return (
    follow(desk, pass, 'uses:forgotten', forgotten, (id) => removeUses(desk, id)) ||
    follow(desk, pass, 'uses:judged', judged, replace)
  );
}
