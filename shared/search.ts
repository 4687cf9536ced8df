/** What a word is to search. The index, the query and the marks on screen all take it from here. */

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const LETTER = String.raw`\p{L}\p{N}\p{M}`;
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, 'gu');
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const SPACED_LETTER = `[^\\0-/:-\`{-\\x7f${UNSPACED}]`;
const NOT_ASCII = /[^\0-\x7f]+/g;
const NO_LETTER = new RegExp(`[^${LETTER}\\0-\\x7f]|[ʻʼ]`, 'gu');
/** Accents, the optional vowel marks of Hebrew and Arabic, and what is never seen. Other marks make other letters. */
const IGNORED = /(?=\p{M})[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]|\u0640|(?!\u200b)\p{DI}/gu;
/** Letters that Unicode does not take apart, as they are typed on a keyboard that lacks them. */
const TYPED_AS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
  ł: 'l',
  ø: 'o',
  đ: 'd',
  ð: 'd',
  ı: 'i',
  ħ: 'h',
  ŧ: 't',
  ŋ: 'n',
  ĸ: 'k',
  ə: 'e',
  ɛ: 'e',
  ɔ: 'o',
  ƒ: 'f',
  ɓ: 'b',
  ɗ: 'd',
  ɖ: 'd',
  ƙ: 'k',
  ƴ: 'y',
  ǥ: 'g',
  ɨ: 'i',
  ʉ: 'u',
  ς: 'σ',
};
const TYPED = new RegExp(`[${Object.keys(TYPED_AS).join('')}]`, 'g');
const QUOTED_OR_NOT = /["“”„«»「]([^"“”„«»」]*)(["“”„«»」]?)|[^\s"“”„«»「,;，、；]+/g;
const MOST_TERMS = 32;

/** Without case or accents. Beyond ASCII, whatever is no letter becomes a space. */
export function fold(text: string): string {
  return text
    .replace(NOT_ASCII, (run) =>
      run
        .replace(NO_LETTER, (char) => char.replace(IGNORED, '') && ' ')
        .normalize('NFKD')
        .toLowerCase()
        .replace(IGNORED, '')
        .replace(TYPED, (letter) => TYPED_AS[letter] ?? letter)
        .replace(NO_LETTER, ' ')
        .normalize(),
    )
    .toLowerCase();
}

/** For a filter over a list: whether the text has what was typed anywhere in it, case and accents aside. */
export function contains(text: string, typed: string): boolean {
  const wanted = fold(typed).trim();
  return wanted === '' ? text.includes(typed.trim()) : fold(text).includes(wanted);
}

/** Folded, for a tokenizer that splits at ASCII punctuation. Scripts without spaces become overlapping pairs of characters. */
export function indexable(text: string): string {
  const folded = fold(text);
  if (!/[\u0e00-\uffff]/.test(folded)) return folded;
  const pairs = (run: string): string[] =>
    Array.from(run).map((char, i, chars) => char + (chars[i + 1] ?? ''));
  return folded.replace(UNSPACED_RUN, (run) => ` ${pairs(run).join(' ')} `);
}

/** Folded words that must stand together, in this order. */
export interface SearchTerm {
  words: string[];
  /** The last word may go on. */
  prefix: boolean;
}

/** Words in quotes are an exact phrase. Two letters or more are the start of a word, or of joined words such as `bin/site`. */
export function searchTerms(search: string): SearchTerm[] {
  return [...search.slice(0, 1000).matchAll(QUOTED_OR_NOT)]
    .flatMap(([all, quoted, closing]) => {
      const words = fold(quoted ?? all)
        .replace(UNSPACED_RUN, ' $& ')
        .match(/[a-z0-9\x80-\uffff]+/g);
      if (!words) return [];
      // One letter starts too many words to narrow anything.
      const prefix = IS_UNSPACED.test(words.at(-1) ?? '') || (!closing && words.join('').length > 1);
      return [{ words, prefix }];
    })
    .slice(0, MOST_TERMS);
}

/** Finds any of the terms in folded text, the longest first. */
export function patternOf(terms: SearchTerm[]): RegExp {
  const sources = terms.map(({ words, prefix }) => {
    const each = words.map((word, n) => {
      if (IS_UNSPACED.test(word)) return word;
      return `(?<!${SPACED_LETTER})${word}${prefix && n === words.length - 1 ? '' : `(?!${SPACED_LETTER})`}`;
    });
    return each.join(`[^${LETTER}]*`);
  });
  return new RegExp(sources.sort((a, b) => b.length - a.length).join('|') || '(?!)', 'gu');
}

/** Where a pattern's terms stand in the text as it was written, in order and without overlap. */
export function matchesIn(text: string, pattern: RegExp): [start: number, end: number][] {
  if (fold(text).search(pattern) < 0) return [];
  let folded = '';
  const [starts, ends]: [number[], number[]] = [[], []];
  // A letter is folded with its marks, and a Korean syllable with its parts.
  for (const { 0: letter, index } of text.matchAll(/.[\p{M}\u1160-\u11ff\uff9e\uff9f]*/gsu)) {
    folded += fold(letter);
    while (starts.length < folded.length) {
      starts.push(index);
      ends.push(index + letter.length);
    }
  }
  let reached = 0;
  return [...folded.matchAll(pattern)].flatMap(({ 0: found, index }) => {
    const [start, end] = [Math.max(reached, starts[index] ?? 0), ends[index + found.length - 1] ?? 0];
    reached = end;
    return start < end ? [[start, end] as [number, number]] : [];
  });
}

/** The text in pieces, of which every second is a match. */
export function splitAtMatches(text: string, pattern: RegExp): string[] {
  const cuts = [0, ...matchesIn(text, pattern).flat()];
  return cuts.map((cut, n) => text.slice(cut, cuts[n + 1]));
}
