import type { Episode } from '../../shared/episode.ts';
import { backlogOf, type Follower, follow } from '../store/cursors.ts';
import type { Desk } from '../store/desk.ts';
import { type Pass, type PassResult, WHOLE_PASS } from '../store/pass.ts';
import { changedEpisodes } from './episodes.ts';

const BATCH = 200;
const FEW_MATCHES = 1000;
const MOST_TERMS = 32;
/** Of a tool's result, the start and the end are searchable. */
const RESULT_END = 600;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu;

/** Scripts without spaces between words are indexed as overlapping pairs of characters. */
function inPairs(text: string): string {
  if (!/[\u0e00-\u0e7f\u3040-\uffff]/.test(text)) return text;
  return text.replace(
    UNSPACED,
    (run) =>
      ` ${Array.from(run)
        .map((char, i, chars) => char + (chars[i + 1] ?? ''))
        .join(' ')} `,
  );
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function endsOf(output: string): string[] {
  return output.length > 2 * RESULT_END ? [output.slice(0, RESULT_END), output.slice(-RESULT_END)] : [output];
}

function wordsOf({ request, inputs, reply, skills, steps }: Episode): string {
  const given = inputs.flatMap(({ output }) => endsOf(output));
  const work = steps.flatMap(({ tool, args, said, result }) => [
    tool,
    said,
    ...textsIn(args),
    ...endsOf(textsIn(result).join('\n')),
  ]);
  return inPairs([request, ...given, reply ?? '', ...skills.map((skill) => skill.name), ...work].join('\n'));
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
 * A condition on `episodes` (under `alias`): it has every word of `text`, or from four letters up a word that starts so.
 * Nothing in `text` is query syntax. A short backlog is indexed first, so that the latest turn is found.
 */
export function searchCondition(desk: Desk, text: string, alias = 'episodes'): Condition {
  if (searchBacklog(desk) <= 2 * BATCH) indexForSearch(desk);
  const terms = inPairs(text.normalize().slice(0, 1000))
    .match(/[\p{L}\p{N}][\p{L}\p{N}\u0300-\u036f]*/gu)
    ?.slice(0, MOST_TERMS);
  if (!terms) return { sql: text.trim() === '' ? '1' : '0', params: [] };
  // So short a start would match much of the index, and take long to.
  const query = terms.map((term) => (/^\w{1,3}$/.test(term) ? `"${term}"` : `"${term}"*`)).join(' ');
  const found = desk.store
    .sql<string>('SELECT json_group_array(rowid) FROM episode_search WHERE episode_search MATCH ?')
    .pluck()
    .get(query);
  return among(`${alias}.seq`, JSON.parse(found ?? '[]') as number[]);
}
