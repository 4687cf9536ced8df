import { z } from 'zod';
import { type Actor, requireOperator, THE_DESK } from '../../shared/actor.ts';
import { type Forgetting, KeepDays } from '../../shared/contract/episodes.ts';
import { DAY_MS } from '../../shared/time.ts';
import { plural } from '../../shared/words.ts';
import { audit } from '../store/audit.ts';
import type { Desk } from '../store/desk.ts';
import type { PassResult } from '../store/pass.ts';
import { defineSettings } from '../store/settings.ts';
import { ageingTime } from './counted-time.ts';
import { calledSql, delegatedEpisodes, getEpisode, latestRevision } from './episodes.ts';
import { identityOf } from './identity.ts';
import { personCondition } from './people.ts';
import { type Condition, removeFromSearch } from './search.ts';

export const retention = defineSettings('history', z.object({ keep_days: KeepDays.default(null) }));

const EXPIRED_AT_ONCE = 2000;

function conditionOf(desk: Desk, which: Forgetting): Condition {
  if ('ids' in which)
    return { sql: 'id IN (SELECT value FROM json_each(?))', params: [JSON.stringify(which.ids)] };
  if ('session_id' in which) return { sql: 'session_id = ?', params: [which.session_id] };
  if ('before' in which) return { sql: 'at < ?', params: [new Date(which.before).toISOString()] };
  if ('person' in which) return personCondition(desk, which.person);
  return { sql: 'session_id IN (SELECT id FROM read_sessions WHERE pruned_at IS NOT NULL)', params: [] };
}

/** With the work that they delegated, at any depth. */
function withDelegated(desk: Desk, ids: string[]): string[] {
  const delegates = desk.store.sql(`SELECT 1 FROM episode_rows WHERE id = ? AND ${calledSql('delegate')}`);
  const all = new Set(ids);
  for (const id of all) {
    const episode = delegates.get(id) ? getEpisode(desk, id) : undefined;
    for (const child of episode ? delegatedEpisodes(desk, episode) : []) all.add(child.id);
  }
  return [...all];
}

export function episodesToForget(desk: Desk, which: Forgetting): string[] {
  const { sql, params } = conditionOf(desk, which);
  return withDelegated(
    desk,
    desk.store.sql<string>(`SELECT id FROM episodes WHERE ${sql}`).pluck().all(params),
  );
}

/** Replaces an episode with a tombstone; returns its place in the search index. */
function bury(desk: Desk, id: string): number[] {
  const { store } = desk;
  const episode = getEpisode(desk, id);
  if (!episode) return [];
  const { request_key, first_call } = identityOf(episode);
  store
    .sql('INSERT OR REPLACE INTO forgotten_episodes VALUES (?, ?, ?, ?, ?, ?)')
    .run(id, latestRevision(desk) + 1, episode.session_id, episode.position, request_key, first_call);
  const seqs = store.sql<number>('DELETE FROM episode_rows WHERE id = ? RETURNING seq').pluck().all(id);
  store.sql('DELETE FROM episode_bodies WHERE seq = ?').run(seqs);
  store.sql('DELETE FROM episode_skills WHERE episode_id = ?').run(id);
  return seqs;
}

/** Removes episodes that an earlier release made of rows which are no requests. Their work is now another's. */
export function withdrawEpisodes(desk: Desk, ids: string[]): void {
  for (const id of ids) {
    removeFromSearch(desk, bury(desk, id));
    // The tombstone tells the later stages, and must match no turn.
    desk.store.sql("UPDATE forgotten_episodes SET request_key = '', position = -1 WHERE id = ?").run(id);
  }
}

const UNREFERENCED = `
  DELETE FROM requests WHERE NOT EXISTS (SELECT 1 FROM episode_rows WHERE request_id = requests.id);
  DELETE FROM skill_texts WHERE NOT EXISTS (SELECT 1 FROM episode_skills s WHERE s.skill = skill_texts.skill AND text_hash = hash);
  DELETE FROM skill_text_bodies WHERE hash NOT IN (SELECT hash FROM skill_texts);
  DELETE FROM sender_names WHERE (platform, sender) NOT IN (SELECT platform, sender FROM episode_rows WHERE sender IS NOT NULL);`;

/** A model's reason may quote its episode and the turn after it, which may be in the session that went on from this one. */
const BLANK_REASONS = `
  WITH gone AS (SELECT id, session_id FROM forgotten_episodes WHERE id IN (SELECT value FROM json_each(?))),
    sessions AS (SELECT session_id FROM gone UNION SELECT continues FROM read_sessions WHERE id IN (SELECT session_id FROM gone))
  UPDATE verdicts SET reason = '' WHERE judged_by = 'model'
    AND episode_id IN (SELECT id FROM gone UNION SELECT id FROM episode_rows WHERE session_id IN sessions)`;

function erase(desk: Desk, actor: Actor, ids: string[], reason: string): number {
  const { store } = desk;
  if (ids.length === 0) return 0;
  const seqs = store.transaction(['history', 'derived'], () => {
    const buried = ids.flatMap((id) => bury(desk, id));
    store.db.exec(UNREFERENCED);
    removeFromSearch(desk, buried);
    return buried;
  });
  store.sql(BLANK_REASONS).run(JSON.stringify(ids));
  audit(desk, actor, { action: 'forget', subject: 'history', reason, detail: { episodes: seqs.length } });
  return seqs.length;
}

function describe(which: Forgetting): string {
  if ('ids' in which) return 'Chosen episodes';
  if ('session_id' in which) return `The episodes of session ${which.session_id}`;
  if ('before' in which) return `Episodes before ${which.before}`;
  return 'person' in which ? `The episodes of ${which.person}` : 'Episodes that Hermes has pruned';
}

/** Erases episodes from the desk for good: they are not read again, though Hermes may still have them. */
export function forgetEpisodes(desk: Desk, actor: Actor, which: Forgetting): number {
  requireOperator(actor, 'forget episodes');
  return erase(desk, actor, episodesToForget(desk, which), describe(which));
}

/** Forgets what Hermes pruned longer ago than the operator wants it kept. */
export function applyRetention(desk: Desk): PassResult {
  if (!desk.store.sql('SELECT 1 FROM read_sessions WHERE pruned_at IS NOT NULL').get()) return {};
  // Time is counted without a limit too, since one may be set later.
  const { sure } = ageingTime(desk);
  const { keep_days } = retention.read(desk);
  if (keep_days === null) return {};
  const ids = desk.store
    .sql<string>(
      `SELECT e.id FROM read_sessions s CROSS JOIN episode_rows e ON e.session_id = s.id WHERE s.pruned_at <= ? LIMIT ?`,
    )
    .pluck()
    .all(new Date(sure - keep_days * DAY_MS).toISOString(), EXPIRED_AT_ONCE);
  erase(
    desk,
    THE_DESK,
    withDelegated(desk, ids),
    `Pruned by Hermes at least ${plural(keep_days, 'day')} ago`,
  );
  return { more: ids.length === EXPIRED_AT_ONCE };
}
