import { type Chances, chancesOf } from './models.ts';
import type { WordingSource } from './training.ts';

/** The sentence that best shows something, and the classifier's chance that it does. */
export interface Said {
  words: string;
  chance: number;
  /** Its place among the sentences, from 0. */
  at: number;
}

export interface ReadSentence<S extends WordingSource> {
  words: string;
  chances: Chances<S>;
}

/** The sentences of a message's own prose: code, tables and quoted lines are data, or somebody else's words. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/```[\s\S]*?(```|$)/g, '\n')
    .replace(/^ *[>|].*$/gm, '')
    .split(/(?<=[^\d\s][.!?।]|\d[!?])\s+|(?<=\d\.) +(?=\p{Lu}\p{Ll}+ )|(?<=[。！？])|\n+/u)
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{Extended_Pictographic}]/u.test(sentence));
}

/** So are quotations, names in backticks, addresses and paths. */
const NOT_PROSE =
  /"[^"]*("|$)|“[^”]*(”|$)|„[^“]*“|«[^»]*»|「[^」]*」|`[^`]*`|[\w.:~-]{0,40}\/[!-~]*[./][!-~]+/g;

export function read<S extends WordingSource>(speaker: S, sentences: string[]): ReadSentence<S>[] {
  return sentences.map((words) => ({ words, chances: chancesOf(speaker, words.replace(NOT_PROSE, ' ')) }));
}

export function likeliest<S extends WordingSource>(
  sentences: ReadSentence<S>[],
  kind: keyof Chances<S>,
): Said {
  let best: Said = { words: '', chance: 0, at: 0 };
  for (const [at, { words, chances }] of sentences.entries()) {
    if (chances[kind] > best.chance) best = { words, chance: chances[kind], at };
  }
  return best;
}
