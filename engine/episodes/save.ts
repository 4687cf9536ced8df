import type { Episode } from '../../shared/episode.ts';
import { Memo } from '../../shared/memo.ts';
import type { Desk } from '../store/desk.ts';
import { shortHash } from '../text/short-hash.ts';
import { type Join, packBody } from './body.ts';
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
  ending: (e) => e.ending,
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

/** An episode as it is written. Packing is most of the work of saving, and needs no lock. */
export interface PackedEpisode extends Pick<Episode, 'id' | 'request' | 'skills'> {
  fields: (string | number | null)[];
  body: Buffer;
}

export function packEpisode(episode: Episode, join?: Join): PackedEpisode {
  const fields = GETTERS.map((get) => {
    const value = get(episode);
    return typeof value === 'boolean' ? Number(value) : value;
  });
  const { id, request, skills } = episode;
  return { id, request, skills, fields, body: packBody(episode, join) };
}

function requestId({ store }: Desk, text: string): number | bigint {
  const hash = shortHash(text);
  return (
    store.sql<number>('SELECT id FROM requests WHERE hash = ?').pluck().get(hash) ??
    store.sql('INSERT INTO requests (hash, text) VALUES (?, ?)').run(hash, text).lastInsertRowid
  );
}

function write(
  { store }: Desk,
  { id, skills, fields, body }: PackedEpisode,
  revision: number,
  request: number | bigint,
): void {
  const kept = store.sql<number>('SELECT seq FROM episode_rows WHERE id = ?').pluck().get(id);
  const { lastInsertRowid } = store
    .sql(kept === undefined ? INSERT : UPDATE)
    .run(revision, request, ...fields, id);
  store.sql('INSERT OR REPLACE INTO episode_bodies VALUES (?, ?)').run(kept ?? lastInsertRowid, body);
  if (kept !== undefined) store.sql('DELETE FROM episode_skills WHERE episode_id = ?').run(id);
  for (const [position, { name, via, text_hash }] of skills.entries())
    store.sql('INSERT INTO episode_skills VALUES (?, ?, ?, ?, ?)').run(id, name, position, via, text_hash);
}

/** Adds or replaces episodes, giving each the next revision, and returns the first of those. The caller holds history's lock. */
export function savePacked(desk: Desk, episodes: PackedEpisode[]): number {
  const first = latestRevision(desk) + 1;
  const requests = new Memo<number | bigint>(episodes.length);
  const idOf = (text: string) => requestId(desk, text);
  for (const [n, episode] of episodes.entries())
    write(desk, episode, first + n, requests.get(episode.request, idOf));
  return first;
}

export function saveEpisodes(desk: Desk, episodes: Episode[]): void {
  if (episodes.length === 0) return;
  const packed = episodes.map((episode) => packEpisode(episode));
  desk.store.transaction('history', () => savePacked(desk, packed));
}
