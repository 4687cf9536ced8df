import type { Episode } from '../../shared/episode.ts';
import { fold, indexable, matchesIn, patternOf, searchTerms } from '../../shared/search.ts';
import { backlogOf, type Follower, follow } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { type Pass, type PassResult, WHOLE_PASS } from '../store/pass.ts';
import { changedEpisodes, getEpisodes } from './episodes.ts';

const BATCH = 200;
const FEW_MATCHES = 1000;
/** Of a tool's result, the start and the end are searchable. */
const RESULT_END = 600;
/** No query holds this word, so no phrase runs from one text into the next. */
const BETWEEN_TEXTS = ' ¶ ';
const EXCERPT = { before: 24, after: 160 };

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function endsOf(output: string): string[] {
  return output.length > 2 * RESULT_END ? [output.slice(0, RESULT_END), output.slice(-RESULT_END)] : [output];
}

function searchableTexts({ request, inputs, reply, skills, steps }: Episode): string[] {
  const given = inputs.flatMap(({ output }) => endsOf(output));
  const work = steps.flatMap(({ tool, args, said, result }) => [
    tool,
    said,
    ...textsIn(args),
    ...endsOf(textsIn(result).join('\n')),
  ]);
  return [request, reply ?? '', ...given, ...work, ...skills.map((skill) => skill.name)].filter(Boolean);
}

const wordsOf = (episode: Episode): string => searchableTexts(episode).map(indexable).join(BETWEEN_TEXTS);

/** A line from just before the first match, in the text that has most of the terms. */
function matchExcerpt(episode: Episode, terms: RegExp[]): string | null {
  let best = { text: '', found: [] as RegExp[] };
  for (const text of searchableTexts(episode)) {
    const folded = fold(text);
    const found = terms.filter((term) => folded.search(term) >= 0);
    if (found.length > best.found.length) best = { text, found };
    if (found.length === terms.length) break;
  }
  const [start] = (best.found[0] && matchesIn(best.text, best.found[0])[0]) ?? [];
  if (start === undefined) return null;
  const from = Math.max(0, start - EXCERPT.before);
  const lead = best.text.slice(from, start);
  const line =
    (from > 0 ? `…${lead.replace(/^\S*\s+/, '')}` : lead) + best.text.slice(start, start + EXCERPT.after);
  // A cut may have parted a surrogate pair.
  return line
    .replace(/\p{Cs}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** By id, a line that shows why each episode was found. */
export function matchExcerpts(desk: Desk, ids: string[], search: string): Record<string, string | null> {
  const terms = searchTerms(search).map((term) => patternOf([term]));
  return Object.fromEntries(
    getEpisodes(desk, ids).map((episode) => [episode.id, matchExcerpt(episode, terms)]),
  );
}

const searchable: Follower = {
  cursor: 'search',
  table: 'episode_rows',
  batch: BATCH,
  take(desk, revisions) {
    const insert = desk.store.sql('INSERT OR REPLACE INTO episode_search (rowid, words) VALUES (?, ?)');
    const seq = desk.store.sql<number>('SELECT seq FROM episode_rows WHERE id = ?').pluck();
    for (const episode of changedEpisodes(desk, revisions)) insert.run(seq.get(episode.id), wordsOf(episode));
  },
};

/** How many changes the search index has yet to take in, at most. */
export const searchBacklog = (desk: Desk): number => backlogOf(desk, searchable);

/** Without a `pass` it runs to the end, for a caller that has no background to leave it to. */
export function indexForSearch(desk: Desk, pass: Pass = WHOLE_PASS): PassResult {
  return follow(desk, pass, [searchable]);
}

/** The words stay in the index's files until its segments are merged, so forgetting merges them. */
export function removeFromSearch({ store }: Desk, seqs: number[]): void {
  for (const seq of seqs) store.sql('DELETE FROM episode_search WHERE rowid = ?').run(seq);
  store.sql("INSERT INTO episode_search (episode_search) VALUES ('optimize')").run();
}

export interface Condition {
  sql: string;
  params: (string | number | Buffer)[];
}

/** A few rows are looked up. Many are marked in a map, a byte to a row, so that SQLite can follow the order of time. */
function among(column: string, seqs: number[]): Condition {
  if (seqs.length <= FEW_MATCHES)
    return { sql: `${column} IN (SELECT value FROM json_each(?))`, params: [JSON.stringify(seqs)] };
  const marks = Buffer.alloc(seqs.reduce((a, b) => Math.max(a, b)));
  for (const seq of seqs) marks[seq - 1] = 1;
  return { sql: `substr(?, ${column}, 1) = x'01'`, params: [marks] };
}

/**
 * A condition on `episodes` (under `alias`): it has every term of `text`.
 * Nothing in `text` but quotes is syntax. A short backlog is indexed first, so that the latest turn is found.
 */
export function searchCondition(desk: Desk, text: string, alias = 'episodes'): Condition {
  if (searchBacklog(desk) <= 2 * BATCH) indexForSearch(desk);
  const terms = searchTerms(text);
  if (terms.length === 0) return { sql: /^[\s"]*$/.test(text) ? '1' : '0', params: [] };
  const query = terms
    .map(({ words, prefix }) => `"${indexable(words.join(' '))}"${prefix ? '*' : ''}`)
    .join(' ');
  const found = desk.store
    .sql<string>('SELECT json_group_array(rowid) FROM episode_search WHERE episode_search MATCH ?')
    .pluck()
    .get(query);
  return among(`${alias}.seq`, JSON.parse(found ?? '[]') as number[]);
}
