import type { Time } from '../../../shared/time.ts';
import { notPruned } from '../../episodes/quotable.ts';
import type { Desk } from '../../store/desk.ts';
import { SIMILAR, similarity, requestWords } from './ranking.ts';

export interface Solution {
  episode_id: string;
  session_id: string;
  at: Time;
  person: string;
  request: string;
}

function requestId({ store }: Desk, person: string, words: string[]): number {
  const key = words.join(' ');
  const known = store
    .sql<{ id: number }>('SELECT id FROM solved_requests WHERE person = ? AND words = ?')
    .get(person, key);
  if (known) return known.id;
  const id = Number(
    store.sql('INSERT INTO solved_requests (person, words) VALUES (?, ?)').run(person, key).lastInsertRowid,
  );
  store
    .sql('INSERT INTO solved_words SELECT ?, value, ? FROM json_each(?)')
    .run(person, id, JSON.stringify(words));
  return id;
}

export function addSolution(desk: Desk, { episode_id, session_id, at, person, request }: Solution): void {
  const id = requestId(desk, person, requestWords(request));
  desk.store.sql('INSERT INTO solutions VALUES (?, ?, ?)').run(episode_id, id, at);
  desk.store
    .sql(
      'INSERT INTO solution_skills SELECT episode_id, skill, ?, ?, ? FROM episode_skills WHERE episode_id = ?',
    )
    .run(person, session_id, at, episode_id);
}

/** A request's words go with its last solution, so a forgotten episode leaves none behind. */
export function removeSolution({ store }: Desk, episodeId: string): void {
  const id = store
    .sql<{ request_id: number }>('SELECT request_id FROM solutions WHERE episode_id = ?')
    .get(episodeId)?.request_id;
  if (id === undefined) return;
  store.sql('DELETE FROM solutions WHERE episode_id = ?').run(episodeId);
  store.sql('DELETE FROM solution_skills WHERE episode_id = ?').run(episodeId);
  if (store.sql('SELECT 1 FROM solutions WHERE request_id = ?').get(id)) return;
  const gone = store
    .sql<{ person: string; words: string }>(
      'DELETE FROM solved_requests WHERE id = ? RETURNING person, words',
    )
    .get(id);
  for (const word of gone?.words.split(' ') ?? []) {
    store
      .sql('DELETE FROM solved_words WHERE person = ? AND word = ? AND request_id = ?')
      .run(gone?.person, word, id);
  }
}

/** These bound a look-up, however long the history. */
const REQUESTS_PER_WORD = 60;
const WORDS_LOOKED_UP = 24;
const REQUESTS_COMPARED = 24;

function sharingWords({ store }: Desk, person: string, words: string[]): number[] {
  const votes = new Map<number, number>();
  const holding = store.sql<string>(
    `SELECT json_group_array(request_id) FROM (SELECT request_id FROM solved_words
     WHERE person = ? AND word = ? ORDER BY request_id DESC LIMIT ${REQUESTS_PER_WORD})`,
  );
  for (const word of words.slice(0, WORDS_LOOKED_UP)) {
    const ids = JSON.parse(holding.pluck().get(person, word) ?? '[]') as number[];
    for (const id of ids) votes.set(id, (votes.get(id) ?? 0) + 1 / Math.log2(1 + ids.length));
  }
  return [...votes]
    .sort(([, a], [, b]) => b - a)
    .slice(0, REQUESTS_COMPARED)
    .map(([id]) => id);
}

export interface Similar {
  episode_id: string;
  at: Time;
  similarity: number;
}

/** The latest solution of each of this person's requests that is `SIMILAR` to this one, or more so. */
export function similarSolutions(desk: Desk, person: string, request: string): Similar[] {
  const words = requestWords(request);
  const latest = desk.store.sql<Omit<Similar, 'similarity'>>(
    `SELECT episode_id, o.at FROM solutions o CROSS JOIN episode_rows e ON e.id = episode_id
     WHERE o.request_id = ? AND ${notPruned('e.session_id')} ORDER BY o.at DESC LIMIT 1`,
  );
  return desk.store
    .sql<{ id: number; words: string }>(
      `SELECT id, words FROM solved_requests
       WHERE id IN (SELECT value FROM json_each(?) UNION SELECT id FROM solved_requests WHERE person = ? AND words = ?)`,
    )
    .all(JSON.stringify(sharingWords(desk, person, words)), person, words.join(' '))
    .flatMap(({ id, words: theirs }) => {
      const alike = similarity(words, theirs.split(' '));
      const solution = alike >= SIMILAR ? latest.get(id) : undefined;
      return solution ? { ...solution, similarity: alike } : [];
    });
}

const LATEST_USES = 50;

/** When, lately, this skill succeeded for this person in the same session as any of the others. */
export function succeededTogether(desk: Desk, person: string, skill: string, others: string[]): Time[] {
  return desk.store
    .sql<Time>(
      `SELECT max(at) FROM (SELECT session_id, at FROM solution_skills WHERE person = ? AND skill = ? ORDER BY at DESC LIMIT ${LATEST_USES}) own
       WHERE EXISTS (SELECT 1 FROM solution_skills other WHERE other.session_id = own.session_id AND other.skill IN (SELECT value FROM json_each(?)))
       GROUP BY session_id`,
    )
    .pluck()
    .all(person, skill, JSON.stringify(others.filter((other) => other !== skill)));
}

export function skillsOfSession(desk: Desk, sessionId: string): string[] {
  return desk.store
    .sql<string>('SELECT DISTINCT skill FROM solution_skills WHERE session_id = ?')
    .pluck()
    .all(sessionId);
}

export function skillsOfSolution(desk: Desk, episodeId: string): string[] {
  return desk.store
    .sql<string>('SELECT skill FROM solution_skills WHERE episode_id = ?')
    .pluck()
    .all(episodeId);
}
