import { DAY_MS, type Time } from '../../../shared/time.ts';

const MAX_WORDS = 64;
/** Scripts that are written without spaces are compared character by character. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;

/** From this similarity a request is "the same, or nearly"; below `SIMILAR` it is no guide at all. */
export const NEARLY_THE_SAME = 0.85;
export const SIMILAR = 0.45;

const RECENCY_HALF_LIFE_DAYS = 60;
const ASSOCIATION_HALF_LIFE_DAYS = 30;

/** A request's distinct words, in order. */
export function requestWords(request: string): string[] {
  const words = request.slice(0, 4000).normalize('NFKC').toLowerCase().match(WORD) ?? [];
  return [...new Set(words)].slice(0, MAX_WORDS);
}

/** The cosine of two sets of words. Short words are mostly grammar and numbers mostly values, so both weigh little. */
export function similarity(a: string[], b: string[]): number {
  const weight = (words: string[]): number =>
    words.reduce((sum, word) => sum + (/\d|^[a-z]{1,3}$/.test(word) ? 0.3 : 1), 0);
  const inB = new Set(b);
  return weight(a.filter((word) => inB.has(word))) / (Math.sqrt(weight(a) * weight(b)) || 1);
}

function faded(at: Time, now: Date, halfLifeDays: number): number {
  return 0.5 ** (Math.max(0, now.getTime() - Date.parse(at)) / DAY_MS / halfLifeDays);
}

/** From 0 towards 1: each time that two skills succeeded together strengthens it, and it fades without use. */
export function association(together: Time[], now: Date): number {
  const strength = together.reduce((sum, at) => sum + faded(at, now, ASSOCIATION_HALF_LIFE_DAYS), 0);
  return strength / (strength + 2);
}

export interface Merits {
  similarity: number;
  confidence: number;
  at: Time;
  association: number;
}

/** Similarity leads; the rest choose between solutions that are about as similar. */
export function hintScore(merits: Merits, now: Date): number {
  const recency = faded(merits.at, now, RECENCY_HALF_LIFE_DAYS);
  return merits.similarity * (0.4 + 0.3 * merits.confidence + 0.15 * recency + 0.15 * merits.association);
}
