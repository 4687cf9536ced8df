import type { Episode } from '../../shared/episode.ts';
import { meansSilence } from '../hermes/turn.ts';
import type { Desk } from '../store/desk.ts';
import { shortHash } from '../text/short-hash.ts';
import { packBody } from './body.ts';
import { latestRevision } from './episodes.ts';

const COLUMNS: Record<string, (episode: Episode) => string | number | boolean | null> = {
  session_id: (e) => e.session_id,
  message_id: (e) => e.message_id,
  position: (e) => e.position,
  kind: (e) => e.kind,
  at: (e) => e.at,
  duration_ms: (e) => e.duration_ms,
  platform: (e) => e.platform,
  sender: (e) => e.sender,
  shared_chat: (e) => e.shared_chat,
  cron_job: (e) => e.cron_job,
  cwd: (e) => e.cwd,
  model: (e) => e.model,
  request_exact: (e) => e.request_exact,
  unknown_shape: (e) => e.unknown_shape,
  ending: (e) => e.ending,
  silent: (e) => meansSilence(e.reply ?? '', e.kind),
  plain: (e) => e.notices.length === 0 && !e.inputs.some(({ failed }) => failed),
  undone: (e) => e.undone,
  retried: (e) => e.retried,
  by_reflex: (e) => e.by_reflex,
  api_calls: (e) => e.api_calls,
  tool_calls: (e) => e.steps.length,
  tools: (e) => JSON.stringify(e.steps.map((step) => step.tool)),
  tokens: (e) => e.tokens,
  cost_usd: (e) => e.cost_usd,
  usage_exact: (e) => e.usage_exact,
};
const NAMES = ['revision', 'request_id', ...Object.keys(COLUMNS)];
const GETTERS = Object.values(COLUMNS);
const INSERT = `INSERT INTO episode_rows (${NAMES.join()}, id) VALUES (${NAMES.map(() => '?').join()}, ?)`;
const UPDATE = `UPDATE episode_rows SET ${NAMES.map((name) => `${name} = ?`).join()} WHERE id = ?`;

function requestId({ store }: Desk, text: string): number | bigint {
  const hash = shortHash(text);
  return (
    store.sql<number>('SELECT id FROM requests WHERE hash = ?').pluck().get(hash) ??
    store.sql('INSERT INTO requests (hash, text) VALUES (?, ?)').run(hash, text).lastInsertRowid
  );
}

function write(desk: Desk, episode: Episode, revision: number): void {
  const [{ store }, { id, skills }] = [desk, episode];
  const fields = GETTERS.map((get) => get(episode)).map((value) =>
    typeof value === 'boolean' ? Number(value) : value,
  );
  const kept = store.sql<number>('SELECT seq FROM episode_rows WHERE id = ?').pluck().get(id);
  const { lastInsertRowid } = store
    .sql(kept === undefined ? INSERT : UPDATE)
    .run(revision, requestId(desk, episode.request), ...fields, id);
  store
    .sql('INSERT OR REPLACE INTO episode_bodies VALUES (?, ?)')
    .run(kept ?? lastInsertRowid, packBody(episode));
  if (kept !== undefined) store.sql('DELETE FROM episode_skills WHERE episode_id = ?').run(id);
  for (const [position, { name, via, text_hash }] of skills.entries())
    store.sql('INSERT INTO episode_skills VALUES (?, ?, ?, ?, ?)').run(id, name, position, via, text_hash);
}

/** Adds or replaces episodes, giving each the next revision. */
export function saveEpisodes(desk: Desk, episodes: Episode[]): void {
  if (episodes.length === 0) return;
  desk.store.transaction('history', () => {
    let revision = latestRevision(desk);
    for (const episode of episodes) write(desk, episode, ++revision);
  });
}
