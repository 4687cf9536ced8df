/** Enough of a skill to tell what it is for, and little enough to compare 500 of them at once. */
const COMPARED_CHARACTERS = 4000;

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;

/** A text's words. Writing with no spaces gives pairs of characters instead. */
export function termsOf(text: string): Set<string> {
  const plain = text.slice(0, COMPARED_CHARACTERS).normalize('NFKC').toLowerCase();
  const terms = new Set(plain.replace(UNSPACED, ' ').match(/\p{L}[\p{L}\p{M}\p{N}]+/gu));
  for (const run of plain.match(UNSPACED) ?? []) {
    for (let at = 0; at < run.length - 1; at++) terms.add(run.slice(at, at + 2));
  }
  return terms;
}

/** The cosine of `terms` with each of `others`, from 0 to 1. Words that most skills share count for little. */
export function likenesses(terms: Set<string>, others: Set<string>[]): number[] {
  const holders = new Map<string, number>();
  for (const set of [terms, ...others])
    for (const term of set) holders.set(term, (holders.get(term) ?? 0) + 1);
  // A word that only a pair shares is what makes it a pair, so it weighs as much as a word that one alone has.
  const weight = (term: string): number =>
    Math.log(1 + (others.length + 1) / Math.max(2, holders.get(term) ?? 0)) ** 2;
  const mass = (set: Iterable<string>): number => [...set].reduce((sum, term) => sum + weight(term), 0);
  const own = mass(terms);
  return others.map((other) => {
    const shared = mass([...terms].filter((term) => other.has(term)));
    return shared === 0 ? 0 : shared / Math.sqrt(own * mass(other));
  });
}

/** A rough count: about four characters a token, and one for each character of unspaced writing. */
export function estimateTokens(text: string): number {
  const spaced = text.replace(UNSPACED, '').length;
  return Math.ceil(spaced / 4) + (text.length - spaced);
}
