import { tokenize } from '../../match/tokens.ts';
import { textLines } from '../../program/checks/lines.ts';
import type { Observed } from './observed.ts';
import { piecesOf } from './pieces.ts';
import { quantile, share } from './statistics.ts';

interface Worded {
  silent: boolean;
  words: Set<string>;
}

/** Enough of a reply to tell its manner by. */
const READ = 3000;

/** A text's words and pictures, without its figures, times and known values. */
export function wordsIn(text: string, known: Observed['known'] = {}): Set<string> {
  const bare = piecesOf(text.slice(0, READ), known).map((piece) =>
    piece.kind === 'text' ? piece.text : ' ',
  );
  const tokens = tokenize(bare.join('')).filter(
    ({ kind, key }) => kind === 'word' || /\p{Extended_Pictographic}/u.test(key),
  );
  return new Set(tokens.map((token) => token.key));
}

/** The reply's words, without the lines that only quote an output. */
export function ownWords({ reply, sources, known }: Observed): Set<string> {
  const quoted = new Set(Object.values(sources).flatMap(({ output }) => textLines(output)));
  return wordsIn(
    textLines(reply ?? '')
      .filter((line) => !quoted.has(line))
      .join('\n'),
    known,
  );
}

export const spoken = <T extends Worded>(rows: T[]): T[] => rows.filter((row) => !row.silent);

/** In how many of the replies each word stands. */
export function wordCounts(rows: Worded[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const row of rows) for (const word of row.words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** Fewer replies than this show no usual wording. */
export const ENOUGH_REPLIES = 8;
const RARE = 0.05;

/** The rows whose reply has no more rare words than the model's rewording explains. Silent ones are among them. */
export function typical<T extends Worded>(rows: T[]): T[] {
  const speaking = spoken(rows);
  if (speaking.length < ENOUGH_REPLIES) return rows;
  const counts = wordCounts(speaking);
  const rare = (row: T): number =>
    [...row.words].filter((word) => (counts.get(word) ?? 0) <= Math.max(1, speaking.length * RARE)).length;
  const [low, high] = [0.25, 0.75].map((q) => quantile(speaking.map(rare), q)) as [number, number];
  return rows.filter((row) => rare(row) <= Math.max(1, high + 1.5 * (high - low)));
}

/** The share of replies in the very same words from which any other wording means something. */
const SET_WORDING = 0.6;

/** The rows whose reply bears a template out: it has all its words, and no others where the wording is set. */
export function wordedLike<T extends Worded>(rows: T[], template: string): T[] {
  const words = [...wordsIn(template.replace(/\{\{[\w.-]+\}\}/g, ' '))];
  const having = rows.filter((row) => words.every((word) => row.words.has(word)));
  const same = having.filter((row) => row.words.size === words.length);
  return same.length >= rows.length * SET_WORDING ? same : having;
}

/** Whether the model used words for `some` that it hardly ever used for `usual`. */
export function wordedApart(some: Worded[], usual: Worded[]): boolean {
  const [ours, theirs] = [spoken(some), spoken(usual)];
  const usualCounts = wordCounts(theirs);
  const isForeign = (word: string): boolean => (usualCounts.get(word) ?? 0) <= theirs.length * RARE;
  if ([...wordCounts(ours)].some(([word, count]) => count >= Math.max(2, ours.length / 3) && isForeign(word)))
    return true;
  const strange = (row: Worded): boolean => [...row.words].filter(isForeign).length >= 2;
  return share(ours, strange) > share(theirs, strange) + 0.3;
}
