import { meaningsOf } from './meanings.ts';
import { tokensOf } from './tokens.ts';

export const BUCKETS = 1 << 17;

/** One step of FNV-1a. */
const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);
const bucketOf = (hash: number): number => (hash ^ (hash >>> 15)) & (BUCKETS - 1);

const [WORD, PIECE, PAIR, GAP, EDGE] = [0x811c9dc5, 0x2545f491, 0x6c078965, 0x1b873593, 32];
const MEANING = 0x3c6ef372;
const PIECE_LENGTH = 4;
const [MEANING_COUNTS, PAIR_COUNTS] = [7, 4];

function hashOf(token: string): number {
  if (token.charCodeAt(0) >= 48 && token.charCodeAt(0) <= 57) return mix(WORD, token === '0' ? 0 : 1);
  let hash = WORD;
  for (let at = 0; at < token.length; at++) hash = mix(hash, token.charCodeAt(at));
  return hash;
}

/** Pieces of a word carry over to its other forms, to its misspellings and to related languages. */
function addPieces(token: string, features: number[]): void {
  for (let start = -1; start + PIECE_LENGTH <= token.length + 1; start++) {
    let hash = PIECE;
    for (let at = start; at < start + PIECE_LENGTH; at++) hash = mix(hash, token.charCodeAt(at) || EDGE);
    features.push(bucketOf(hash));
  }
}

/** Each meaning, and each pair of them that stand near each other. Counted several times, as they generalise best. */
function addMeanings(tokens: string[], features: number[]): void {
  const meanings = meaningsOf(tokens);
  if (meanings.length === 0) features.push(bucketOf(MEANING));
  for (const [at, meaning] of meanings.entries()) {
    const hash = mix(MEANING, meaning);
    for (let n = 0; n < MEANING_COUNTS; n++) features.push(bucketOf(hash));
    for (const later of meanings.slice(at + 1, at + 4)) {
      for (let n = 0; n < PAIR_COUNTS; n++) features.push(bucketOf(mix(hash, later)));
    }
  }
}

/** Hashed meanings, words, pairs of words with and without one between them, and pieces of words. */
export function featuresOf(text: string): number[] {
  const features: number[] = [];
  let [last, beforeLast] = [EDGE, EDGE];
  const tokens = tokensOf(text);
  addMeanings(tokens, features);
  for (const token of tokens) {
    const hash = hashOf(token);
    features.push(
      bucketOf(hash),
      bucketOf(mix(mix(PAIR, last), hash)),
      bucketOf(mix(mix(GAP, beforeLast), hash)),
    );
    if (token.length >= PIECE_LENGTH) addPieces(token, features);
    [beforeLast, last] = [last, hash];
  }
  features.push(bucketOf(mix(mix(PAIR, last), EDGE)));
  return features;
}
