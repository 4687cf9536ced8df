/** Enough of a skill to tell what it is for, and little enough to compare 500 of them at once. */
const COMPARED_CHARACTERS = 4000;

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;

/** A text's words. Writing with no spaces gives pairs of characters instead. */
export function distinctWords(text: string): Set<string> {
  const plain = text.slice(0, COMPARED_CHARACTERS).normalize('NFKC').toLowerCase();
  const terms = new Set(plain.replace(UNSPACED, ' ').match(/\p{L}[\p{L}\p{M}\p{N}]+/gu));
  for (const run of plain.match(UNSPACED) ?? []) {
    for (let at = 0; at < run.length - 1; at++) terms.add(run.slice(at, at + 2));
  }
  return terms;
}

/** Gives the cosine of a text's terms with each of `texts`, from 0 to 1. Words that most of them share count for little. */
export function likenessTo(texts: Set<string>[]): (terms: Set<string>) => number[] {
  const holders = new Map<string, number[]>();
  for (const [at, terms] of texts.entries()) {
    for (const term of terms) {
      const known = holders.get(term);
      if (known) known.push(at);
      else holders.set(term, [at]);
    }
  }
  // A word that only a pair shares is what makes it a pair, so it weighs as much as a word that one alone has.
  const weight = (count: number): number => Math.log(1 + (texts.length + 1) / Math.max(2, count)) ** 2;
  const sums = (terms: Iterable<string>): number[] => {
    const totals = texts.map(() => 0);
    for (const term of terms) {
      const holding = holders.get(term) ?? [];
      const share = weight(holding.length);
      for (const at of holding) totals[at] = (totals[at] ?? 0) + share;
    }
    return totals;
  };
  const masses = sums(holders.keys());
  return (terms) => {
    const own = [...terms].reduce((sum, term) => sum + weight(holders.get(term)?.length ?? 0), 0);
    return sums(terms).map((shared, at) => (shared === 0 ? 0 : shared / Math.sqrt(own * (masses[at] ?? 0))));
  };
}

/** A rough count: about four characters a token, and one for each character of unspaced writing. */
export function estimateTokens(text: string): number {
  const spaced = text.replace(UNSPACED, '').length;
  return Math.ceil(spaced / 4) + (text.length - spaced);
}
